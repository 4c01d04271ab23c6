// Keeps the draft of a form that has the tag {% keep_draft %}, and fills the form in from it.
// Its `values` are lists of strings by field name, for the edited fields alone: the rest stay the server's.
import { discard, isAnothers, isAnswer, read, revisitAt, sent, write } from "./drafts.js";

const NEVER_KEPT = "button, fieldset, [type=password], [type=file], [type=hidden], :disabled";
const isTick = (control) => control.matches("[type=checkbox], [type=radio]");

// A photo is too large for the tab's storage, so it is kept at the size that the server would store.
async function shrink(file, side) {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, side / Math.max(image.width, image.height));
  const [width, height] = [image.width, image.height].map((length) => Math.max(1, Math.round(length * scale)));
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  Object.assign(canvas.getContext("2d"), { imageSmoothingQuality: "high" }).drawImage(image, 0, 0, width, height);
  return { name: file.name, url: canvas.toDataURL("image/webp", 0.95) };
}

function choose(input, { name, url }) {
  const [, type, content] = url.match(/^data:(.*?);base64,(.*)/);
  const files = new DataTransfer();
  files.items.add(new File([Uint8Array.from(atob(content), (each) => each.charCodeAt(0))], name, { type }));
  input.files = files.files;
}

function valuesOf(controls) {
  return controls.flatMap((control) => {
    if (control.options) return [...control.selectedOptions].map((option) => option.value);
    return isTick(control) && !control.checked ? [] : [control.value];
  });
}

// Returns whether the controls offer all of these values. A single choice that is not offered is left alone.
function put(controls, values) {
  const [first] = controls;
  if (!first) return false;
  if (!first.options && !isTick(first)) {
    first.value = values[0] ?? "";
    return true;
  }
  const choices = [...(first.options ?? controls)];
  const isOffered = values.every((value) => choices.some((choice) => choice.value === value));
  if (isOffered || first.type === "checkbox" || first.multiple) {
    for (const choice of choices) choice[first.options ? "selected" : "checked"] = values.includes(choice.value);
  }
  return isOffered;
}

class FormDraft {
  constructor({ name, version, hidden, later }) {
    Object.assign(this, { name, version, hidden: hidden.split(" "), later: later.split(" ") });
    this.draft = { version, values: {} };
    this.unplaced = [];
    this.adoptForm();
  }

  // htmx may replace the form.
  adoptForm() {
    this.notice = document.getElementById("draft");
    this.form = this.notice.closest("form");
    this.form.dataset.draft = this.name;
    // The browser's own memory of a form would show it to whoever presses Back.
    this.form.setAttribute("autocomplete", "off");
    this.picture = this.form.querySelector("[type=file][data-side]");
  }

  controls(name) {
    const isKept = (control) => control.name && (this.hidden.includes(control.name) || !control.matches(NEVER_KEPT));
    return [...this.form.elements].filter((control) => (name ?? control.name) === control.name && isKept(control));
  }

  differs(name, values) {
    const controls = this.controls(name);
    return controls.length > 0 && JSON.stringify(valuesOf(controls)) !== JSON.stringify(values);
  }

  save() {
    write(this.name, this.draft);
  }

  tell(state) {
    this.notice.hidden = false;
    for (const line of this.notice.children) line.hidden = line.dataset.state !== state;
  }

  // Returns whether the form changed. What it has no place for yet is tried again once htmx has redrawn it.
  fill(names) {
    const { values } = this.draft;
    const changed = names.filter((name) => this.differs(name, values[name]));
    this.unplaced = names.filter((name) => !put(this.controls(name), values[name]));
    for (const name of changed.filter((each) => !this.unplaced.includes(each))) {
      const [control] = this.controls(name);
      control.closest("details")?.setAttribute("open", "");
      control.dispatchEvent(new Event("change", { bubbles: true }));
    }
    return changed.length > 0;
  }

  restore(kept) {
    this.draft = { ...kept, version: this.version };
    this.save();
    const hasPicture = this.picture && kept.picture;
    if (hasPicture) choose(this.picture, kept.picture);
    if (this.fill(Object.keys(kept.values)) || hasPicture) this.tell("back");
    else this.notice.hidden = true;
  }

  // On a plain visit. A draft of something that has changed since is only offered.
  open(kept) {
    if (kept.version === this.version) return this.restore(kept);
    if (!kept.picture && !Object.entries(kept.values).some((field) => this.differs(...field))) return discard(this.name);
    this.tell("stale");
    this.notice.querySelector("[data-restore]").addEventListener("click", () => this.restore(kept));
  }

  // On the answer to a POST, which shows what was sent. If another form sent it, that is a new draft.
  continueFrom(kept) {
    const isOwn = sent?.name === this.name;
    const earlier = isOwn || kept?.version === this.version ? kept : null;
    const values = Object.entries(earlier?.values ?? {}).filter(([name]) => isOwn || this.later.includes(name));
    this.draft = {
      version: this.version,
      values: Object.fromEntries(values),
      sources: isOwn ? kept?.sources : sent?.sources,
      picture: earlier?.picture,
    };
    const unsent = this.later.filter((name) => name in this.draft.values && !sent?.fields.includes(name));
    let isRestored = this.fill(unsent);
    for (const { name } of this.controls()) {
      if (!isOwn || name in this.draft.values) this.draft.values[name] = valuesOf(this.controls(name));
    }

    const held = this.form.querySelector("img[data-held]");
    if (held) this.draft.picture ??= { name: "picture.webp", url: held.src };
    else if (this.picture?.ariaInvalid) delete this.draft.picture;
    else if (this.picture && this.draft.picture) {
      choose(this.picture, this.draft.picture);
      isRestored = true;
    }
    if (isRestored && !isOwn) this.tell("back");
    this.save();
  }

  note({ target, isTrusted }) {
    if (target.form !== this.form || !this.controls(target.name).includes(target)) return;
    if (isTrusted) this.unplaced = [];
    this.draft.values[target.name] = valuesOf(this.controls(target.name));
    this.save();
  }

  async notePicture() {
    const [file] = this.picture.files;
    delete this.draft.picture;
    this.save();
    if (!file || !this.picture.validity.valid) return;
    // The server says what is wrong with a file that is no picture.
    const picture = await shrink(file, Number(this.picture.dataset.side)).catch(() => undefined);
    if (this.picture.files[0] !== file) return;
    this.draft.picture = picture;
    this.save();
  }

  start() {
    const kept = read(this.name);
    if (isAnswer) this.continueFrom(kept);
    else if (kept) this.open(kept);

    document.addEventListener("input", (event) => this.note(event));
    document.addEventListener("change", (event) => (event.target === this.picture ? this.notePicture() : this.note(event)));
    document.addEventListener("htmx:afterSettle", () => {
      const wasTold = !this.form.isConnected && !this.notice.hidden && this.notice.firstElementChild.hidden === false;
      this.adoptForm();
      if (wasTold) this.tell("back");
      this.fill(this.unplaced);
    });
    document.addEventListener("click", ({ target }) => {
      if (!target.matches("#draft [data-discard]")) return;
      discard(this.name);
      location.replace(location.pathname + location.search);
    });
  }
}

// A form that waits to be sent again holds no file, but its draft does. Nor does the server know whose it is.
function completeUnsent(form) {
  if (isAnothers) return form.replaceChildren(form.querySelector("template").content);
  const picture = sent?.name && read(sent.name)?.picture;
  if (!picture) return;
  const input = Object.assign(document.createElement("input"), { type: "file", name: "picture", hidden: true });
  choose(input, picture);
  form.append(input);
  form.enctype = "multipart/form-data";
  form.querySelector("[data-partial]")?.remove();
}

const settings = document.getElementById("draft")?.dataset;
if (settings) {
  revisitAt(settings.address);
  // By then htmx is listening, so a restored choice redraws what depends on it.
  document.addEventListener("DOMContentLoaded", () => new FormDraft(settings).start());
}
const unsent = document.getElementById("unsent");
if (unsent) completeUnsent(unsent);
