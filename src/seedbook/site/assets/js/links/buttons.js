// The buttons that copy an excerpt, a link, a citation or the start of a note.
import { element } from "../site.js";
import { addressHere, excerptUrl, isTransient, isUnpublished, published } from "../urls.js";
import { asHtml, asMarkdown, citation, linksToTheForge, linkTo, note } from "./citation.js";
import { copy } from "./clipboard.js";
import { asRanges, inWords, linesOf, shownLines, textOf, upstreamLines } from "./excerpt.js";
import { shownView, textOfView, viewCitation } from "./views.js";

/** @typedef {import("../urls.js").Lines} Lines */

const BRIEF_MS = 2500;
const WARNING_MS = 10000;
const toast = element("div", { class: "sb-toast", role: "status" });
let toastTimer = 0;

/** @param {HTMLElement} excerpt */
export function addButtons(excerpt) {
  const [first] = shownLines(excerpt);
  const cited = asRanges(
    linesOf(excerpt).flatMap((line, index) => line.hasAttribute("data-cited") ? [first + index] : []),
  );
  const isPartial = excerpt.hasAttribute("data-partial");
  const parts = isPartial && cited.length ? cited : [null];
  const copyCode = button("Copy", "Copy the code", () => {
    const view = shownView(excerpt);
    const code = view ? textOfView(excerpt, view.value) : parts.map((lines) => textOf(excerpt, lines)).join("\n");
    copyAndTell({ "text/plain": code }, "Code copied.");
  });
  const [copyLink, copyCitation] = citeButtons(excerpt, parts);
  const buttons = isPartial && !cited.length ? [copyLink] : [copyCode, copyLink, copyCitation];
  for (const each of [copyLink, copyCitation]) each.classList.add("sb-cite-all");
  excerpt.querySelector(".sb-actions")?.replaceChildren(...buttons);
  if (!toast.isConnected) document.querySelector("main")?.append(toast);
}

/**
 * The buttons for a selection. They float over the page, because a long excerpt's own may be out of sight.
 * @param {HTMLElement} excerpt
 * @param {Lines[]} parts
 * @param {() => void} clear
 */
export function selectionBar(excerpt, parts, clear) {
  const close = button("×", "Select no lines", clear);
  close.ariaLabel = "Clear the selection";
  const upstream = parts.map((lines) => upstreamLines(excerpt, lines)).filter((lines) => !!lines);
  const noteButton = button(
    "Copy as note",
    "Copy a heading and quotes for the notes file",
    () => copyNote(excerpt, parts),
  );
  return element(
    "div",
    { class: "sb-selection", role: "group", "aria-label": "Selected lines" },
    element("span", { class: "sb-selection-lines" }, inWords(...(upstream.length ? upstream : parts))),
    ...citeButtons(excerpt, parts),
    // Code that only `repos` collected is in no file that notes could stand beside.
    ...(isTransient(excerpt.dataset.key ?? "") ? [] : [noteButton]),
    close,
  );
}

/**
 * @param {HTMLElement} excerpt
 * @param {(Lines | null)[]} parts each gets a link of its own, since a link has no gaps
 */
function citeButtons(excerpt, parts) {
  const warning = () => linksToTheForge(excerpt) ? "" : warningFor(excerpt);
  const copyLink = () => {
    const view = shownView(excerpt);
    // The forge has no address for a view of what became of the lines.
    const isOfView = view && !linksToTheForge(excerpt);
    const urls = isOfView ? [published(addressHere(view.id))] : parts.map((lines) => linkTo(excerpt, lines));
    copyAndTell({ "text/plain": urls.join("\n") }, "Link copied.", warning());
  };
  const copyCitation = () => {
    const view = shownView(excerpt);
    const all = view ? [viewCitation(excerpt, view.value)] : parts.map((lines) => citation(excerpt, lines));
    const content = { "text/plain": all.map(asMarkdown).join("\n"), "text/html": all.map(asHtml).join("") };
    copyAndTell(content, "Citation copied.", view ? "" : warning());
  };
  return [
    button("Copy link", "Copy a link to what is shown", copyLink),
    button("Copy citation", "Copy the link and the code, as Markdown and as rich text", copyCitation),
  ];
}

/**
 * Why a link to this excerpt may not work for others yet.
 * @param {HTMLElement} excerpt
 */
function warningFor({ dataset: { id = "", key = "" } }) {
  const { protocol, hostname } = published(excerptUrl(id));
  if (protocol === "file:" || /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(hostname)) {
    return "The link works only on this computer. To share it, publish the site.";
  }
  if (isTransient(key)) return "The link lasts only while a document cites this code.";
  return isUnpublished(id)
    ? "This excerpt is not yet published: build and publish the site before you share the link."
    : "";
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines[]} parts
 */
async function copyNote(excerpt, parts) {
  const whole = excerpt.hasAttribute("data-partial") ? await wholeOf(excerpt) : excerpt;
  if (!whole) return tell("Copy this note on the excerpt’s own page, which has all its lines.", WARNING_MS);
  const { text, isWider } = note(whole, [parts[0][0], parts[parts.length - 1][1]]);
  const advice = `Paste it at the end of ${excerpt.dataset.seed}.notes.md, and write under it.`;
  const widened = isWider ? " It quotes more lines, so that it matches only once." : "";
  copyAndTell({ "text/plain": text }, "Note copied.", advice + widened);
}

/**
 * The excerpt as its own page shows it, since a quote must be tried on all the lines. A page on disk cannot fetch.
 * @param {HTMLElement} excerpt
 * @returns {Promise<HTMLElement | null>}
 */
async function wholeOf(excerpt) {
  const html = await fetch(excerpt.dataset.partial ?? "").then((response) => response.text(), () => "");
  return new DOMParser().parseFromString(html, "text/html").querySelector(".sb-excerpt");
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
 * @param {import("./clipboard.js").Content} content
 * @param {string} done
 */
async function copyAndTell(content, done, warning = "") {
  if (await copy(content)) tell(`${done} ${warning}`.trim(), warning ? WARNING_MS : BRIEF_MS);
  else tell("This browser does not let the page copy.", WARNING_MS);
}

/**
 * @param {string} text
 * @param {number} milliseconds
 */
function tell(text, milliseconds) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => toast.replaceChildren(), milliseconds);
}
