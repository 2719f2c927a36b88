// A ranked list of results that grows on request. Each gets its text when that has come.
import { element } from "../site.js";
import { emptyResult, fillResult, keyOf } from "./result.js";

/** @typedef {import("./scan.js").Hit} Hit */

const LEAST_MORE = 50;
/** So many results are drawn at a time, and then the page may answer the reader. */
const BATCH = 25;

export class HitList {
  #list = element("ol", { role: "list" });
  #more = element("button", { type: "button", class: "sb-button sb-search-more", hidden: "" });
  #failure = element("p", { class: "sb-search-error", role: "alert" });
  /** @type {Map<Hit, HTMLElement>} */
  #items = new Map();
  /** @type {Hit[]} */
  hits = [];

  /**
   * @param {string} heading
   * @param {number} limit how many results show at first
   * @param {import("./index.js").Index} index
   * @param {AbortSignal} signal
   * @param {() => void} onError is told if further results cannot be shown
   */
  constructor(heading, limit, index, signal, onError) {
    this.limit = limit;
    this.index = index;
    this.signal = signal;
    this.onError = onError;
    const title = element("h2", { class: "sb-search-heading" }, heading);
    this.element = element("section", { hidden: "" }, title, this.#list, this.#more);
    this.#more.onclick = () => this.#goTo(this.limit);
    // If a result's text cannot be loaded, the drawing that waits for it too says so.
    this.#list.onclick = this.#list.onauxclick = (event) => this.#openWhenFilled(event).catch(() => {});
  }

  /** @param {Hit[]} hits */
  show(hits) {
    this.hits = hits;
    return this.#fill(this.#arrange());
  }

  /** @param {string} key */
  async reveal(key) {
    const position = this.hits.findIndex((hit) => keyOf(hit, this.index) === key);
    if (position < 0) return;
    await this.#goTo(position);
    this.#list.querySelector("li:focus-within")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Holds back a click on a result that has no text yet, since only that tells where it leads.
   * @param {MouseEvent} event
   */
  async #openWhenFilled(event) {
    const link = /** @type {Element} */ (event.target).closest("[aria-busy] a");
    const [hit] = [...this.#items].find(([, item]) => item.contains(link)) ?? [];
    if (!link || !hit || event.button > 1) return;
    event.preventDefault();
    event.stopPropagation();
    await this.#fillOne(hit);
    if (!this.signal.aborted) link.dispatchEvent(new MouseEvent("click", event));
  }

  /**
   * Shows results as far as this position at least, and gives that one the focus.
   * @param {number} position
   */
  async #goTo(position) {
    while (this.limit <= position) this.limit += this.#step();
    this.#failure.remove();
    const shown = this.#arrange();
    this.#list.children[position].querySelector("a")?.focus();
    try {
      await this.#fill([...shown.slice(position), ...shown.slice(0, position).reverse()]);
    } catch {
      if (!this.signal.aborted) this.#retreat();
    }
  }

  /** Takes back the results whose text could not be loaded, and says so above the button that tries again. */
  #retreat() {
    const firstEmpty = [...this.#items.values()].findIndex((item) => item.hasAttribute("aria-busy"));
    if (firstEmpty < 0) return;
    this.limit = firstEmpty;
    this.#more.hidden = false;
    this.#more.focus({ preventScroll: true }); // or the empty result that has the focus would stay
    this.#arrange();
    this.#failure.textContent = "More results could not be loaded. Try again.";
    this.#more.before(this.#failure);
    this.#more.scrollIntoView({ block: "nearest" });
    this.onError();
  }

  /** The list at least doubles, so that the last of thousands is a few presses away. */
  #step() {
    return Math.min(Math.max(this.limit, LEAST_MORE), this.hits.length - this.limit);
  }

  /** Puts the results in their places, and gives their hits. One that the reader has chosen stays, and stays chosen. */
  #arrange() {
    const chosen = [...this.#items].find(([, item]) => item.contains(document.activeElement))?.[0].number;
    const shown = this.hits.filter((hit, position) => position < this.limit || hit.number === chosen);
    const before = this.#items;
    this.#items = new Map(shown.map((hit) => [hit, before.get(hit) ?? emptyResult(hit, this.index)]));
    for (const [hit, item] of before) if (!this.#items.has(hit)) item.remove();
    let next = this.#list.firstElementChild;
    for (const [hit, item] of this.#items) {
      if (item === next) next = item.nextElementSibling;
      else this.#list.insertBefore(item, next);
      if (hit.number === chosen) item.querySelector("a")?.focus();
    }
    this.element.hidden = !shown.length;
    this.#more.hidden = this.#step() <= 0;
    this.#more.textContent = `Show ${this.#step()} more`;
    return shown;
  }

  /** @param {Hit[]} hits */
  async #fill(hits) {
    const waiting = hits.filter((hit) => this.#items.get(hit)?.hasAttribute("aria-busy"));
    for (let start = 0; start < waiting.length && !this.signal.aborted; start += BATCH) {
      if (start) await new Promise((resolve) => setTimeout(resolve));
      await Promise.all(waiting.slice(start, start + BATCH).map((hit) => this.#fillOne(hit)));
    }
  }

  /** @param {Hit} hit */
  async #fillOne(hit) {
    if (!this.index.entries[hit.number]) await this.index.load(hit.number);
    const item = this.#items.get(hit);
    if (item?.hasAttribute("aria-busy")) fillResult(item, hit, this.index);
  }
}
