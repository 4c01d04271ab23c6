// Plays, pauses and steps any game's replay. The server has drawn every turn; this chooses which one shows.
//   --turn              the turn shown, for CSS      data-from, data-to   hidden on other turns
//   data-series         sets --value for each turn   data-counter         holds the turn's number
//   data-seek           a click goes to that turn    data-seek-across     a click goes that far into the match
//   data-follow         scrolls sideways to keep its data-cursor in view
const player = document.getElementById("player");
const one = (selector) => player.querySelector(selector);
const all = (selector) => [...player.querySelectorAll(selector)];
const [first, last, length] = ["first", "last", "length"].map((name) => Number(player.dataset[name]));
const [scrub, speed, log] = ["[data-scrub]", "[data-speed]", "[data-log]"].map(one);
const form = document.getElementById("seek");
const controls = one(".player-controls");
// A page that was posted has no address of its own, and so no link.
const link = one("[data-link]");
const spans = all("[data-from]");
const series = all("[data-series]").map((element) => [element, element.dataset.series.split(" ")]);
const entry = () => one(`[data-entry="${turn}"]`);
const sentences = () => [...entry().querySelectorAll("h3, [data-note], summary")].map((each) => each.textContent.trim());

let turn = Number(player.dataset.turn);
let timer = null;

function show(next) {
  entry().removeAttribute("aria-current");
  turn = scrub.value = player.dataset.turn = next;
  entry().setAttribute("aria-current", "step");
  player.style.setProperty("--turn", turn);
  for (const span of spans) span.toggleAttribute("hidden", turn < Number(span.dataset.from) || turn > Number(span.dataset.to));
  for (const [element, values] of series) element.style.setProperty("--value", values[turn - first]);
  for (const counter of all("[data-counter]")) counter.textContent = turn;
  if (link) pointAt(turn);
  // Only the panels scroll: the page stays where its reader put it.
  log.scrollTop = entry().offsetTop - Math.max(0, (log.clientHeight - entry().offsetHeight) / 3);
  for (const panel of all("[data-follow]")) {
    panel.scrollLeft = panel.querySelector("[data-cursor]").offsetLeft - panel.clientWidth / 3;
  }
}

// Switching language comes back to the same turn.
function pointAt(shown) {
  const address = new URL(location.href);
  address.searchParams.set("turn", shown);
  address.hash = "";
  link.value = address;
  document.querySelector("#language [name=next]").value = address.pathname + address.search;
}

// A long match comes in parts, and the server has the others. The fragment carries two things over to the next:
// the speed if it is playing, and the controls' place on the screen, or a place below the arena if they had none.
function fetchPart(next, isPlaying = false) {
  const { top, height } = controls.getBoundingClientRect();
  const lowest = innerHeight - height;
  const action = new URL(form.getAttribute("action"), location.href);
  const kept = { top: Math.round(top >= 0 && top <= lowest ? top : lowest), ...(isPlaying && { play: speed.value }) };
  action.hash = new URLSearchParams(kept);
  form.setAttribute("action", action);
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "turn", value: next }));
  HTMLFormElement.prototype.submit.call(form);
  form.lastChild.remove();
}

function stop() {
  clearTimeout(timer);
  timer = null;
  player.classList.remove("playing");
}

function go(wanted) {
  stop();
  const next = Math.min(Math.max(wanted, 0), length);
  if (next < first || next > last) return fetchPart(next);
  show(next);
  one("[data-announce]").textContent = sentences().slice(0, 30).join(" ");
  if (link) history.replaceState(null, "", link.value);
}

// A quiet turn passes quickly; a busy one, or one with a note, stays long enough to read.
function linger() {
  const lines = entry().querySelectorAll("summary").length;
  const milliseconds = 450 + 220 * Math.min(lines, 10) + (entry().querySelector("[data-note]") ? 6000 : 0);
  timer = setTimeout(advance, milliseconds / Number(speed.value));
}

function advance() {
  if (turn === last) return fetchPart(turn + 1, true);
  show(turn + 1);
  if (turn === length) go(turn);
  else linger();
}

function play() {
  if (turn === length && first > 0) return fetchPart(0, true);
  player.classList.add("playing");
  if (turn < length) return advance();
  show(0);
  linger();
}

function changeSpeed(steps) {
  speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + steps, 0), speed.length - 1);
  if (timer === null) return;
  clearTimeout(timer);
  linger();
}

const ACTIONS = {
  toggle: () => (timer === null ? play() : go(turn)),
  start: () => go(0),
  back: () => go(turn - 1),
  forward: () => go(turn + 1),
  end: () => go(length),
  slower: () => changeSpeed(-1),
  faster: () => changeSpeed(1),
};
const KEYS = { " ": "toggle", Home: "start", ArrowLeft: "back", ArrowRight: "forward", End: "end", "-": "slower", "+": "faster", "=": "faster" };

function takesKey({ target, key, altKey, ctrlKey, metaKey }) {
  if (!(key in KEYS) || altKey || ctrlKey || metaKey || target === speed) return false;
  if (key === " " && target.matches("button, summary")) return false;
  const { top, bottom } = player.getBoundingClientRect();
  return player.contains(target) || (target === document.body && bottom > 0 && top < innerHeight);
}

document.addEventListener("keydown", (event) => {
  if (!takesKey(event)) return;
  event.preventDefault();
  ACTIONS[KEYS[event.key]]();
});
player.addEventListener("click", (event) => {
  if (event.target.closest("summary, .player-link") && timer !== null) go(turn);
  const control = event.target.closest("[data-do], [data-seek], [data-seek-across], [form=seek]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const { left, width } = control.getBoundingClientRect();
  if (control.dataset.do) ACTIONS[control.dataset.do]();
  else go(Number(control.dataset.seek ?? control.value ?? Math.round((length * (event.clientX - left)) / width)));
});
scrub.addEventListener("input", () => {
  stop();
  if (scrub.valueAsNumber >= first && scrub.valueAsNumber <= last) show(scrub.valueAsNumber);
});
scrub.addEventListener("change", () => go(scrub.valueAsNumber));
speed.addEventListener("change", () => changeSpeed(0));

show(turn);
const carried = new URLSearchParams(location.hash.slice(1));
if (carried.has("top")) scrollBy({ top: controls.getBoundingClientRect().top - Number(carried.get("top")), behavior: "instant" });
const resumed = [...speed.options].find((option) => option.value === carried.get("play"));
if (resumed && turn < length) {
  resumed.selected = true;
  player.classList.add("playing");
  linger();
}
