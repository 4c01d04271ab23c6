// Arrow keys in the crosstable, which is then one stop for Tab; and lighting an entrant's way through a bracket.
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

function neighbour(link, [down, across]) {
  const { rows } = link.closest("table");
  let row = link.closest("tr").rowIndex;
  let column = link.parentElement.cellIndex;
  let cell;
  do cell = rows[row += down]?.cells[column += across];
  while (cell?.matches(".itself, .to-come"));
  return cell?.querySelector("a");
}

function enterAt(link) {
  for (const each of document.querySelectorAll(".cross a")) each.tabIndex = each === link ? 0 : -1;
}

function start() {
  const row = document.querySelector(".cross tbody .sought")?.parentElement ?? document.querySelector(".cross tbody tr");
  const column = document.querySelector(".cross thead .sought")?.cellIndex;
  const sought = row?.cells[column]?.querySelector("a");
  enterAt(sought ?? row?.querySelector("td a"));
  sought?.focus();
}

function trace({ target }) {
  const entrant = target.closest(".knockout [data-entrant]")?.dataset.entrant;
  for (const side of document.querySelectorAll(".traced")) side.classList.remove("traced");
  if (!entrant) return;
  for (const side of document.querySelectorAll(`.knockout [data-entrant="${entrant}"]`)) side.classList.add("traced");
}

document.addEventListener("keydown", (event) => {
  if (!(event.key in STEPS) || event.altKey || event.metaKey || !event.target.matches(".cross a")) return;
  event.preventDefault();
  const next = neighbour(event.target, STEPS[event.key]);
  if (!next) return;
  enterAt(next);
  next.focus();
});
document.addEventListener("pointerover", trace);
// A stage in play is drawn again every few seconds, which must not lose the reader's place.
let scrolled = [];
const trees = () => [...document.querySelectorAll(".knockout")];
document.addEventListener("htmx:beforeSwap", () => { scrolled = trees().map((tree) => tree.scrollLeft); });
document.addEventListener("htmx:afterSwap", () => {
  trees().forEach((tree, index) => { tree.scrollLeft = scrolled[index] ?? 0; });
  start();
});
addEventListener("load", start);
