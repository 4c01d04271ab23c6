// Sends each edit of the workshop's form in turn, and keeps the draft, the focus and an undo history.
// The server does all the editing and judging, so this knows no game.
import { awaitsSignIn, read, revisitAt, sent, write } from "./drafts.js";

const form = document.getElementById("workshop");
const handover = document.getElementById("handover");
const undo = document.getElementById("undo");
// Requests come from outside both forms, or htmx would send them to the formaction of a pressed button.
const main = document.getElementById("main");
const TYPED = "input:not([type=hidden]), textarea";
const PAUSE = 250;
const { subject, origin: version, handed } = form.dataset;

let queue = Promise.resolve();
let waiting = 0;
let timer = null;
let typing = false;
let answered = true;
// The kept draft, until the server has drawn it. If that fails, the page must not be kept in its place.
let unrestored = null;
const drafts = [];

function fields() {
  const { csrfmiddlewaretoken, ...rest } = Object.fromEntries(new FormData(form));
  return rest;
}

function keep() {
  if (unrestored) return;
  const { aside, ...values } = fields();
  write(subject, { ...origins, version, values, aside: JSON.parse(aside) });
}

// The control that is being typed in is left alone: replacing it would break a Japanese input method.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const active = document.activeElement;
  if (!typing || !active.matches(TYPED) || !detail.target.contains(active)) return;
  detail.shouldSwap = false;
  active.ariaInvalid = detail.fragment.querySelector(`#${active.id}`)?.ariaInvalid ?? null;
});

async function exchange({ command, draft = unrestored, byKey }) {
  const before = fields();
  let late = [];
  let scrolls = [];
  let focused = "";
  const scrollers = () => [...form.querySelectorAll("[data-keep-scroll]")];
  const note = () => {
    late = Object.entries(fields()).filter(([name, value]) => value !== before[name]);
    scrolls = scrollers().map((each) => each.scrollLeft);
    focused = document.activeElement.id;
  };
  typing = !command && !draft;
  answered = false;
  main.addEventListener("htmx:beforeSwap", ({ detail }) => {
    answered = !detail.isError;
    if (answered || detail.xhr.status === 400) unrestored = null;
    note();
  }, { once: true });
  // A failure is told by site.js, and leaves the form as it is.
  await htmx.ajax("POST", form.action, {
    source: main, target: main, swap: "none",
    values: { ...(draft ?? before), do: command ?? "", csrfmiddlewaretoken: form.elements.csrfmiddlewaretoken.value },
  }).catch(() => {});
  if (!answered) return;

  // What was changed while the answer was on its way stands, and is already queued to be checked.
  for (const [name, value] of late) if (form.elements[name] && form.elements[name].value !== value) form.elements[name].value = value;
  scrollers().forEach((each, index) => { each.scrollLeft = scrolls[index] ?? 0; });
  const named = document.getElementById(handover.elements.sheet.dataset.focus);
  const next = (byKey && form.querySelector("[data-keys]")) || named || document.getElementById(focused);
  next?.focus({ preventScroll: next !== named });

  const sheet = handover.elements.sheet.value;
  if (sheet === drafts.at(-1)?.sheet) drafts.pop();
  drafts.push({ sheet, fields: fields() });
  undo.disabled = drafts.length < 2;
  keep();
}

function send(job) {
  clearTimeout(timer);
  timer = null;
  waiting += 1;
  form.ariaBusy = "true";
  queue = queue.then(() => exchange(job())).finally(() => {
    waiting -= 1;
    form.ariaBusy = String(waiting > 0 || timer !== null);
  });
  return queue;
}

function edited({ target, isComposing }) {
  keep();
  if (isComposing || target.matches("[data-quiet]")) return;
  clearTimeout(timer);
  form.ariaBusy = "true";
  timer = setTimeout(() => send(() => ({})), target.matches(TYPED) ? PAUSE : 0);
}
form.addEventListener("input", edited);
form.addEventListener("compositionend", edited);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const command = event.submitter?.value;
  document.getElementById("restored").hidden = true;
  send(() => ({ command }));
});

form.addEventListener("keydown", (event) => {
  const button = [...form.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key);
  if (!button || !event.target.matches("[data-keys]") || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  send(() => ({ command: button.value, byKey: true }));
});

// An answer may replace a button while the mouse is down on it, and the browser then sends no click.
let pressed = null;
form.addEventListener("mousedown", ({ target, button }) => { pressed = button === 0 ? target.closest("button") : null; });
form.addEventListener("mouseup", ({ target }) => {
  const button = target.closest("button");
  if (pressed && !pressed.isConnected && button?.id === pressed.id) button.click();
});

undo.addEventListener("click", () => send(() => {
  if (drafts.length > 1) drafts.pop();
  return { draft: { ...drafts.at(-1).fields, aside: fields().aside } };
}));

// Saving, entering and watching send the sheet as the server last wrote it, so that must be up to date.
handover.addEventListener("submit", async (event) => {
  // Only the verdict's buttons lead to a save, which ends the draft.
  handover.dataset.draft = event.submitter.closest("#verdict") ? subject : "";
  if (form.ariaBusy !== "true" && answered) return;
  event.preventDefault();
  await send(() => ({}));
  const button = document.getElementById(event.submitter.id);
  if (answered && button && !button.disabled) setTimeout(() => handover.requestSubmit(button));
});

// The kept draft opens unless the stored sheet has changed, or the level-up screen has handed over other levels.
// It is then set aside. So is an account's own, if its owner began another while signed out.
revisitAt();
drafts.push({ sheet: handover.elements.sheet.value, fields: fields() });
const kept = read(subject);
const resumes = kept?.version === version && (!handed || handed === kept.began);
const origins = { began: resumes ? kept.began : handed || fields().opened, sources: sent?.sources ?? kept?.sources };
if (kept) {
  const earlier = [kept.displaced, kept].filter(Boolean);
  const aside = earlier.flatMap((each) => [...each.aside, ...(each.values && !(resumes && each === kept) ? [each.values] : [])]);
  unrestored = { ...(resumes ? kept.values : fields()), aside: JSON.stringify(aside) };
  send(() => ({})).then(() => {
    document.getElementById("restored").hidden = drafts.length < 2;
    if (location.hash) document.getElementById(location.hash.slice(1))?.scrollIntoView();
  });
} else if (handed) keep();
document.getElementById("awaits-sign-in").hidden = !awaitsSignIn(subject);
