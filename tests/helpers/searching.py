"""Drives the search box."""

from unittest.mock import patch
from urllib.parse import quote

from seedbook.site.build.folder import write_file
from seedbook.site.render.search import index

BOX = ".sb-search input"
FINISHED = "[data-total], .sb-search-error"

ASK_ALL = """async ([queries, box, finished]) => {
  const answers = [];
  for (const query of queries) {
    if (query !== null) {
      document.querySelector(box).value = query;
      document.querySelector(box).dispatchEvent(new Event("input"));
    }
    while (!document.querySelector(finished)) await new Promise((resolve) => setTimeout(resolve));
    for (let more; more = document.querySelector(".sb-search-more:not([hidden])");) more.click();
    while (document.querySelector(".sb-hit[aria-busy]")) await new Promise((resolve) => setTimeout(resolve));
    const status = document.querySelector(finished);
    const ids = [...document.querySelectorAll("[data-excerpt]")].map((result) => result.dataset.excerpt);
    answers.push(status.dataset.total === String(ids.length) ? ids : status.textContent);
  }
  return answers;
}"""

ASK_EXACT = """async ([queries, box, finished]) => {
  const answers = [];
  for (const query of queries) {
    await (ASK_ALL)([[query], box, finished]);
    const count = document.querySelector(finished).dataset.exact;
    const exact = [...document.querySelectorAll("[data-excerpt]")].slice(0, count);
    answers.push(exact.map((result) => [result.dataset.excerpt, Number(result.querySelector("a").hash.slice(2))]));
  }
  return answers;
}""".replace("ASK_ALL", ASK_ALL)


def ask(page, queries):
    """For each query, every ID in order; or the status line, if that does not count them. None asks nothing new."""
    return page.evaluate(ASK_ALL, [list(queries), BOX, FINISHED])


def ask_exact(page, queries):
    """For each query, the results that `data-exact` counts: each one's ID, and the line that it opens at."""
    return page.evaluate(ASK_EXACT, [list(queries), BOX, FINISHED])


def without_reading_ahead(page):
    """Keeps a page from loading the whole text, so that the table answers each search as it would a page's first."""
    page.add_init_script(
        """const later = setTimeout;
        globalThis.setTimeout = (task, ...rest) => String(task).includes("loadRest") ? 0 : later(task, ...rest);"""
    )


def write_index_with_table(book, folder):
    """Writes into a built book's folder the index that a large book would get, with many small shards."""
    with patch.multiple(index, MOST_CHARACTERS_WITHOUT_TABLE=0, _SHARD_CHARACTERS=12_000):
        for name, content in index.plan_index(book).items():
            write_file(f"{folder}/{name}", content())


def open_search(page, url, query=""):
    page.goto(f"{url}book/search/index.html?q={quote(query)}")
    if query:
        page.wait_for_selector(FINISHED)


def fenced(*excerpts):
    """A Markdown seed, whose cuts are certain."""
    return "\n".join(f"```go\n{excerpt}\n```\n" for excerpt in excerpts)
