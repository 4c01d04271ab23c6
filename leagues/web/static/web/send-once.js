// A double click would save a character or make a token twice, or answer its own deletion with "not found".
// The guard lapses by itself, since a download leaves the page where it is.
const DOUBLE_CLICK_MS = 2000;
let lastSent = new WeakMap();

// On the window, so that htmx and a page's own script have had their say.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (event.timeStamp - (lastSent.get(form) ?? -Infinity) < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent.set(form, event.timeStamp);
});
addEventListener("pageshow", () => { lastSent = new WeakMap(); });
