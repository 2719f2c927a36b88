// The link and the Markdown that cite an excerpt, or some of its lines.
import { publishedUrl } from "../urls.js";
import { inWords, linesOf, textOf } from "./excerpt.js";

/** @typedef {import("../urls.js").Lines} Lines */

/** @param {URL} url */
export function isLocal(url) {
  return url.protocol === "file:" || /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(url.hostname);
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 */
export function citation(excerpt, lines) {
  const code = textOf(excerpt, lines);
  const fence = "`".repeat((code.match(/`+/g) ?? []).reduce((most, ticks) => Math.max(most, ticks.length + 1), 3));
  const language = (excerpt.dataset.language ?? "").replace(/[^\w+#.-]/g, "");
  const { id = "", title = "" } = excerpt.dataset;
  const heading = [link(title, publishedUrl(id, lines).href), lines && inWords(lines)];
  return `${
    [...heading, originOf(excerpt, lines)].filter(Boolean).join(", ")
  }:\n\n${fence}${language}\n${code}\n${fence}\n`;
}

/**
 * @param {HTMLElement} excerpt
 * @param {Lines | null} lines
 */
function originOf(excerpt, lines) {
  const { origin, originLine, originUrl } = excerpt.dataset;
  if (!origin) return null;
  if (!originLine) return `from ${link(origin, originUrl)}`;
  const [first, last] = (lines ?? [1, linesOf(excerpt).length]).map((line) => line + Number(originLine) - 1);
  // Each forge spells a range in its own way, so its spelling is kept and only the numbers change.
  const url = originUrl?.replace(
    /#(L|lines-|)\d+(?:(-L|-|:)\d+)?$/,
    (_, start, dash) => `#${start}${first}${dash && last > first ? dash + last : ""}`,
  );
  return `from ${link(`${origin}:${first}${last > first ? `-${last}` : ""}`, url)}`;
}

/**
 * @param {string} text
 * @param {string | undefined} url
 */
function link(text, url) {
  const label = text.replace(/[\\`*[\]<>&~|$]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
  const target = url?.replace(/[()<> ]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
  return target ? `[${label}](${target})` : label;
}
