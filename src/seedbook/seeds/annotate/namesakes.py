"""Tells apart the excerpts of one seed that have the same derived title."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import line_span
from seedbook.base.core.tokens import NAMES
from seedbook.base.golang.packages import shown_name
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.seeds.annotate.prose_titles import clipped

_WORD = re.compile(r"[^\W\d]\w{1,40}")


def with_distinct_titles(excerpts: Sequence[AnnotatedExcerpt]) -> tuple[AnnotatedExcerpt, ...]:
    """The excerpts of a seed, with a suffix in brackets after each derived title that another has too."""
    by_title = defaultdict(list)
    for place, each in enumerate(excerpts):
        if not each.excerpt.title:
            by_title[each.title].append(place)
    marked = list(excerpts)
    for places in (places for places in by_title.values() if len(places) > 1):
        candidates = [list(dict.fromkeys(_suffixes(excerpts[place]))) for place in places]
        counts = Counter(chain.from_iterable(candidates))
        for place, suffixes in zip(places, candidates, strict=True):
            # Even the line of the seed can be shared, as in JSON.
            suffix = next((suffix for suffix in suffixes if counts[suffix] == 1), f"excerpt {place + 1}")
            marked[place] = replace(excerpts[place], title=f"{excerpts[place].title} ({suffix})")
    return tuple(marked)


def _suffixes(each: AnnotatedExcerpt) -> Iterator[str]:
    """What could tell an excerpt from others of the same title, best first."""
    if each.excerpt.origin:
        yield from _places(each, each.excerpt.origin)
    yield from _names(each)
    yield f"line {each.excerpt.seed_lines[0] + each.main_line - 1} of the seed"


def _places(each: AnnotatedExcerpt, origin: Origin) -> Iterator[str]:
    """Ever longer ends of the origin's path, without the line's number and with it; then its commit and lines."""
    path, number = PurePosixPath(origin.path), each.number_of(each.main_line)
    if number is None and origin.lines:
        number = origin.lines[0]
    if number and each.title.endswith(f" {path.name}"):
        yield f"line {number}"
    for length in range(1, len(path.parts) + 1):
        end = "/".join(path.parts[-length:])
        if not (number and each.uses):
            yield end
        if number:
            yield f"{end}:{number}"
    if origin.commit:
        yield origin.commit[:10]
    if origin.lines:
        yield line_span(origin.lines)


def _names(each: AnnotatedExcerpt) -> Iterator[str]:
    """The excerpt's package, the names in its code from its main line on, the words above it, and its imports."""
    outline, lines = each.outline, list(enumerate(each.tokens, 1))
    if outline.package and outline.package not in each.title:
        yield f"package {outline.package}"
    imported = outline.import_lines
    for number, tokens in lines[each.main_line - 1 :] + lines[: each.main_line - 1]:
        if number not in imported:
            yield from (clipped(text) for kind, text in tokens if kind in NAMES and len(text) > 1)
    if outline.declarations and outline.declarations[0].line > 1:
        yield from reversed(_WORD.findall(each.excerpt.lines[outline.declarations[0].line - 2]))
    yield from map(shown_name, outline.imports)
    for number in range(each.main_line - 1, len(each.excerpt.lines)) if each.uses else ():
        yield from sorted(_WORD.findall(each.excerpt.lines[number]), key=len, reverse=True)
