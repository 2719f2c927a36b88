// Material opens a folded block that a link leads into, but not a tab.
import { onEveryPage } from "../site.js";

/** @param {string} hash */
function reveal(hash) {
  const target = hash.startsWith("#citation-") ? document.getElementById(hash.slice(1)) : null;
  const selector = ".tabbed-content > .tabbed-block";
  for (let tab = target?.closest(selector); tab; tab = tab.parentElement?.closest(selector)) {
    const place = [...tab.parentElement?.children ?? []].indexOf(tab);
    const input = tab.closest(".tabbed-set")?.querySelectorAll(":scope > input")[place];
    if (input instanceof HTMLInputElement && !input.checked) {
      input.click();
      target?.scrollIntoView();
    }
  }
}

onEveryPage(() => reveal(location.hash));
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest(".sb-summary a") : null;
  if (link instanceof HTMLAnchorElement) reveal(link.hash);
}, true);
