// Paper cannot be pointed at, so there the previews follow the text: of each citation that nothing else shows.
import { element } from "../site.js";
import { pieceOf } from "./packed.js";

addEventListener("beforeprint", () => {
  const links = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("a[data-printed]"));
  if (!links.length) return;
  const followsChanges = document.querySelector(".sb-entries > .sb-change");
  const title = followsChanges ? "The other cited code" : "The cited code";
  const appendix = element("section", { class: "sb-appendix" }, element("h2", {}, title));
  for (const link of links) {
    appendix.append(element("h3", {}, link.dataset.printed || link.textContent));
    appendix.insertAdjacentHTML("beforeend", pieceOf(link.id));
  }
  links[0].closest("article")?.append(appendix);
  addEventListener("afterprint", () => appendix.remove(), { once: true });
});
