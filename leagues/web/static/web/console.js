// Previews, secrets and new links are answers to a POST. Reloading one, or going back to it, should only show
// its page: sending the form again would add a second webhook or invitation.
history.replaceState(history.state, "");

// A form of settings sends what differs from what it showed, so it must not come back showing old ones.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted && document.querySelector('[name="shown"]')) location.reload();
});
