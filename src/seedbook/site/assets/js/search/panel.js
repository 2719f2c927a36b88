// The status line and what stands under it: results, an error or the syntax.
import { element } from "../site.js";
import { syntaxHelp } from "./help.js";
import { hintsFor, nearestQuery } from "./hints.js";
import { LoadError } from "./index.js";
import { HitList } from "./list.js";
import { readQuery, SearchError } from "./query.js";
import { Library, search } from "./search.js";

/** @typedef {import("./query.js").Reading} Reading */

const [FIRST_EXCERPTS, FIRST_EXPLANATIONS, FIRST_PAGES] = [20, 3, 5];
const REDRAW_MS = 200;

export class Panel {
  #status = element("p", { class: "sb-search-status", role: "status" });
  #body = element("div");
  #library = new Library();
  #searches = 0;
  #running = new AbortController();
  element = element("div", { class: "sb-search-panel" }, this.#status, this.#body);

  /** @param {(query: string) => void} onChoose is given a query that the reader picked here */
  constructor(onChoose) {
    this.onChoose = onChoose;
  }

  clear() {
    this.#running.abort();
    this.#status.removeAttribute("data-total");
    this.#status.removeAttribute("data-exact");
    this.#status.classList.remove("sb-search-error");
    this.#status.textContent = "";
    this.#body.replaceChildren();
  }

  /** @param {string} typed @param {string} [opened] the key of a result to return to */
  async show(typed, opened) {
    this.clear();
    if (!typed.trim()) return this.#teach();
    const { signal } = this.#running = new AbortController();
    this.#status.textContent = "Searching…";
    this.#searches++;
    try {
      await this.#library.use((indexes) => this.#find(indexes, typed, opened, signal));
    } catch (error) {
      if (!signal.aborted) this.#fail(error, typed);
    }
  }

  #teach() {
    this.#status.textContent = "Search finds any text exactly, as grep does. For example:";
    this.#body.append(syntaxHelp(this.onChoose));
  }

  /**
   * @param {import("./index.js").Indexes} indexes
   * @param {string} typed @param {string | undefined} opened @param {AbortSignal} signal
   */
  async #find(indexes, typed, opened, signal) {
    signal.throwIfAborted();
    const { readings, error } = readQuery(typed);
    const onError = (/** @type {unknown} */ error) => signal.aborted || this.#fail(error, typed);
    const excerpts = new HitList("Excerpts", FIRST_EXCERPTS, indexes.excerpts, signal, onError);
    const explanations = new HitList("Beside the code", FIRST_EXPLANATIONS, indexes.explanations, signal, onError);
    const pages = new HitList("Other pages", FIRST_PAGES, indexes.pages, signal, onError);
    const lists = [excerpts, explanations, pages];
    this.#body.replaceChildren(...lists.map((list) => list.element));
    const unfiltered = readings.filter((reading) => reading.findsPages);
    await Promise.all(lists.map((list) => fill(list, list === excerpts ? readings : unfiltered)));
    signal.throwIfAborted();

    const [total, exact] = [excerpts.hits.length, excerpts.hits.filter((hit) => hit.isExact).length];
    if (error && lists.every((list) => !list.hits.length)) throw error;
    const hints = total ? [] : hintsFor(typed, indexes.excerpts.manifest);
    const sentences = [...summary(excerpts.hits, explanations.hits.length, pages.hits.length), ...hints];
    this.#status.textContent = sentences.join(" ");
    Object.assign(this.#status.dataset, { total, exact });
    if (opened !== undefined) await Promise.all(lists.map((list) => list.reveal(opened)));
    // The results stand, whatever becomes of this search for others.
    const isEmpty = lists.every((list) => !list.hits.length);
    const nearest = await nearestQuery(typed.trim(), total, isEmpty, indexes.excerpts, signal).catch(() => null);
    if (nearest && !signal.aborted) this.#offer(nearest);
    // Whoever has searched twice on a page is likely to go on.
    if (this.#searches > 1) setTimeout(() => indexes.excerpts.loadRest(signal));
  }

  /** @param {{ query: string, count: number }} nearest */
  #offer({ query, count }) {
    const button = element("button", { type: "button", class: "sb-search-nearest" }, query);
    button.onclick = () => this.onChoose(query);
    this.#status.append(" Try ", button, `, which finds ${counted(count, "excerpt")}.`);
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

/**
 * Searches a list's index, and shows the best hits so far now and then.
 * @param {HitList} list @param {Reading[]} readings
 */
async function fill(list, readings) {
  // A timer cannot fire while all the parts are at hand, so such a search is drawn only once.
  let timer = 0;
  const hits = await search(list.index, readings, list.signal, (ranked) => {
    timer ||= setTimeout(() => {
      timer = 0;
      list.show(ranked()).catch(() => {}); // the last drawing reports a failure
    }, list.hits.length ? REDRAW_MS : 0);
  }).finally(() => clearTimeout(timer));
  list.signal.throwIfAborted();
  await list.show(hits);
}

/**
 * The sentences that say what was found.
 * @param {import("./scan.js").Hit[]} hits among the excerpts
 * @param {number} explanations @param {number} pages
 */
function summary(hits, explanations, pages) {
  const [exact, beside] = [hits.filter((hit) => hit.isExact).length, hits.filter((hit) => hit.isBeside).length];
  const negating = hits.filter((hit) => hit.reading.excluded.length);
  const without = `without ${negating[0]?.reading.excluded.map((text) => `“${text}”`).join(" or ")}`;
  const allNegate = negating.length > 0 && negating.length === hits.length;
  const counts = [
    hits.length || !explanations ? counted(hits.length, "excerpt") + (allNegate ? ` ${without}` : "") : "",
    explanations ? counted(explanations, "explanation") : "",
    pages ? counted(pages, "other page") : "",
  ];
  return [
    `${counts.filter(Boolean).join(", ").replace(/, (?=\d+ [a-z ]+$)/, " and ")} found.`,
    exact && exact < hits.length && `The first ${exact === 1 ? "has" : `${exact} have`} this exact text in the code.`,
    negating.length && !allNegate &&
    `The last ${negating.length === 1 ? "is one" : `${negating.length} are those`} ${without}.`,
    beside && `${counted(beside, "excerpt")} ${beside === 1 ? "matches" : "match"} only in text from upstream.`,
  ].filter(Boolean);
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count || "No"} ${noun}${count === 1 ? "" : "s"}`;
}
