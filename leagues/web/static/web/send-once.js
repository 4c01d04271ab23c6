// The server does a form once, however often it is sent. This tells it when a form is meant to be done again.
function renew(form) {
  const mark = form.elements.renewed ?? Object.assign(document.createElement("input"), { type: "hidden", name: "renewed" });
  mark.value = crypto.getRandomValues(new Uint32Array(2)).join("-");
  form.append(mark);
}

// A quick connection answers the first half of a double click, and a download leaves the form there for the second.
const DOUBLE_CLICK_MS = 2000;
let lastSent = new WeakMap();

// On the window, so that htmx and a page's own script have had their say.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - (lastSent.get(form) ?? -Infinity) < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent.set(form, event.timeStamp);
});

document.addEventListener("htmx:afterOnLoad", ({ target, detail }) => {
  if (detail.successful && target.matches('form[method="post"]')) renew(target);
});

// Back may bring a page out of the browser's memory, with forms that have been sent.
addEventListener("pageshow", ({ persisted }) => {
  if (!persisted) return;
  lastSent = new WeakMap();
  document.querySelectorAll('form[method="post"]').forEach(renew);
  // A form that changes something sends what differs from what it showed, so it must not show old values.
  if (document.querySelector('[name="shown"]')) location.reload();
});

// A secret is shown once: Reload and Back only visit its page, and the history holds no password to send again.
if (document.getElementById("secret")) history.replaceState(history.state, "");
