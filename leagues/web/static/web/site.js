// What every page does: times in the viewer's zone, copy buttons, and telling of a failed request.
const language = document.documentElement.lang;
const clock = new Intl.DateTimeFormat(language, {
  year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
const relative = new Intl.RelativeTimeFormat(language);
const SECONDS = { day: 86400, hour: 3600, minute: 60, second: 1 };

function fromNow(time) {
  const seconds = (time - Date.now()) / 1000;
  const unit = Object.keys(SECONDS).find((each) => Math.abs(seconds) >= 2 * SECONDS[each]) ?? "second";
  // Rounding up would promise time that a player does not have.
  return relative.format(Math.trunc(seconds / SECONDS[unit]), unit);
}

function showTimes(selector) {
  for (const element of document.querySelectorAll(selector)) {
    const time = new Date(element.dateTime);
    element.title ||= element.textContent;
    element.textContent = clock.format(time) + (element.dataset.time === "countdown" ? ` (${fromNow(time)})` : "");
  }
}

async function copy(button) {
  const source = document.querySelector(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // Plain HTTP has no clipboard; the text is then left selected.
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  const label = button.textContent;
  button.textContent = `✓ ${label.replace("✓ ", "")}`;
  setTimeout(() => { button.textContent = label.replace("✓ ", ""); }, 1500);
}

function showTrouble({ detail: { successful, xhr } }) {
  const trouble = document.getElementById("trouble");
  trouble.hidden = Boolean(successful);
  if (successful) return;
  const refusal = new DOMParser().parseFromString(xhr.responseText, "text/html").getElementById("refusal");
  trouble.textContent = refusal?.textContent ?? trouble.dataset.offline;
}

document.documentElement.classList.add("scripted");
showTimes("time[data-time]");
setInterval(() => showTimes('time[data-time="countdown"]'), 1000);
document.addEventListener("htmx:afterSwap", () => showTimes("time[data-time]"));
for (const event of ["htmx:afterOnLoad", "htmx:responseError", "htmx:sendError"]) document.addEventListener(event, showTrouble);
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});

// A workshop draft may be a sealed sheet, and the computer may be shared.
document.addEventListener("submit", (event) => {
  if (event.target.matches("[data-sign-out]")) sessionStorage.clear();
});
