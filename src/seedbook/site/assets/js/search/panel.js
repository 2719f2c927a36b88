// The status line and what stands under it: results, an error or the syntax.
import { element } from "../site.js";
import { syntaxHelp } from "./help.js";
import { hintsFor, importCaveat, nearestQuery } from "./hints.js";
import { LoadError } from "./index.js";
import { HitList } from "./list.js";
import { readQuery, SearchError } from "./query.js";
import { Library, search } from "./search.js";
import { counted } from "./text.js";

/**
 * @typedef {import("./query.js").Reading} Reading
 * @typedef {import("./index.js").Indexes} Indexes
 * @typedef {object} Return where the reader left the results
 * @property {string} key that of the result that was opened
 * @property {() => void} onShown is called once that result is there again
 */

const [FIRST_EXCERPTS, FIRST_EXPLANATIONS, FIRST_PAGES] = [20, 3, 5];
const REDRAW_MS = 200;
const PROGRESS_MS = 1000;
const NOUNS = { excerpts: "excerpt", explanations: "explanation", pages: "other page" };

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

  /** @param {string} typed @param {Return} [opened] */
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

  /** @param {Indexes} indexes @param {string} typed @param {Return | undefined} opened @param {AbortSignal} signal */
  async #find(indexes, typed, opened, signal) {
    signal.throwIfAborted();
    const { readings, error } = readQuery(typed);
    const lists = this.#emptyLists(indexes, typed, signal);
    await this.#fillAll(lists, readings, signal);
    const isEmpty = lists.every((list) => !list.hits.length);
    if (error && isEmpty) throw error;
    this.#report(lists, typed, readings);
    if (opened) {
      await Promise.all(lists.map((list) => list.reveal(opened.key)));
      if (!signal.aborted) opened.onShown();
    }
    // The results stand, whatever becomes of this search for others.
    const nearest = await nearestQuery(typed.trim(), lists[0].hits.length, isEmpty, indexes, signal).catch(() => null);
    if (nearest && !signal.aborted) this.#offer(nearest);
    // Whoever has searched twice on a page is likely to go on.
    if (this.#searches > 1) setTimeout(() => indexes.excerpts.loadRest(signal));
  }

  /**
   * Puts a list for each index in the panel, and gives them: the excerpts, the explanations and the other pages.
   * @param {Indexes} indexes @param {string} typed @param {AbortSignal} signal
   */
  #emptyLists(indexes, typed, signal) {
    // A redeploy removes the parts that these results come from, so trying again would never help.
    const restartIfRedeployed = async () => {
      const isRedeployed = await this.#library.isRedeployed(indexes).catch(() => false);
      if (isRedeployed && !signal.aborted) this.show(typed);
    };
    const lists = [
      new HitList("Excerpts", FIRST_EXCERPTS, indexes.excerpts, signal, restartIfRedeployed),
      new HitList("Beside the code", FIRST_EXPLANATIONS, indexes.explanations, signal, restartIfRedeployed),
      new HitList("Other pages", FIRST_PAGES, indexes.pages, signal, restartIfRedeployed),
    ];
    this.#body.replaceChildren(...lists.map((list) => list.element));
    return lists;
  }

  /**
   * Searches for all the lists, and says how far that has come while it takes long.
   * @param {HitList[]} lists @param {Reading[]} readings @param {AbortSignal} signal
   */
  async #fillAll(lists, readings, signal) {
    const progress = { planned: 0, read: 0 };
    const timer = setInterval(() => {
      if (signal.aborted || !progress.planned) return;
      this.#status.textContent = `Searching… ${Math.floor(100 * progress.read / progress.planned)}%`;
    }, PROGRESS_MS);
    await Promise.all(lists.map((list) => fill(list, readings, progress))).finally(() => clearInterval(timer));
    signal.throwIfAborted();
  }

  /**
   * Says on the status line what was found, and what may have been meant or missed.
   * @param {HitList[]} lists @param {string} typed @param {Reading[]} readings
   */
  #report([excerpts, explanations, pages], typed, readings) {
    const { hits, index: { manifest } } = excerpts;
    this.#status.textContent = [
      ...summary(hits, explanations.hits.length, pages.hits.length),
      ...hits.length ? [] : hintsFor(typed, manifest),
      ...importCaveat(readings, manifest.unknownImports ?? 0),
    ].join(" ");
    Object.assign(this.#status.dataset, { total: hits.length, exact: hits.filter((hit) => hit.isExact).length });
  }

  /** @param {{ query: string, count: number, index: import("./index.js").Index }} nearest */
  #offer({ query, count, index }) {
    const button = element("button", { type: "button", class: "sb-search-nearest" }, query);
    button.onclick = () => this.onChoose(query);
    this.#status.append(" Try ", button, `, which finds ${counted(count, NOUNS[index.name])}.`);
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
 * @param {HitList} list @param {Reading[]} readings @param {import("./scan.js").Progress} progress
 */
async function fill(list, readings, progress) {
  // A timer cannot fire while all the parts are at hand, so such a search is drawn only once.
  let timer = 0;
  /** @param {() => import("./scan.js").Hit[]} ranked */
  const onMore = (ranked) => {
    timer ||= setTimeout(() => {
      timer = 0;
      list.show(ranked()).catch(() => {}); // the last drawing reports a failure
    }, list.hits.length ? REDRAW_MS : 0);
  };
  const hits = await search(list.index, readings, list.signal, { onMore, progress }).finally(() => clearTimeout(timer));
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
