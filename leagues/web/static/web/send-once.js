// A double click would save a character or make a token twice, or answer its own deletion with "not found".
const DOUBLE_CLICK_MS = 2000;
let lastSent = -Infinity;
document.addEventListener("submit", (event) => {
  if (event.timeStamp - lastSent < DOUBLE_CLICK_MS) event.preventDefault();
  else lastSent = event.timeStamp;
});
addEventListener("pageshow", () => { lastSent = -Infinity; });
