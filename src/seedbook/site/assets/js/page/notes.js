// Pointing at a note lights the lines that it is about.

/** @type {Element | null | undefined} */
let current = null;

/** @param {Event} event */
function light({ target }) {
  const note = target instanceof Element ? target.closest(".sb-notes > [data-lines]") : null;
  if (note === current) return;
  current = note;
  for (const line of document.querySelectorAll(".sb-lit")) line.classList.remove("sb-lit");
  const [first, last] = (note?.getAttribute("data-lines") ?? "").split("-").map(Number);
  for (const number of note?.closest(".sb-listing")?.querySelectorAll(".sb-number") ?? []) {
    const line = Number(number.getAttribute("data-line"));
    if (first <= line && line <= last) number.parentElement?.classList.add("sb-lit");
  }
}

document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);
