// A preview is of one file, and a file that is too large is refused before it is sent.
const input = document.querySelector("[data-most-bytes]");
input.addEventListener("change", () => {
  document.querySelector("#outcome").replaceChildren();
  const tooLarge = input.files[0]?.size > Number(input.dataset.mostBytes);
  input.setCustomValidity(tooLarge ? input.form.dataset.tooLarge : "");
  input.reportValidity();
});
