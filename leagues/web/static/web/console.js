// Previews, secrets and new links are answers to a POST. Reloading one, or going back to it, should only show
// its page, and not ask whether to send the form again.
history.replaceState(history.state, "");

// A download leaves its page as it was. A cookie changes when the file comes, and the page is then drawn again.
// It is not reloaded, since leaving a page can cancel a download that the browser is still asking about.
const PAGE = ".console > .stack";
const lastDownload = () => document.cookie.match(/(?:^|; )downloaded=(\w+)/)?.[1];
let watching;
document.addEventListener("submit", ({ submitter }) => {
  if (!submitter?.matches("[data-downloads]")) return;
  const before = lastDownload();
  clearInterval(watching);
  watching = setInterval(() => {
    if (lastDownload() === before) return;
    clearInterval(watching);
    htmx.ajax("GET", location.href, { target: PAGE, select: PAGE, swap: "outerHTML" });
  }, 500);
});
