"""The search indexes: of the excerpts, the explanations and the other pages. assets/js/search/index.js reads them.

An index has shards of whole entries. A search reads all those of a small index, so an edit there changes only its own
shard and the manifest. A large index also has a table, which is made anew after any edit.

Every part is a script, because a page opened from disk can load nothing else. A part's name changes with its content,
so the manifest never leads to another build's.
"""

import base64
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from seedbook.site.book.book import Book
from seedbook.site.render.search.entries import Entry, excerpt_entries, explanation_entries, page_entries
from seedbook.site.render.search.table import Bucket, is_indexable, table_of

FORMAT = 3
"""Changes with the layout, here and in assets/js/search/index.js."""
MOST_CHARACTERS_WITHOUT_TABLE = 2_500_000
"""The most text that a search reads whole. It loads in about half a second at 10 Mbit/s."""

_FOLDER = "search/"
_SHARD_CHARACTERS = 32_000

Files = dict[str, Callable[[], bytes]]


def plan_index(book: Book) -> Files:
    """Each path under book/ of the indexes, and how to make its content."""
    entries = {
        "excerpts": excerpt_entries(book),
        "explanations": explanation_entries(book),
        "pages": page_entries(book),
    }
    manifests: dict[str, dict[str, object]] = {}
    files: Files = {}
    for name, of_index in entries.items():
        manifests[name], parts = _index(list(of_index), with_lines=name != "pages")
        files |= {f"{_FOLDER}parts/{part}.js": content for part, content in parts.items()}
    manifests["excerpts"]["unknownImports"] = book.names.with_unknown_imports
    return files | {f"{_FOLDER}manifest.js": partial(_script, _json({"format": FORMAT, **manifests}))}


def is_index(name: str) -> bool:
    """Whether a path under book/ belongs to an index."""
    return name.startswith(_FOLDER) and name.endswith(".js")


def _index(entries: Sequence[Entry], *, with_lines: bool) -> tuple[dict[str, object], Files]:
    """What the manifest says of one index, and its parts by name."""
    is_large = sum(map(_size, entries)) > MOST_CHARACTERS_WITHOUT_TABLE
    groups = list(_grouped(entries))
    shards = list(map(_json, groups))
    names = [_digest(f"{is_large}{shard}") for shard in shards]
    script = _deflated_script if is_large else _script
    parts: Files = {name: partial(script, shard) for name, shard in zip(names, shards, strict=True)}
    manifest: dict[str, object] = {
        "shards": [[name, len(group)] for name, group in zip(names, groups, strict=True)],
        "values": {field: _values(entries, field) for field in ("kind", "lang", "upstream")},
    }
    if is_large:
        indexed = [each["texts"] if is_indexable(each["texts"], with_lines=with_lines) else {} for each in entries]
        table = table_of(indexed, with_lines=with_lines)
        sizes = {sort: list(map(_kilobytes, buckets)) for sort, buckets in table.items()}
        # The table follows from the shards, whose names are quicker to digest than its rows.
        version = _digest(_json([FORMAT, names, sizes]))
        unindexed = [number for number, texts in enumerate(indexed) if not texts]
        manifest["table"] = {"version": version, "buckets": sizes, "unindexed": unindexed}
        for sort, buckets in table.items():
            parts |= {f"{version}-{sort}-{number}": partial(_bucket, each) for number, each in enumerate(buckets)}
    return manifest, parts


def _grouped(entries: Iterable[Entry]) -> Iterator[list[Entry]]:
    """The entries of each shard. Past half its size a key decides where one ends, so an edit shifts few others."""
    half = _SHARD_CHARACTERS // 2
    group: list[Entry] = []
    total = 0
    for entry in entries:
        group.append(entry)
        total += (size := _size(entry))
        if total > half and int(_digest(entry["key"]), 16) % half < size:
            yield group
            group, total = [], 0
    if group:
        yield group


def _size(entry: Entry) -> int:
    """How many characters of text an entry has."""
    return sum(map(len, entry["texts"].values()))


def _values(entries: Iterable[Entry], field: str) -> list[str]:
    """The distinct values that entries have in a field, in order."""
    return sorted({value.strip("<>") for entry in entries for value in entry["texts"].get(field, "").splitlines()})


def _kilobytes(bucket: Bucket) -> int:
    return sum(len(column) for columns in bucket.values() for column in columns) // 1000


def _bucket(bucket: Bucket) -> bytes:
    """The script file that delivers one bucket of the table, compressed."""
    return _deflated_script(_json(bucket))


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def _script(payload: str) -> bytes:
    """A script file that hands a value to whoever loaded it."""
    return f"document.currentScript.payload={payload}\n".encode()


def _deflated_script(payload: str) -> bytes:
    """A script whose payload is a string: this JSON, deflated, in base64."""
    return _script(f'"{base64.b64encode(zlib.compress(payload.encode())).decode()}"')


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
