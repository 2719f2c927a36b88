// The box in the header. Its panel drops down from it, except on book/search/, where it is the page.
import { element } from "../site.js";
import { searchUrl } from "../urls.js";
import { recall, remember } from "./memory.js";
import { Panel } from "./panel.js";

const STOPS = "section:not([hidden]) .sb-hit-head, :not([hidden]) > button:not([hidden])";
const TEXT_FIELDS = "input:not([type=checkbox], [type=radio]), textarea, select";
/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
/** Where search.css lets the results take the screen. */
const PHONE = "(max-width: 44.99em)";

export class SearchBox {
  #input = element("input", {
    type: "search",
    name: "q",
    placeholder: "Search",
    "aria-label": "Search",
    "aria-keyshortcuts": "/ Control+K Meta+K",
    autocomplete: "off",
    autocapitalize: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  #closer = element("button", { type: "button", class: "sb-search-close" }, "Close");
  #dropdown = element("div", { class: "sb-search-dropdown" });
  #form = element("form", {}, this.#input, this.#closer);
  #panel = new Panel((query) => {
    this.#input.value = query;
    this.#input.focus();
    this.#search();
  });
  #onSearchPage = false;
  #urlTimer = 0;
  /** @type {HTMLElement | null} what had the focus before the box */
  #cameFrom = null;
  element = element("div", { class: "sb-search", role: "search" }, this.#form, this.#dropdown);

  constructor() {
    this.#input.oninput = () => this.#search();
    this.#input.onfocus = this.#input.onclick = () => this.#isShowing() || this.#search();
    this.#closer.onclick = () => this.#leave();
    this.element.addEventListener("focusin", ({ relatedTarget: from }) => {
      if (from instanceof HTMLElement && !this.#owns(from)) this.#cameFrom = from;
    });
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#updateUrl();
      if (this.#onSearchPage) this.#move(1);
      else location.assign(withQuery(searchUrl(), this.#input.value));
    };
    this.#panel.element.onclick = (event) => {
      this.#updateUrl();
      const link = /** @type {Element} */ (event.target).closest("a");
      const key = link?.closest("li")?.dataset.key;
      if (key) remember({ opened: { query: this.#input.value, key, scrolled: this.#scroller().scrollTop } });
      // When a result is a line of this very page, the dropdown would hide it. The URL stays, for Back.
      if (link?.pathname === location.pathname) setTimeout(() => this.#setOpen(false));
    };
    addEventListener("keydown", (event) => this.#onKey(event), { capture: true });
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, (event) => this.#owns(event.target) || this.#close());
    }
    addEventListener("popstate", () => {
      const isLeftOpen = this.#isShowing() && matchMedia(PHONE).matches;
      if (isLeftOpen || recall().isOwnEntry || queryInUrl() !== this.#shownQuery()) this.followUrl();
    });
  }

  /** Shows what the URL asks for. */
  followUrl() {
    const page = document.getElementById("sb-search-page");
    this.#onSearchPage = Boolean(page);
    this.element.classList.toggle("sb-search-wide", this.#onSearchPage);
    (page ?? this.#dropdown).append(this.#panel.element);
    this.#input.value = queryInUrl();
    this.#setOpen(Boolean(this.#input.value || recall().isOwnEntry));
    if (!this.#isShowing()) return this.#clear();
    this.#panel.show(this.#input.value, this.#wayBack());
    if (!this.#input.value) this.#input.focus({ preventScroll: true });
  }

  /** Where the reader left these results, if Back has led to them again. */
  #wayBack() {
    const { opened } = recall();
    if (opened?.query !== this.#input.value) return undefined;
    return { key: opened.key, onShown: () => this.#scroller().scrollTo({ top: opened.scrolled, behavior: "instant" }) };
  }

  /** The element that scrolls the results. */
  #scroller() {
    return this.#onSearchPage ? document.documentElement : this.#dropdown;
  }

  #search() {
    if (!this.#isShowing() && matchMedia(PHONE).matches && !recall().isOwnEntry) {
      history.pushState(history.state, "");
      remember({ isOwnEntry: true });
    }
    this.#setOpen(true);
    this.#scroller().scrollTo(0, 0);
    this.#panel.show(this.#input.value);
    // Changing the URL wakes the browser's own process, which would compete with the search.
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => this.#updateUrl());
  }

  #updateUrl() {
    clearTimeout(this.#urlTimer);
    const query = this.#shownQuery();
    if (query !== queryInUrl()) history.replaceState(history.state, "", withQuery(new URL(location.href), query));
  }

  #close() {
    if (!this.#isShowing() || this.#onSearchPage) return;
    this.#setOpen(false);
    this.#clear();
    this.#updateUrl();
  }

  /** Closes the results at the reader's word, and gives the focus back. */
  #leave() {
    const [cameFrom, { isOwnEntry }] = [this.#cameFrom, recall()];
    this.#input.blur();
    this.#close();
    if (isOwnEntry) history.back();
    cameFrom?.focus({ preventScroll: true });
  }

  #clear() {
    this.#panel.clear();
    this.#cameFrom = null;
    if (this.#owns(document.activeElement)) /** @type {HTMLElement} */ (document.activeElement).blur();
  }

  /** @param {boolean} open */
  #setOpen(open) {
    this.element.classList.toggle("sb-search-open", open && !this.#onSearchPage);
  }

  #shownQuery() {
    return this.#isShowing() ? this.#input.value : "";
  }

  #isShowing() {
    return this.#onSearchPage || this.element.classList.contains("sb-search-open");
  }

  /** @param {EventTarget | null} target */
  #owns(target) {
    return target instanceof Node && (this.element.contains(target) || this.#panel.element.contains(target));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const isCommand = event.ctrlKey || event.metaKey;
    if (!this.element.isConnected || event.altKey || event.isComposing || (isCommand && event.key !== "k")) return;
    const [target] = event.composedPath();
    const isTyping = target instanceof HTMLElement && (target.isContentEditable || target.matches(TEXT_FIELDS));
    if (isCommand || (event.key === "/" && !isTyping)) {
      this.#input.focus();
      this.#input.select();
    } else if (event.key === "Escape" && this.#isShowing()) {
      this.#leave();
    } else if (event.key in STEPS && this.#isShowing() && (this.#owns(target) || target === document.body)) {
      this.#move(STEPS[event.key]);
    } else {
      // Typing on a result goes on with the query.
      if (this.#owns(target) && /^(\S|Backspace)$/u.test(event.key)) this.#input.focus();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {number} step */
  #move(step) {
    const stops = [this.#input, ...this.#panel.element.querySelectorAll(STOPS)];
    const current = stops.findIndex((stop) => stop === document.activeElement);
    const next = stops[Math.max(current, 0) + step];
    if (!(next instanceof HTMLElement)) return;
    next.focus({ preventScroll: true });
    if (next !== this.#input) (next.closest("li") ?? next).scrollIntoView({ block: "nearest" });
  }
}

function queryInUrl() {
  return new URLSearchParams(location.search).get("q") ?? "";
}

/** @param {URL} url @param {string} query */
function withQuery(url, query) {
  if (query) url.searchParams.set("q", query);
  else url.searchParams.delete("q");
  return url;
}
