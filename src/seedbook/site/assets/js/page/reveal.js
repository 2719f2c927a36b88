// Shows the place that a link leads to, where a closed tab, a fold or another view of an excerpt hides it.
import { markMatches, nameWithSoughtTip } from "../search/highlight.js";
import { onEveryPage } from "../site.js";

/**
 * For each block that may be hidden, the input that shows it.
 * @type {Record<string, (block: Element) => Element | null | undefined>}
 */
const SWITCHES = {
  ".tabbed-content > .tabbed-block": (tab) =>
    tab.closest(".tabbed-set")?.querySelectorAll(":scope > input")[[...tab.parentElement?.children ?? []].indexOf(tab)],
  ".sb-basic": (note) => note.closest(".sb-excerpt")?.querySelector(".sb-explain input"),
  ".sb-view": (view) => view.closest(".sb-excerpt")?.querySelector('.sb-views [value="now"]'),
};

/**
 * Opens all that hides an element, and says whether anything did.
 * @param {Element} target
 */
function uncover(target) {
  if (target.checkVisibility()) return false;
  for (let block = /** @type {Element | null} */ (target); block; block = block.parentElement) {
    if (block instanceof HTMLDetailsElement) block.open = true;
    for (const [selector, switchOf] of Object.entries(SWITCHES)) {
      const input = block.matches(selector) && switchOf(block);
      if (input instanceof HTMLInputElement && !input.checked) input.click();
    }
  }
  return true;
}

/** @param {string} hash */
function targetOf(hash) {
  // Unlike decodeURIComponent, this takes a stray percent sign.
  const id = new URLSearchParams(`id=${hash.slice(1).replace(/[+&]/g, encodeURIComponent)}`).get("id");
  return id ? document.getElementById(id) : null;
}

/** @param {Element | null} target */
function reveal(target) {
  if (target && uncover(target)) target.scrollIntoView();
}

/**
 * Runs a task once the page has loaded, and the browser has moved the view and the focus to the anchor.
 * @param {() => void} task
 */
function afterLanding(task) {
  if (document.readyState === "complete") setTimeout(task);
  else addEventListener("load", () => setTimeout(task), { once: true });
}

onEveryPage(() => {
  const target = targetOf(location.hash);
  const name = nameWithSoughtTip(target);
  if (name) return afterLanding(() => name.focus()); // a name shows its tip while it has the focus
  const match = markMatches(target);
  if (!match) return reveal(target);
  uncover(match);
  const scroll = () => match.scrollIntoView({ block: "center", behavior: "instant" });
  scroll();
  afterLanding(scroll);
});
addEventListener("hashchange", () => reveal(targetOf(location.hash)));
// That event never comes for a link to the present address, nor with Material's instant navigation.
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link?.pathname === location.pathname) reveal(targetOf(link.hash));
}, true);
