// What an empty box teaches.
import { element } from "../site.js";

const EXAMPLES = [
  ["Err", "Any part of a name, in any case"],
  ["func ctx", "Both, on any lines"],
  ['"err != nil"', "A phrase, punctuation and all"],
  ["error -test", "One without the other"],
  ["/^func \\w+\\(/", "A regular expression, line by line"],
  ["sym:New", "Declarations only. Also seed:, path:, kind: and lang:"],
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
