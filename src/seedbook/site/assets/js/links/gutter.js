// Selecting by the line numbers, with a mouse, a finger or the keyboard.
import { excerptAround, numberOf, shownLines } from "./excerpt.js";
import { clearSelection, putTabStop, select, selectedIn } from "./selection.js";

let touching = false;

/** @param {PointerEvent} event */
export function onPointerDown(event) {
  touching = event.pointerType === "touch";
}

/** @param {MouseEvent} event */
export function onMouseDown(event) {
  if (event.shiftKey && numberAt(event)) event.preventDefault(); // or the browser would select text as well
}

/** @param {MouseEvent} event */
export function onClick(event) {
  const at = numberAt(event);
  if (!at) return;
  event.preventDefault();
  event.stopPropagation(); // Material's instant navigation would follow the link regardless
  const earlier = selectedIn(at.excerpt);
  // A finger has no Shift key, so its second tap ends the range.
  const extend = event.shiftKey || (touching && !!earlier?.byReader && earlier.lines[0] === earlier.lines[1]);
  const { top } = at.number.getBoundingClientRect();
  select(at.excerpt, at.line, extend);
  scrollBy(0, at.number.getBoundingClientRect().top - top); // a notice above may have gone
  focusLine(at.excerpt, at.line);
}

/** @param {KeyboardEvent} event */
export function onKeyDown(event) {
  if (event.key === "Escape" && (excerptAround(event.target) || event.target === document.body)) clearSelection();
  const at = numberAt(event);
  if (!at) return;
  const { excerpt, line } = at;
  const [first, last] = shownLines(excerpt);
  const step = { ArrowUp: -1, ArrowDown: 1, Home: -last, End: last, Enter: 0, " ": 0 }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  const lines = selectedIn(excerpt)?.lines;
  const isSelected = lines && lines[0] <= line && line <= lines[1];
  if (event.key === "Enter" && isSelected && !event.shiftKey) {
    return /** @type {HTMLElement} */ (excerpt.querySelector(".sb-selection button")).focus();
  }
  const target = Math.min(Math.max(line + step, first), last);
  if (step && event.shiftKey && !isSelected) select(excerpt, line, false);
  if (!step || event.shiftKey) select(excerpt, target, event.shiftKey);
  focusLine(excerpt, target);
}

/**
 * @param {HTMLElement} excerpt
 * @param {number} line
 */
function focusLine(excerpt, line) {
  putTabStop(excerpt, line);
  numberOf(excerpt, line).focus();
}

/**
 * The line number that an event is for. With Ctrl, Alt or Cmd it stays an ordinary link.
 * @param {MouseEvent | KeyboardEvent} event
 */
function numberAt({ target, ctrlKey, altKey, metaKey }) {
  const excerpt = excerptAround(target);
  if (!excerpt || ctrlKey || altKey || metaKey) return null;
  const number = /** @type {Element} */ (target).closest(".sb-number[data-line]");
  return number && { excerpt, number, line: Number(number.getAttribute("data-line")) };
}
