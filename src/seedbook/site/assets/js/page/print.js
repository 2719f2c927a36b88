// Paper cannot be pointed at, so there the lines of each citation that nothing else shows follow the text.
import { element } from "../site.js";

addEventListener("beforeprint", () => {
  const links = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("a[data-printed]"));
  if (!links.length) return;
  const followsChanges = document.querySelector(".sb-entries > .sb-change");
  const title = followsChanges ? "The other cited code" : "The cited code";
  const appendix = element("section", { class: "sb-appendix" }, element("h2", {}, title));
  for (const link of links) {
    /** @type {[name: string, facts: string, code: string]} */
    const [name, facts, code] = JSON.parse(link.dataset.printed ?? "");
    const lines = code.split("\n").map((line) => element("code", {}, line));
    appendix.append(element("h3", {}, name), element("p", {}, facts));
    if (code) appendix.append(element("div", { class: "sb-patch sb-code sb-aside" }, ...lines));
  }
  links[0].closest("article")?.append(appendix);
  addEventListener("afterprint", () => appendix.remove(), { once: true });
});
