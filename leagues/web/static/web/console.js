// Previews, secrets and new links are answers to a POST. Reloading one, or going back to it, should only show
// its page, and not ask whether to send the form again.
history.replaceState(history.state, "");
