// A ranked list of results that grows on request.
import { element } from "../site.js";
import { resultItem } from "./result.js";

/** @typedef {import("./search.js").Hit} Hit */

const LEAST_MORE = 50;

export class HitList {
  #list = element("ol", { class: "sb-hits", role: "list" });
  #more = element("button", { type: "button", class: "sb-button sb-search-more" });
  /** @type {Map<Hit, HTMLElement>} */
  #items = new Map();

  /**
   * @param {string} heading
   * @param {number} limit how many results show at first
   * @param {import("./query.js").Query} query
   */
  constructor(heading, limit, query) {
    this.limit = limit;
    this.query = query;
    /** @type {Hit[]} */
    this.hits = [];
    const title = element("h2", { class: "sb-search-heading" }, heading);
    this.element = element("section", { hidden: "" }, title, this.#list, this.#more);
    this.#more.onclick = () => this.#goTo(this.limit);
  }

  /** @param {Hit[]} hits in the book's order, which settles ties */
  show(hits) {
    this.hits = hits.sort((a, b) => b.score - a.score);
    this.#render();
  }

  /** @param {string} id */
  reveal(id) {
    const position = this.hits.findIndex((hit) => hit.entry.id === id);
    if (position >= 0) this.#goTo(position);
  }

  /** @param {number} position */
  #goTo(position) {
    while (this.limit <= position) this.limit += this.#step();
    this.#render();
    this.#list.children[position].querySelector("a")?.focus();
  }

  /** The list at least doubles, so that the last of thousands is a few presses away. */
  #step() {
    return Math.min(Math.max(this.limit, LEAST_MORE), this.hits.length - this.limit);
  }

  #render() {
    const items = this.hits.slice(0, this.limit).map((hit) => {
      const item = this.#items.get(hit) ?? resultItem(hit, this.query);
      this.#items.set(hit, item);
      return item;
    });
    // Results that stay are not moved, and so keep the focus while better ones arrive.
    const wanted = new Set(/** @type {Element[]} */ (items));
    for (const item of [...this.#list.children]) if (!wanted.has(item)) item.remove();
    let next = this.#list.firstElementChild;
    for (const item of items) {
      if (item === next) next = item.nextElementSibling;
      else this.#list.insertBefore(item, next);
    }
    this.element.hidden = !items.length;
    this.#more.hidden = this.#step() <= 0;
    this.#more.textContent = `Show ${this.#step()} more`;
  }
}
