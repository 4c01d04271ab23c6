// What every page does: times in the viewer's zone, copy buttons, tabs, and telling of a failed request.
const language = document.documentElement.lang;
// The browser's own region, if it speaks the page's language: it knows the order of a date, and the clock's hours.
const region = navigator.languages.find((each) => each.split("-")[0] === language) ?? language;
const clock = new Intl.DateTimeFormat(region, {
  year: "numeric", month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short",
});
const relative = new Intl.RelativeTimeFormat(language);
const SECONDS = { day: 86400, hour: 3600, minute: 60, second: 1 };

// Two units, since "in 2 days" is most of a day short, and rounding up would promise time that a player lacks.
function fromNow(time) {
  const seconds = Math.trunc((time - Date.now()) / 1000);
  const units = Object.keys(SECONDS);
  const unit = units.find((each) => Math.abs(seconds) >= SECONDS[each]) ?? "second";
  const whole = Math.trunc(seconds / SECONDS[unit]);
  const smaller = units[units.indexOf(unit) + 1];
  const rest = smaller && Math.trunc((seconds % SECONDS[unit]) / SECONDS[smaller]);
  if (!rest) return relative.format(whole, unit);
  const larger = new Intl.NumberFormat(language, { style: "unit", unit, unitDisplay: "long" }).format(Math.abs(whole));
  return relative.formatToParts(rest, smaller).map(({ type, value }) => (type === "integer" ? `${larger} ${value}` : value)).join("");
}

const asTheServerWrites = (time) => new Date(time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");

function showTimes(selector) {
  for (const element of document.querySelectorAll(selector)) {
    const time = new Date(element.dateTime);
    element.title ||= element.textContent;
    element.textContent = clock.format(time);
    const add = (textContent) => element.append(" ", Object.assign(document.createElement("span"), { textContent }));
    if (element.dataset.time === "countdown") add(`(${language === "ja" ? fromNow(time).replaceAll(" ", "") : fromNow(time)})`);
    // An organiser types times on the league's clock, which is the one that the server wrote.
    const label = element.closest("[data-league-clock]")?.dataset.leagueClock;
    if (label && !element.title.startsWith(asTheServerWrites(time))) add(`· ${label}: ${element.title}`);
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

// Back would meet the browser's own error on a page that answered a POST. Once sent, it is a plain visit instead.
document.addEventListener("submit", ({ target }) => {
  if (target.matches("#unsent, .entrance form")) history.replaceState(null, "", location.href);
});

for (const button of document.querySelectorAll("[data-back]")) {
  button.hidden = history.length < 2;
  button.addEventListener("click", () => history.back());
}

// A row of tabs that is too long for the screen starts at the current one.
for (const tab of document.querySelectorAll(".tabs [aria-current]")) {
  tab.parentElement.scrollLeft = tab.offsetLeft - (tab.parentElement.clientWidth - tab.offsetWidth) / 2;
}
