// Refuse an oversized picture before it is uploaded: past a point the web server cuts the request off.
for (const input of document.querySelectorAll("input[data-most-bytes]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
    input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

// Back and Reload would meet the browser's own error on a page that answered a POST and may not be cached.
// So such a page becomes a plain visit to its address, and this tab keeps the sheet for the form there.
const sheet = document.querySelector("form[data-keep-sheet] [name=sheet]");
if (sheet) {
  const key = `sheet:${sheet.form.dataset.keepSheet}:${sheet.form.getAttribute("action")}`;
  const isNewVisit = performance.getEntriesByType("navigation")[0].type === "navigate";
  if (!isNewVisit && sheet.type === "textarea" && sessionStorage.getItem(key)) sheet.value = sessionStorage.getItem(key);
  const keep = () => sessionStorage.setItem(key, sheet.value);
  sheet.addEventListener("input", keep);
  keep();
  history.replaceState(null, "", location.href);
}
