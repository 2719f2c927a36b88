"""The two indexes, of the excerpts and of the other pages. assets/js/search/index.js reads them.

Each has shards of whole entries, a table of their words, and a manifest. Every part is a script, because a page opened
from disk can load nothing else. Parts are named by content, so a manifest never leads to the parts of another build.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from seedbook.book.book import Book
from seedbook.render.search.entries import Entry, excerpt_entries, page_entries, searched_texts
from seedbook.render.search.table import drawers_of

FORMAT = 2
"""Changes with the layout, here and in assets/js/search/index.js."""
EXCERPT_INDEX, PAGE_INDEX = "search/", "search/pages/"

_SHARD_CHARACTERS = 24_000

Files = dict[str, Callable[[], bytes]]


def plan_index(book: Book) -> Files:
    """Each path under book/ of both indexes, and how to make its content."""
    return _index(EXCERPT_INDEX, list(excerpt_entries(book))) | plan_page_index(book)


def plan_page_index(book: Book) -> Files:
    """The part of `plan_index` that depends on the site's own pages."""
    return _index(PAGE_INDEX, list(page_entries(book)))


def _index(folder: str, entries: Sequence[Entry]) -> Files:
    groups = list(_grouped(entries))
    shards = [_script(group) for group in groups]
    names = [_digest(shard) for shard in shards]
    drawers = drawers_of(map(searched_texts, entries))
    # The table follows from the shards, so their names can name it before it is made.
    table = _digest(_script([FORMAT, names]))
    manifest = {
        "format": FORMAT,
        "shards": [[name, len(group)] for name, group in zip(names, groups, strict=True)],
        "table": table,
        "drawers": [sum(map(len, rows)) // 1000 for rows in drawers],
        "values": {name: _values(entries, name) for name in ("kind", "lang", "upstream")},
    }
    parts: Files = {name: partial(bytes, shard) for name, shard in zip(names, shards, strict=True)}
    parts |= {f"{table}-{number}": partial(_drawer, rows) for number, rows in enumerate(drawers)}
    parts[f"{table}-keys"] = partial(_script, [entry["key"] for entry in entries])
    files = {f"{folder}parts/{name}.js": content for name, content in parts.items()}
    return files | {f"{folder}manifest.js": partial(_script, manifest)}


def _grouped(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Past half its size, a key decides where a shard ends, so that an edit leaves the later ones in readers' caches."""
    half = _SHARD_CHARACTERS // 2
    group: list[Entry] = []
    total = 0
    for entry in entries:
        size = len(entry.get("code", "")) + len(entry["prose"])
        group.append(entry)
        total += size
        if total > half and int(_digest(entry["key"].encode()), 16) % half < size:
            yield group
            group, total = [], 0
    if group:
        yield group


def _values(entries: Iterable[Entry], name: str) -> list[str]:
    return sorted({value.strip("<>") for entry in entries for value in str(entry.get(name, "")).splitlines()})


def _drawer(rows: Iterable[str]) -> bytes:
    return f"document.currentScript.payload=[{','.join(rows)}]\n".encode()


def _script(value: object) -> bytes:
    return f"document.currentScript.payload={json.dumps(value, separators=(',', ':'))}\n".encode()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
