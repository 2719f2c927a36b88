"""Drives the search box."""

from urllib.parse import quote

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
    const status = document.querySelector(finished);
    const ids = [...document.querySelectorAll("[data-excerpt]")].map((result) => result.dataset.excerpt);
    answers.push(status.dataset.total === String(ids.length) ? ids : status.textContent);
  }
  return answers;
}"""


def ask(page, queries):
    """For each query, every ID in order; or the status line, if that does not count them. None asks nothing new."""
    return page.evaluate(ASK_ALL, [list(queries), BOX, FINISHED])


def open_search(page, url, query=""):
    page.goto(f"{url}book/search/index.html?q={quote(query)}")
    if query:
        page.wait_for_selector(FINISHED)


def fenced(*excerpts):
    """A Markdown seed, whose cuts are certain."""
    return "\n".join(f"```go\n{excerpt}\n```\n" for excerpt in excerpts)
