// Shows a name's signature, or a citation's preview, while its link is pointed at, focused or tapped.
import { element, onEveryPage } from "../site.js";
import { pieceOf, unpacked } from "./packed.js";

const SHOW_MS = 150; // lets the pointer cross other links
const HIDE_MS = 300; // and find its way into the tip
const EDGE = 8;
const GAP = 4;

const tip = element("div", { class: "sb-tip", id: "sb-tip", popover: "manual", tabindex: "-1" });
/** @type {HTMLAnchorElement | null} */
let shownFor = null;
/** @type {HTMLAnchorElement | null} The link whose tip the keyboard holds open. */
let focused = null;
let timer = 0;
let isFirstTap = false;

/** @param {EventTarget | null} target */
function linkAt(target) {
  const link = target instanceof Element ? target.closest("a[data-tip], a[data-citation]") : null;
  return /** @type {HTMLAnchorElement | null} */ (link);
}

/** @param {EventTarget | null} target */
function isInTip(target) {
  return target instanceof Node && tip.contains(target);
}

/**
 * @param {HTMLAnchorElement | null} link null hides the tip
 * @param {{y?: number, isTapped?: boolean}} pointer
 */
function show(link, { y = 0, isTapped = false } = {}) {
  clearTimeout(timer);
  if (link === shownFor && !isTapped) return;
  shownFor?.removeAttribute("aria-describedby");
  shownFor = link;
  tip.remove();
  if (!link) return;
  if (!link.hasAttribute("data-citation")) {
    describeName(link, isTapped);
    return open(link, y);
  }
  unpacked().then(() => {
    if (link !== shownFor) return;
    tip.innerHTML = pieceOf(link.id);
    tip.role = "group";
    open(link, y);
  });
}

/**
 * Puts the filled tip on the page, by that row of its link which is at the height `y`.
 * @param {HTMLAnchorElement} link
 * @param {number} y
 */
function open(link, y) {
  link.setAttribute("aria-describedby", tip.id);
  (link.closest("article") ?? document.body).append(tip);
  // With a source, Tab goes from the link into the tip, and from there on to what follows the link.
  Reflect.apply(tip.showPopover, tip, [{ source: link }]);
  const rows = [...link.getClientRects()];
  placeBy(rows.find((row) => row.top <= y && y <= row.bottom) ?? link.getBoundingClientRect());
  for (const code of tip.querySelectorAll(".sb-code")) showCitedLines(/** @type {HTMLElement} */ (code));
}

/**
 * Scrolls a preview's code to the cited lines, if it has no room for all, and lets the keyboard scroll it too.
 * @param {HTMLElement} code
 */
function showCitedLines(code) {
  if (code.scrollHeight <= code.clientHeight) return;
  code.tabIndex = 0;
  const first = code.querySelector("[data-previewed]");
  if (first) code.scrollTop = first.getBoundingClientRect().top - code.getBoundingClientRect().top;
}

/**
 * @param {HTMLAnchorElement} name
 * @param {boolean} withLink
 */
function describeName(name, withLink) {
  /** @type {[signature: string, doc: string][]} */
  const tips = JSON.parse(name.closest("[data-tips]")?.getAttribute("data-tips") ?? "");
  const [signature, doc] = tips[Number(name.dataset.tip)];
  tip.role = "tooltip";
  tip.replaceChildren(element("code", {}, signature));
  if (doc) tip.append(element("p", {}, doc));
  if (withLink && name.href) tip.append(element("a", { href: name.href }, "Go to its declaration"));
}

/**
 * Puts the tip under a box, or above it if it does not fit and there is more room there.
 * @param {DOMRect} box
 */
function placeBy(box) {
  tip.style.cssText = "inset: 0 auto auto 0";
  const [above, below] = [box.top - EDGE - GAP, innerHeight - box.bottom - EDGE - GAP];
  const goesAbove = tip.offsetHeight > below && above > below;
  tip.style.maxHeight = `${goesAbove ? above : below}px`;
  const own = tip.getBoundingClientRect();
  const left = Math.max(EDGE, Math.min(box.left, document.documentElement.clientWidth - own.width - EDGE));
  tip.style.left = `${left - own.left}px`;
  tip.style.top = `${(goesAbove ? box.top - own.height - GAP : box.bottom + GAP) - own.top}px`;
}

function close() {
  if (isInTip(document.activeElement)) shownFor?.focus({ preventScroll: true });
  focused = null;
  show(null);
}

document.addEventListener("pointerover", ({ pointerType, target, clientY: y }) => {
  if (pointerType === "touch") return;
  clearTimeout(timer);
  const link = linkAt(target);
  if (!isInTip(target)) timer = setTimeout(() => show(link ?? focused, { y }), link ? SHOW_MS : HIDE_MS);
});
document.addEventListener("pointerdown", ({ pointerType, target }) => {
  isFirstTap = pointerType === "touch" && linkAt(target) !== shownFor;
  if (!linkAt(target) && !isInTip(target)) close();
});
// A finger cannot point, so its first tap shows the tip and its second follows the link.
document.addEventListener("click", (event) => {
  const link = linkAt(event.target);
  if (link && isFirstTap) {
    event.preventDefault();
    event.stopPropagation();
    show(link, { y: event.clientY, isTapped: true });
  } else if (isInTip(event.target) && /** @type {Element} */ (event.target).closest("a")) setTimeout(() => show(null));
  isFirstTap = false;
}, { capture: true });
document.addEventListener("focusin", ({ target }) => {
  if (isInTip(target)) return;
  const link = linkAt(target);
  focused = link?.matches(":focus-visible") ? link : null;
  show(link);
});
document.addEventListener("focusout", ({ target, relatedTarget }) => target === focused && !relatedTarget && close());
document.addEventListener("keydown", ({ key }) => key === "Escape" && close());
onEveryPage(close);
