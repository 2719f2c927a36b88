"""The two indexes, of the excerpts and of the other pages. assets/js/search/index.js reads them.

Each has shards of whole entries, a table, and a manifest. Every part is a script, because a page opened
from disk can load nothing else. A part's name changes with its content, so no manifest leads to another build's.
"""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from seedbook.book.book import Book
from seedbook.render.search.entries import Entry, excerpt_entries, page_entries, searched_texts
from seedbook.render.search.table import is_worth_filing, table_of

FORMAT = 2
"""Changes with the layout, here and in assets/js/search/index.js."""

_EXCERPTS, _PAGES = "search/", "search/pages/"
_SHARD_CHARACTERS = 24_000

Files = dict[str, Callable[[], bytes]]


def plan_index(book: Book) -> Files:
    """Each path under book/ of both indexes, and how to make its content."""
    return _index(_EXCERPTS, list(excerpt_entries(book))) | _index(_PAGES, list(page_entries(book)))


def is_index(name: str) -> bool:
    """Whether a path under book/ belongs to an index."""
    return name.startswith(_EXCERPTS) and name.endswith(".js")


def _index(folder: str, entries: Sequence[Entry]) -> Files:
    groups = list(_grouped(entries))
    shards = [_script(group) for group in groups]
    names = [_digest(shard) for shard in shards]
    filed = [texts if is_worth_filing(texts) else {} for texts in map(searched_texts, entries)]
    table = table_of(filed)
    # The table follows from the shards and from how many drawers it has, which is quicker to digest than its rows.
    version = _digest(_script([FORMAT, names, [len(drawers) for drawers in table.values()]]))
    manifest = {
        "format": FORMAT,
        "shards": [[name, len(group)] for name, group in zip(names, groups, strict=True)],
        "version": version,
        "drawers": {sort: [sum(map(len, rows)) // 1000 for rows in drawers] for sort, drawers in table.items()},
        "unfiled": [number for number, texts in enumerate(filed) if not texts],
        "values": {name: _values(entries, name) for name in ("kind", "lang", "upstream")},
    }
    parts: Files = {name: partial(bytes, shard) for name, shard in zip(names, shards, strict=True)}
    for sort, drawers in table.items():
        parts |= {f"{version}-{sort}-{number}": partial(_drawer, rows) for number, rows in enumerate(drawers)}
    parts[f"{version}-keys"] = partial(_script, [entry["key"] for entry in entries])
    files = {f"{folder}parts/{name}.js": content for name, content in parts.items()}
    return files | {f"{folder}manifest.js": partial(_script, manifest)}


def _grouped(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Past half its size, a key decides where a shard ends, so that an edit does not shift all the later ones."""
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
