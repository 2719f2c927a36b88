// What an empty box teaches.
import { element } from "../site.js";

const EXAMPLES = [
  ["Err", "Any part of a name, in any case"],
  ["if err != nil {", "A pasted line, just as it stands"],
  ["func ctx", "Both, on any lines"],
  ['"not found" err', "A phrase and a term"],
  ["error -test", "One without the other"],
  ["/^func \\w+\\(/", "A regular expression, line by line"],
  ["sym:New", "Declarations only. Also seed:, path:, kind:, lang: and import:"],
  ["upstream:changed", "By the last sync. Also same, moved, gone, unmerged and unknown"],
  ["case:yes in:code URL", "Exact case, and only in the code. Also in:notes"],
];

/** @param {(query: string) => void} onChoose */
export function syntaxHelp(onChoose) {
  const items = EXAMPLES.map(([query, meaning]) => {
    // The arrow keys reach these. As Tab stops they would stand in the way on every page.
    const button = element("button", { type: "button", tabindex: "-1" });
    button.append(element("code", {}, query), " ", element("span", {}, meaning));
    button.onclick = () => onChoose(query);
    return element("li", {}, button);
  });
  return element("ul", { class: "sb-search-help", role: "list", "aria-label": "Example searches" }, ...items);
}
