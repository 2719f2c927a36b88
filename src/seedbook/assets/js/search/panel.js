// The status line and what stands under it: results, an error or the syntax.
import { element } from "../site.js";
import { syntaxHelp } from "./help.js";
import { hintsFor } from "./hints.js";
import { LoadError } from "./index.js";
import { HitList } from "./list.js";
import { parseQuery, SearchError } from "./query.js";
import { search } from "./search.js";

/** @typedef {import("./search.js").Hit} Hit */

const [FIRST_EXCERPTS, FIRST_PAGES] = [20, 5];
const REDRAW_MS = 200;

export class Panel {
  #status = element("p", { class: "sb-search-status", role: "status" });
  #body = element("div");
  #running = new AbortController();
  element = element("div", { class: "sb-search-panel" }, this.#status, this.#body);

  /** @param {(query: string) => void} onChoose is given a query that the reader picked here */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  clear() {
    this.#running.abort();
    this.#status.removeAttribute("data-total");
    this.#status.classList.remove("sb-search-error");
    this.#status.textContent = "";
    this.#body.replaceChildren();
  }

  /** @param {string} typed @param {string} [opened] the ID of a result to return to */
  async show(typed, opened) {
    this.clear();
    const { signal } = this.#running = new AbortController();
    try {
      const query = parseQuery(typed);
      if (!query) return this.#teach();
      const excerpts = await this.#find(typed, query, signal);
      if (opened) excerpts.reveal(opened);
    } catch (error) {
      if (!signal.aborted) this.#fail(error, typed);
    }
  }

  #teach() {
    this.#status.textContent = "Search finds any text exactly, as grep does. For example:";
    this.#body.append(syntaxHelp(this.onChoose));
  }

  /** @param {string} typed @param {import("./query.js").Query} query @param {AbortSignal} signal */
  async #find(typed, query, signal) {
    const excerpts = new HitList("Excerpts", FIRST_EXCERPTS, query);
    const pages = new HitList("Other pages", FIRST_PAGES, query);
    this.#status.textContent = "Searching…";
    this.#body.append(excerpts.element, pages.element);
    /** @param {Hit[]} hits */
    const draw = (hits) => {
      excerpts.show(hits.filter((hit) => hit.entry.id));
      pages.show(hits.filter((hit) => !hit.entry.id));
    };

    // A timer cannot fire while all the parts are at hand, so such a search is drawn only once.
    let [timer, latest] = [0, /** @type {Hit[]} */ ([])];
    const drawSoon = (/** @type {Hit[]} */ hits) => {
      latest = hits;
      if (timer || hits.length === excerpts.hits.length + pages.hits.length) return;
      timer = setTimeout(() => {
        timer = 0;
        draw(latest);
      }, excerpts.hits.length ? REDRAW_MS : 0);
    };
    const { hits, manifest } = await search(query, signal, drawSoon).finally(() => clearTimeout(timer));
    signal.throwIfAborted();
    draw(hits);
    const hints = excerpts.hits.length ? [] : hintsFor(typed, query, manifest);
    this.#status.textContent = [summary(excerpts.hits.length, pages.hits.length), ...hints].join(" ");
    this.#status.dataset.total = String(excerpts.hits.length);
    return excerpts;
  }

  /** @param {unknown} error @param {string} typed */
  #fail(error, typed) {
    this.clear();
    this.#status.classList.add("sb-search-error");
    this.#status.textContent = error instanceof SearchError ? error.message : `The search failed: ${error}`;
    if (!(error instanceof LoadError)) return;
    const retry = element("button", { type: "button", class: "sb-button sb-search-more" }, "Try again");
    retry.onclick = () => this.onChoose(typed);
    this.#body.append(retry);
  }
}

/** @param {number} excerpts @param {number} pages */
function summary(excerpts, pages) {
  /** @param {number} count @param {string} noun */
  const counted = (count, noun) => `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
  return `${counted(excerpts, "excerpt")}${pages ? ` and ${counted(pages, "other page")}` : ""} found.`;
}
