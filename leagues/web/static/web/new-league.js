// The form for a new league: it starts in the organiser's own time zone, and suggests an address.
const form = document.getElementById("new-league");
const { name, slug, time_zone: zone, game } = form.elements;

const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const isKnown = [...zone.list.options].some((option) => option.value === ownZone);
if ("fresh" in form.dataset && zone.value === zone.defaultValue && isKnown) zone.value = ownZone;

// The form is several screens long, so a refusal leads to its first fault.
form.querySelector('[aria-invalid="true"]')?.focus();

async function suggest() {
  const asked = name.value;
  // Only a courtesy: the server makes the same suggestion for an empty address.
  const reply = await fetch(`${form.dataset.slugs}?${new URLSearchParams({ name: asked })}`).catch(() => null);
  if (!reply?.ok || reply.redirected) return;
  const suggestion = await reply.text();
  if (asked === name.value) slug.placeholder = asked ? suggestion : "";
}

let pause;
name.addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(suggest, 250);
});
game?.addEventListener("change", () => form.requestSubmit(form.elements.switch));
