"""Walks back through a repository's history, to the versions of files in which some lines last stood.

Lines that a commit lacks and its parent has stand in a file that the commit changed. So only the earlier version of
each changed file is read, once, and checked for all the lines that are still missing.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from seedbook.base.core.origin import Origin
from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import Checkout, Version
from seedbook.base.git.graph import main_line
from seedbook.base.git.line_index import stem
from seedbook.seeds.reading.stored import agrees

_STEPS_AT_ONCE = 400


class SearchedText(NamedTuple):
    """Canonical lines, and the place that they must stand in, if any."""

    lines: tuple[str, ...]
    place: Origin | None = None


class LastSeen(NamedTuple):
    """The newest commit that has some lines."""

    age: int
    """Larger for an older commit. The main line counts as newer than all that was merged into it."""
    versions: Sequence[Version]
    until: str
    """The next commit, which no longer has them."""


def last_seen(checkout: Checkout, searched: Iterable[SearchedText], since: str | None) -> dict[SearchedText, LastSeen]:
    """Where each last stood, of lines that the checkout lacks. Those that no commit after `since` has are left out."""
    anchored: dict[str | None, set[SearchedText]] = defaultdict(set)
    for each in searched:
        anchored[_anchor(each)].add(each)
    found_in_history: dict[SearchedText, LastSeen] = {}
    steps = _steps(checkout, since) if anchored else []
    walk = with_progress(_earlier_versions(checkout, steps), "Reading history", len(steps))
    for age, (child, versions) in enumerate(walk, 1):
        found: dict[SearchedText, list[Version]] = defaultdict(list)
        for version, text in versions:
            lines = list(map(str.strip, unicodedata.normalize("NFC", text).split("\n")))
            present = set(lines)
            for anchor in [*present.intersection(anchored), None]:
                for each in anchored.get(anchor, ()):
                    if _stands_in(each, version.path, lines, present):
                        found[each].append(version)
        for each, holders in found.items():
            found_in_history[each] = LastSeen(age, holders, child)
            anchored[anchor := _anchor(each)].remove(each)
            if not anchored[anchor]:
                del anchored[anchor]
        if not anchored:
            break
    return found_in_history


def _anchor(searched: SearchedText) -> str | None:
    """Its longest line that is surely whole."""
    return max((line for line in searched.lines if line and not stem(line)), key=len, default=None)


def _steps(checkout: Checkout, since: str | None) -> list[tuple[str, str]]:
    """Each commit with each of its parents: the main line from its end, then what was merged into it."""
    parents = checkout.repository.parents(checkout.commit, since=[since] if since else ())
    steps = pairwise(main_line(checkout.commit, parents))
    return list(dict.fromkeys([*steps, *((child, parent) for child in parents for parent in parents[child])]))


def _earlier_versions(
    checkout: Checkout, steps: Sequence[tuple[str, str]]
) -> Iterator[tuple[str, Iterator[tuple[Version, str]]]]:
    """For each step, its commit and the files that it replaced, with their text. No version comes twice."""
    seen: set[tuple[str, str]] = set()
    for start in range(0, len(steps), _STEPS_AT_ONCE):
        some = steps[start : start + _STEPS_AT_ONCE]
        replaced = []
        for (_, parent), changes in zip(some, checkout.repository.changes(some), strict=True):
            fresh = [(path, old) for path, old, _ in changes if old and (path, old) not in seen]
            seen.update(fresh)
            replaced.append([Version(parent, *each) for each in fresh if not checkout.is_in_a_site(each[0])])
        texts = checkout.texts([version for versions in replaced for version in versions])
        for (child, _), versions in zip(some, replaced, strict=True):
            yield child, zip(versions, islice(texts, len(versions)), strict=True)


def _stands_in(searched: SearchedText, path: str, lines: list[str], present: set[str]) -> bool:
    """Whether a file has the searched lines in a row, at their stated place if they have one."""
    if not all(line in present or stem(line) for line in searched.lines):
        return False
    place, length = searched.place, len(searched.lines)
    if place and not agrees(place, Origin(path, place.lines)):
        return False
    offset = searched.lines.index(_anchor(searched) or searched.lines[0])
    starts = [place.lines[0] - 1] if place and place.lines else range(len(lines) - length + 1)
    stems = list(map(stem, searched.lines))

    def fits(start: int, at: int) -> bool:
        return lines[start + at].startswith(stems[at]) if stems[at] else lines[start + at] == searched.lines[at]

    possible = (start for start in starts if start + length <= len(lines) and fits(start, offset))
    return any(all(fits(start, at) for at in range(length)) for start in possible)
