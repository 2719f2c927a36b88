"""Reads the trails of versions 1 and 2 of seedbook.upstream/. The next `add` or `sync` writes them as today's.

Those kept *stretches* of old lines, each with its new place, and a flat list of commits. They kept no fingerprints, so
a trail from them has no key for a sign-off.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from seedbook.base.core.origin import LineRange, Opening
from seedbook.base.core.readings import Row
from seedbook.base.core.trails import Change, Passage, Step, Trail
from seedbook.base.core.verdicts import Commit, Patch, Reach, touches

_UNKNOWN_LINE = "unknown|"


class _Stretch(NamedTuple):
    kind: str
    """`kept`; `strayed`, for kept lines outside any passage; `edited`; or `removed`, of a whole declaration."""
    old: LineRange
    path: str = ""
    new: LineRange = (0, 0)


@dataclass(frozen=True)
class _Passage:
    path: str
    start: int
    opening: Opening
    text: tuple[str, ...]

    def holds(self, stretch: _Stretch) -> bool:
        """Whether this stored text has the start of a stretch's present lines."""
        return stretch.path == self.path and self.start <= stretch.new[0] < self.start + len(self.text)


@dataclass(frozen=True)
class _Edit:
    commit: Commit
    patches: tuple[Patch, ...]


@dataclass(frozen=True)
class _Trail:
    stretches: tuple[_Stretch, ...] = ()
    passages: tuple[_Passage, ...] = ()
    declarations: tuple[LineRange, ...] = ()
    differences: tuple[Reach, ...] = ()
    unmerged: tuple[Reach, ...] = ()
    edits: tuple[_Edit, ...] = ()
    has_all_commits: bool = False
    reason: str | None = None


def upgraded_trail(fields: Mapping[str, Any]) -> Trail:
    """The trail that these stored fields amount to. Raises ValueError if they are damaged."""
    old = msgspec.convert(fields, _Trail)
    reading = [tuple(_rows(each, old.stretches)) for each in old.passages]
    passages = [
        Passage(each.path, (each.start, each.start + len(each.text) - 1), each.start, each.opening, each.text)
        for each in old.passages
    ]
    for stretch in old.stretches:
        if stretch.kind == "strayed" or (stretch.kind == "kept" and not old.passages):
            reading.append((Row(stretch.new[0], stretch.old),))
            passages.append(Passage(stretch.path, stretch.new))
    differences = [reach for reach in old.differences if not touches(old.unmerged, reach)]
    return Trail(
        reading=tuple(reading),
        passages=tuple(passages),
        changed_nearby=_declarations_at(differences, old),
        unmerged=old.unmerged,
        steps=tuple(_step(edit, old) for edit in old.edits),
        has_all_commits=old.has_all_commits,
        reason=old.reason,
    )


def _rows(passage: _Passage, stretches: Sequence[_Stretch]) -> Iterator[Row]:
    """A row for each line of a passage. A line goes by the narrowest stretch that leads to it."""
    own = [each for each in stretches if passage.holds(each) and each.kind in ("kept", "edited")]
    own.sort(key=lambda each: (each.kind != "kept", each.old[1] - each.old[0]))
    for number, text in enumerate(passage.text, passage.start):
        stretch = next((each for each in own if each.new[0] <= number <= each.new[1]), None)
        if stretch and stretch.kind == "kept":
            old = stretch.old[0] + number - stretch.new[0]
            yield Row(number, (old, old))
        else:
            yield Row(number, stretch.old if stretch and text.strip() else None, _UNKNOWN_LINE)


def _step(edit: _Edit, old: _Trail) -> Step:
    """The step that stands for one edit which version 2 stored."""
    reaches = tuple(patch.reach for patch in edit.patches)
    near = _declarations_at(reaches, old)
    return Step(edit.commit, (Change(edit.commit, reaches, near, edit.patches),))


def _declarations_at(reaches: Sequence[Reach], old: _Trail) -> tuple[LineRange, ...]:
    """The declarations that any of these changes falls on. A comment that is put right above one joins it."""
    return tuple((first, last) for first, last in old.declarations if touches(reaches, (first - 0.5, last)))
