// Shows a name's signature and doc comment when it is pointed at, focused or tapped.
import { element, onEveryPage } from "../site.js";

const DELAY_MS = 150; // lets the pointer cross other names, on its way into the tip too
const EDGE = 8;

const tip = element("div", { class: "sb-tip", id: "sb-tip", role: "tooltip" });
/** @type {HTMLAnchorElement | null} */
let shownFor = null;
let timer = 0;
let isFirstTap = false;

/** @param {Event} event */
function nameAt({ target }) {
  return /** @type {HTMLAnchorElement | null} */ (target instanceof Element ? target.closest("a[data-tip]") : null);
}

/** @param {Event} event */
function isInTip({ target }) {
  return target instanceof Node && tip.contains(target);
}

/** @param {HTMLAnchorElement | null} name null hides the tip */
function show(name, withLink = false) {
  clearTimeout(timer);
  shownFor?.removeAttribute("aria-describedby");
  shownFor = name;
  if (!name) return tip.remove();
  /** @type {[signature: string, doc: string][]} */
  const tips = JSON.parse(name.closest("[data-tips]")?.getAttribute("data-tips") ?? "");
  const [signature, doc] = tips[Number(name.dataset.tip)];
  tip.replaceChildren(element("code", {}, signature));
  if (doc) tip.append(element("p", {}, doc));
  if (withLink && name.href) tip.append(element("a", { href: name.href }, "Go to its declaration"));
  name.setAttribute("aria-describedby", tip.id);
  placeBy(name);
}

/** @param {HTMLElement} name */
function placeBy(name) {
  tip.style.inset = "0 auto auto 0";
  (document.querySelector("main") ?? document.body).append(tip);
  const [own, box] = [tip.getBoundingClientRect(), name.getBoundingClientRect()];
  const left = Math.max(EDGE, Math.min(box.left, document.documentElement.clientWidth - own.width - EDGE));
  const isCramped = box.bottom + own.height + EDGE > innerHeight && box.top > own.height;
  tip.style.left = `${left - own.left}px`;
  tip.style.top = `${(isCramped ? box.top - own.height - 4 : box.bottom + 4) - own.top}px`;
}

document.addEventListener("pointerover", (event) => {
  if (event.pointerType === "touch") return;
  clearTimeout(timer);
  const name = nameAt(event);
  if (!isInTip(event) && name !== shownFor) timer = setTimeout(() => show(name), DELAY_MS);
});
document.addEventListener("pointerdown", (event) => {
  isFirstTap = event.pointerType === "touch" && nameAt(event) !== shownFor;
  if (!nameAt(event) && !isInTip(event)) show(null);
});
// A finger cannot point, so its first tap shows the tip and its second follows the link.
document.addEventListener("click", (event) => {
  const name = nameAt(event);
  if (!name || !isFirstTap) return;
  isFirstTap = false;
  event.preventDefault();
  event.stopPropagation();
  show(name, true);
}, { capture: true });
document.addEventListener("focusin", (event) => isInTip(event) || show(nameAt(event)));
document.addEventListener("keydown", (event) => event.key === "Escape" && show(null));
onEveryPage(() => show(null));
