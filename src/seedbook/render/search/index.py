"""The index: shards of entries, the table that picks among them, and a manifest that names both.

Every part is a script, because a page opened from disk can load nothing else. Parts are named by their content,
so one manifest never leads to the parts of another build.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seedbook.annotate.model import AnnotatedSeed
from seedbook.core.project import BOOK, Project
from seedbook.core.urls import Urls
from seedbook.render.search.entries import Entry, Occurrence, excerpt_entry, page_entry, searched_text, seed_entry
from seedbook.render.search.grams import signature_of, table_slices

FORMAT = 1
"""Changes with the layout, here and in assets/js/search/index.js."""
SHARD_CHARACTERS = 32_000


class Part(NamedTuple):
    name: str
    script: bytes


@dataclass(frozen=True)
class Shard:
    part: Part
    signature: bytes


Members = list[list[Occurrence]]
"""The excerpts of one shard, each with all its occurrences."""

_last_build: dict[str, tuple[Members, Shard]] = {}
"""By the ID of each shard's first excerpt, so that a preview rewrites only the shards that an edit touched."""


def index_files(seeds: Sequence[AnnotatedSeed], project: Project) -> Iterator[tuple[str, bytes]]:
    """Each file's path, relative to book/, and its content."""
    urls = Urls(project.directory_urls, f"{BOOK}/")
    pages = [*map(page_entry, project.pages), *(seed_entry(seed, urls.seed(seed.seed.name)) for seed in seeds)]
    shards = [*_excerpt_shards(seeds), _shard(filter(None, pages))]
    slices = [_part(base64.b64encode(bits).decode()) for bits in table_slices([shard.signature for shard in shards])]
    excerpts = [annotated for seed in seeds for annotated in seed.excerpts]
    manifest = {
        "format": FORMAT,
        "shards": [shard.part.name for shard in shards],
        "slices": [part.name for part in slices],
        "kind": sorted({annotated.kind for annotated in excerpts}),
        "lang": sorted({annotated.excerpt.language for annotated in excerpts}),
    }
    for name, script in dict([*(shard.part for shard in shards), *slices]).items():
        yield f"search/parts/{name}.js", script
    yield "search/manifest.js", _part(manifest).script


def _excerpt_shards(seeds: Sequence[AnnotatedSeed]) -> list[Shard]:
    by_id: dict[str, list[Occurrence]] = {}
    for seed in seeds:
        for annotated in seed.excerpts:
            by_id.setdefault(annotated.excerpt.id, []).append(Occurrence(seed.title, annotated))
    built = {}
    for members in _grouped(by_id.values()):
        key = members[0][0].annotated.excerpt.id
        before = _last_build.get(key)
        built[key] = members, before[1] if before and before[0] == members else _shard(map(excerpt_entry, members))
    _last_build.clear()
    _last_build.update(built)
    return [shard for _, shard in built.values()]


def _grouped(excerpts: Iterable[list[Occurrence]]) -> Iterator[Members]:
    """Past half its size, an ID decides where a shard ends, so that an edit does not shift all the later ones."""
    half = SHARD_CHARACTERS // 2
    members: Members = []
    total = 0
    for occurrences in excerpts:
        excerpt = occurrences[0].annotated.excerpt
        size = sum(map(len, excerpt.lines))
        members.append(occurrences)
        total += size
        if total > half and int(excerpt.id, 16) % half < size:
            yield members
            members, total = [], 0
    if members:
        yield members


def _shard(entries: Iterable[Entry]) -> Shard:
    listed = list(entries)
    return Shard(_part(listed), signature_of("\n".join(map(searched_text, listed))))


def _part(value: object) -> Part:
    script = f"document.currentScript.payload={json.dumps(value, separators=(',', ':'))}\n".encode()
    return Part(hashlib.sha256(script).hexdigest()[:12], script)
