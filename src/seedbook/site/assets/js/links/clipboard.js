// Puts exact text on the clipboard.
import { excerptAround, linesOf } from "./excerpt.js";

/** @typedef {{ "text/plain": string, "text/html"?: string }} Content */

/** @type {Content | null} */
let pending = null;

/**
 * @param {Content} content
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copy(content) {
  try {
    const blobs = Object.entries(content).map(([type, text]) => [type, new Blob([text], { type })]);
    await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
    return true;
  } catch {
    // A plain-HTTP host has no navigator.clipboard. The old command raises a copy event, which `onCopy` fills.
    pending = content;
    document.execCommand("copy");
    const copied = pending === null;
    pending = null;
    return copied;
  }
}

/**
 * Left alone, a browser would copy the notes between selected lines, and drop blank lines and hidden indentation.
 * @param {ClipboardEvent} event
 */
export function onCopy(event) {
  const content = pending ?? selectedCode();
  if (!content || !event.clipboardData) return;
  for (const [type, text] of Object.entries(content)) event.clipboardData.setData(type, text);
  event.preventDefault();
  pending = null;
}

function selectedCode() {
  const selection = getSelection();
  if (!selection || selection.isCollapsed) return null;
  // Firefox breaks a selection into several ranges wherever something cannot be selected.
  const range = selection.getRangeAt(0).cloneRange();
  const { endContainer, endOffset } = selection.getRangeAt(selection.rangeCount - 1);
  range.setEnd(endContainer, endOffset);
  const excerpt = excerptAround(range.commonAncestorContainer);
  const lines = excerpt ? linesOf(excerpt).filter((line) => range.intersectsNode(line)) : [];
  const text = lines.map((line) => partOf(line, range)).join("\n");
  return text ? { "text/plain": text } : null;
}

/**
 * @param {HTMLElement} line
 * @param {Range} range
 */
function partOf(line, range) {
  const part = new Range();
  part.selectNodeContents(line);
  if (line.contains(range.startContainer)) {
    const before = part.cloneRange();
    before.setEnd(range.startContainer, range.startOffset);
    // Indentation that is shown as a margin cannot be dragged over, so it comes with a line that is selected to its end.
    const toTheEnd = !line.contains(range.endContainer) || `${before}${range}` === line.textContent;
    if (!toTheEnd || before.getBoundingClientRect().width >= 1) part.setStart(range.startContainer, range.startOffset);
  }
  if (line.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return part.toString();
}
