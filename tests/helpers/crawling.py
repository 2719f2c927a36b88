"""Reads built pages without a browser."""

import re
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin, urlsplit


class Document(HTMLParser):
    """A page's tags, ids, links, visible text, and the text of each line of code."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.links, self.lines, self.meta = [], [], [], {}, {}
        self.text, self._line = "", None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        values = dict(attributes)
        self.tags.append((tag, values))
        self.ids += [values["id"]] if "id" in values else []
        self.links += [values[name] for name in ("href", "src") if values.get(name)]
        if tag == "meta":
            self.meta[values.get("property") or values.get("name")] = values.get("content")
        if values.get("class") == "sb-text":
            self._line = values["id"]
            self.lines[self._line] = ""

    def handle_endtag(self, tag):
        self._line = None if tag == "code" else self._line

    def handle_data(self, data):
        self.text += data
        if self._line:
            self.lines[self._line] += data


def read_page(site, folder):
    return Document((site.root / "site" / folder / "index.html").read_bytes().decode())


def _anchors(fragment):
    """The ids that a fragment needs: a range of lines needs both its ends."""
    lines = re.fullmatch(r"(L\d+)-(L\d+)", fragment)
    return set(lines.groups()) if lines else {unquote(fragment)} - {""}


def dead_links(folder, prefix="/", folders_have_indexes=True):
    """Every link within a built site that leads to no file or anchor, and every id that a page repeats."""
    pages = {
        prefix + path.relative_to(folder).as_posix(): Document(path.read_text("utf-8"))
        for path in folder.rglob("*.html")
        if path.name != "404.html"
    }
    assert pages
    dead = [(url, "repeated id") for url, page in pages.items() if len(page.ids) != len(set(page.ids))]
    for url, page in pages.items():
        for link in page.links:
            target = urlsplit(urljoin(url, link))
            if target.scheme:
                continue
            path = unquote(target.path)
            if folders_have_indexes and (folder / path.removeprefix(prefix)).is_dir():
                path = path.rstrip("/") + "/index.html"
            exists = path.startswith(prefix) and (folder / path.removeprefix(prefix)).is_file()
            if not exists or (target.fragment and not _anchors(target.fragment) <= set(pages[path].ids)):
                dead.append((url, link))
    return dead
