// Runs in every page of search.py, and times each engine by what it puts on the screen.

const SEEDBOOK = [".sb-search input", "[data-excerpt] .sb-hit-lines", "[data-total]"];
/** For each engine: its box, one of its results, and its count once that is final. */
const SELECTORS = {
  seedbook: SEEDBOOK,
  release: SEEDBOOK,
  pagefind: ["#pagefind input", "#pagefind li", "#pagefind [data-count]"],
  material: [".md-search__input", ".md-search-result__item", ".md-search-result__meta"],
};
/** @typedef {keyof typeof SELECTORS} Engine */

/**
 * The time at which a change to the page has made a condition true, and the page is laid out.
 * @param {(changes: MutationRecord[]) => unknown} condition
 * @returns {Promise<number>}
 */
function timeOf(condition) {
  return new Promise((resolve) => {
    new MutationObserver((changes, observer) => {
      if (!condition(changes)) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now());
    }).observe(document, { subtree: true, childList: true, attributes: true });
  });
}

/** @param {Engine} engine @param {MutationRecord[]} changes */
function hasCounted(engine, changes) {
  const count = document.querySelector(SELECTORS[engine][2]);
  return count && /^(\d|No )/.test(count.textContent.trim()) && changes.some((change) => change.target === count);
}

/**
 * From the start of navigation to the first result, or to the news that there is none; and to the final count.
 * @param {Engine} engine
 */
function timeCold(engine) {
  return Promise.all([
    timeOf((changes) => document.querySelector(SELECTORS[engine][1]) || hasCounted(engine, changes)),
    timeOf((changes) => hasCounted(engine, changes)),
  ]);
}

/** @param {Engine} engine @param {string} term */
async function timeWarm(engine, term) {
  await new Promise((resolve) => setTimeout(resolve, 100));
  const box = /** @type {HTMLInputElement} */ (document.querySelector(SELECTORS[engine][0]));
  const finished = timeOf((changes) => hasCounted(engine, changes));
  const start = performance.now();
  box.value = term;
  for (const type of ["input", "keyup"]) box.dispatchEvent(new Event(type));
  return await finished - start;
}

/**
 * The least that Pagefind can do: no interface of its own, no debounce, and as many results as seedbook shows.
 * @typedef {{ url: string, excerpt: string, meta: { title: string } }} Found
 * @param {{ search: (term: string) => Promise<{ results: { data: () => Promise<Found> }[] }> }} pagefind
 */
function mountPagefind(pagefind) {
  const root = /** @type {HTMLElement} */ (document.getElementById("pagefind"));
  const [box, count, list] = ["input", "p", "ol"].map((tag) => root.appendChild(document.createElement(tag)));
  /** @param {string} term */
  async function show(term) {
    list.replaceChildren();
    const { results } = await pagefind.search(term);
    for (const loading of results.slice(0, 20).map((result) => result.data())) {
      const { url, meta, excerpt } = await loading;
      list.insertAdjacentHTML("beforeend", `<li><a href="${url}">${meta.title}</a><p>${excerpt}</p></li>`);
    }
    count.dataset.count = count.textContent = String(results.length);
  }
  box.oninput = () => show(/** @type {HTMLInputElement} */ (box).value);
  const term = new URLSearchParams(location.search).get("term");
  if (term) show(term);
}

Object.assign(globalThis, { bench: { timeCold, timeWarm, mountPagefind } });
