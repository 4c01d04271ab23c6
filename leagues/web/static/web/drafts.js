// The tab's drafts: what was typed or chosen, and has not been saved yet. Each is { version, values, … }.
// A draft may be a sheet that is to be sealed, so it is kept under its account, and no other is given it.
const account = document.body.dataset.account;
const PREFIX = "draft:";
const LAST_SENT = "last-sent";
const SIGNED_OUT = "signed-out-at";

// Storage may be full or turned off. The page then works without drafts.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
const load = (key) => attempt(() => JSON.parse(sessionStorage.getItem(key)));
const store = (key, value) => attempt(() => sessionStorage.setItem(key, JSON.stringify(value)));
const remove = (key) => attempt(() => sessionStorage.removeItem(key));
const keyOf = (name, owner = account) => `${PREFIX}${owner}:${name}`;
const allKeys = () => attempt(() => Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
const ownerOf = (key) => key.split(":")[1];
const nameOf = (key) => key.split(":").slice(2).join(":");

export const read = (name) => load(keyOf(name));
export const discard = (name) => remove(keyOf(name));

export function write(name, draft) {
  const old = read(name);
  const isSame = old && JSON.stringify(old.values) === JSON.stringify(draft.values);
  store(keyOf(name), { ...draft, editedAt: isSame ? old.editedAt : Date.now() });
}

// Whether an account whose session has ended left a draft of this name.
export const awaitsSignIn = (name) => !account && allKeys().some((key) => ownerOf(key) && nameOf(key) === name);

// Storage is each tab's own, so the others learn of a sign-out from its time, even one that is reopened later.
function signOut() {
  attempt(() => sessionStorage.clear());
  attempt(() => localStorage.setItem(SIGNED_OUT, Date.now()));
}

function dropSignedOut() {
  const time = Number(attempt(() => localStorage.getItem(SIGNED_OUT)));
  for (const key of allKeys()) if (load(key)?.editedAt <= time) remove(key);
}

// A stranger's drafts follow them through signing in, and any other account's go.
function takeOver() {
  for (const key of allKeys().filter((each) => ownerOf(each) !== account)) {
    if (!ownerOf(key)) store(keyOf(nameOf(key)), { ...load(key), displaced: read(nameOf(key)) });
    remove(key);
  }
}

// A save ends its form's draft and those that led to it, unless one has been edited since.
function finish({ sources, signsOut }) {
  if (signsOut) return signOut();
  for (const [name, editedAt] of Object.entries(sources)) {
    const draft = read(name);
    if (draft?.editedAt !== editedAt) continue;
    if (draft.aside?.length) write(name, { aside: draft.aside });
    else discard(name);
  }
}

// These pages hold a form that could not be taken yet, so its sending is not over.
const isWaiting = Boolean(document.querySelector("#unsent, [name=left-behind]"));
export const isAnswer = "answer" in document.body.dataset;
const lastSent = load(LAST_SENT);
export const isAnothers = Boolean(isWaiting && account && lastSent?.account && lastSent.account !== account);
// The form that this page answers: its draft's `name`, its `fields`, and the `sources` that a save would end.
export const sent = isAnswer && !isAnothers ? lastSent : null;

dropSignedOut();
if (account) takeOver();
if (lastSent && document.querySelector("[data-saved]")) finish(lastSent);
if (!isWaiting || isAnothers) remove(LAST_SENT);

// On the window, so that htmx and a page's own script have had their say.
addEventListener("submit", ({ target: form, defaultPrevented }) => {
  if (form.matches("[data-sign-out]")) return signOut();
  if (defaultPrevented || isWaiting) return;
  const name = form.dataset.draft;
  const draft = name && read(name);
  store(LAST_SENT, {
    account,
    name,
    fields: [...form.elements].map((control) => control.name),
    sources: draft ? { ...draft.sources, [name]: draft.editedAt } : {},
    signsOut: form.matches("[data-signs-out-if-saved]"),
  });
});
addEventListener("storage", dropSignedOut);

// Makes this page safe to come back to. `address` is where its form is shown to a plain visit.
export function revisitAt(address = location.href) {
  // Back and Reload would meet the browser's own error on a page that answered a POST.
  history.replaceState(history.state, "", address);
  document.querySelector("#language [name=next]").value = location.pathname + location.search;
  // A page that the browser kept whole knows of no save or sign-out since.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
}
