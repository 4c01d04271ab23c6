// Refuse an oversized picture before it is uploaded: past a point the web server cuts the request off.
for (const input of document.querySelectorAll("input[data-most-bytes]")) {
  input.addEventListener("change", () => {
    const tooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
    input.setCustomValidity(tooLarge ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}

// Choosing a picture and removing it undo each other, so that the form never says both.
const [picture, removal] = ["picture", "remove_picture"].map((name) => document.querySelector(`[name=${name}]`));
if (picture && removal) {
  picture.addEventListener("change", () => picture.files.length && removal.checked && removal.click());
  removal.addEventListener("input", () => {
    if (!removal.checked) return;
    picture.value = "";
    picture.dispatchEvent(new Event("change", { bubbles: true }));
  });
}
