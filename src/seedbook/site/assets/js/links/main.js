// Selecting, copying and citing lines, and following old links.
import { onEveryPage } from "../site.js";
import { addButtons } from "./buttons.js";
import { onCopy } from "./clipboard.js";
import { shownLines } from "./excerpt.js";
import { followMark, forward } from "./forward.js";
import { onClick, onKeyDown, onMouseDown, onPointerDown } from "./gutter.js";
import { removeNotice } from "./notices.js";
import { onViewChosen, putTabStop, showAddress } from "./selection.js";

function followAddress() {
  removeNotice();
  if (!followMark()) return;
  const former = document.querySelector(".sb-forward");
  if (former instanceof HTMLElement) forward(former);
  else showAddress();
}

let shownPath = "";

onEveryPage(() => {
  shownPath = location.pathname;
  for (const excerpt of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".sb-excerpt"))) {
    addButtons(excerpt);
    putTabStop(excerpt, shownLines(excerpt)[0]);
  }
  followAddress();
});

// A notice sticks right under the header, whose height depends on the theme's features and on the window.
const header = document.querySelector(".md-header");
if (header) {
  new ResizeObserver(() => document.body.style.setProperty("--sb-header", `${header.clientHeight}px`)).observe(header);
}

addEventListener("hashchange", followAddress);
// Material's instant navigation follows a link within the page without that event.
Reflect.get(globalThis, "location$")?.subscribe((/** @type {URL} */ url) => {
  if (url.pathname === shownPath) setTimeout(followAddress);
});
document.addEventListener("pointerdown", onPointerDown);
document.addEventListener("mousedown", onMouseDown);
document.addEventListener("click", onClick, { capture: true });
document.addEventListener("keydown", onKeyDown);
document.addEventListener("copy", onCopy);
document.addEventListener("change", onViewChosen);
