// The buttons that copy an excerpt, a link or a citation.
import { element } from "../site.js";
import { publishedUrl } from "../urls.js";
import { citation, isLocal } from "./citation.js";
import { copy } from "./clipboard.js";
import { inWords, isPartial, textOf } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */

const BRIEF_MS = 2500;
const WARNING_MS = 10000;
const toast = element("div", { class: "sb-toast", role: "status" });
let toastTimer = 0;

/** @param {HTMLElement} excerpt */
export function addButtons(excerpt) {
  const copyCode = button("Copy", "Copy the whole excerpt", () => copyAndTell(textOf(excerpt), "Code copied."));
  const [copyLink, copyCitation] = citeButtons(excerpt, null);
  const buttons = isPartial(excerpt) ? [copyLink] : [copyCode, copyLink, copyCitation];
  for (const each of [copyLink, copyCitation]) each.classList.add("sb-cite-all");
  excerpt.querySelector(".sb-actions")?.replaceChildren(...buttons);
  if (!toast.isConnected) document.querySelector("main")?.append(toast);
}

/**
 * Floats over the page, because a long excerpt's own buttons may be out of sight.
 * @param {HTMLElement} excerpt
 * @param {Lines} lines
 * @param {() => void} clear
 */
export function selectionBar(excerpt, lines, clear) {
  const close = button("×", "Select no lines", clear);
  close.ariaLabel = "Clear the selection";
  return element(
    "div",
    { class: "sb-selection", role: "group", "aria-label": "Selected lines" },
    element("span", { class: "sb-selection-lines" }, inWords(lines)),
    ...citeButtons(excerpt, lines),
    close,
  );
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 */
function citeButtons(excerpt, lines) {
  const url = () => publishedUrl(excerpt.dataset.id ?? "", lines);
  const citeAs = (/** @type {string} */ text, /** @type {string} */ done) =>
    copyAndTell(
      text,
      done,
      isLocal(url()) ? "The link works only on this computer. To share it, publish the site." : "",
    );
  return [
    button("Copy link", "Copy a link that lasts", () => citeAs(url().href, "Link copied.")),
    button("Copy citation", "Copy the link and the code as Markdown", () => {
      citeAs(citation(excerpt, lines), "Citation copied as Markdown.");
    }),
  ];
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => unknown} action
 */
function button(label, title, action) {
  const made = element("button", { type: "button", class: "sb-button", title }, label);
  made.addEventListener("click", action);
  return made;
}

/**
 * @param {string} text
 * @param {string} done
 */
async function copyAndTell(text, done, warning = "") {
  const copied = await copy(text);
  toast.textContent = copied ? `${done} ${warning}`.trim() : "This browser does not let the page copy.";
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), copied && !warning ? BRIEF_MS : WARNING_MS);
}
