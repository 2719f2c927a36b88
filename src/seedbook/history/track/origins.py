"""The form that some pinned lines have at their origin, also in a clone that lacks that commit."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.history.track.forms import Form
from seedbook.history.track.moves import Outlines
from seedbook.history.track.outlines import Outline, Part, is_closed
from seedbook.history.track.ranges import PinnedLines

_DECLARATIONS = ("func", "type", "value")


class Origins(NamedTuple):
    """Pinned lines in their file."""

    lines: LineRange
    """The lines that are followed. Blank lines alone are followed with the nearest that is not."""
    parts: Sequence[Part]
    is_committed: bool
    """Whether the clone has their commit. If not, the parts are made of what a sync stored."""

    @property
    def is_whole(self) -> bool:
        """Whether the parts are known from their first line to their last."""
        return self.is_committed or all(map(_is_whole_declaration, self.parts))


def origin_of(pinned: PinnedLines, outlines: Outlines) -> Origins:
    """The parts that hold some pinned lines."""
    clone = outlines.checkout
    committed = outlines.at(pinned.commit, pinned.path) if pinned.committed_file(clone) else None
    file = committed or Outline(pinned.path, pinned.file(clone).text)
    lines = _with_a_filled_line(pinned.lines, file)
    parts = file.parts_at(lines)
    if not committed and (now := outlines.at(clone.commit, pinned.path)):
        parts = [part._replace(constraint=now.constraint) for part in parts]  # a sync does not store that
    return Origins(lines, parts, committed is not None)


def borrowed_origin(pinned: PinnedLines, commits: Iterable[str], outlines: Outlines) -> tuple[str, Form, Form] | None:
    """The first of these commits whose file has all the stored lines, which then stands in for the origin.

    It comes with the form of the lines, once in the origin's line numbers and once in its own.
    """
    stored = [line.strip() for line in (*pinned.above, *pinned.text, *pinned.below)]
    first = pinned.lines[0] - len(pinned.above)
    for commit in commits:
        file = outlines.at(commit, pinned.path)
        starts = list(_starts_of(stored, file)) if file else []
        # With no lines around them, only their numbers tell them from their like in another declaration.
        if file and len(starts) == 1 and (pinned.above or pinned.below or starts == [first]):
            shift = starts[0] - first
            parts = file.parts_at((pinned.lines[0] + shift, pinned.lines[1] + shift))
            origin = Form.at_origin([part._replace(first=part.first - shift) for part in parts])
            there = [each._replace(part=part) for each, part in zip(origin.present, parts, strict=True)]
            return (commit, origin, Form([there])) if parts else None
    return None


def _with_a_filled_line(lines: LineRange, file: Outline) -> LineRange:
    """The lines, or if all are blank, they and those up to the nearest line that is not."""
    if any(line.strip() for line in file.lines[lines[0] - 1 : lines[1]]):
        return lines
    top, bottom = file.with_blank_lines((lines[0], min(lines[1], len(file.lines))))
    return (lines[0], bottom + 1) if bottom < len(file.lines) else (max(top - 1, 1), lines[1])


def _is_whole_declaration(part: Part) -> bool:
    """Whether a part is a declaration that starts at the margin, and closes all its brackets."""
    lines = part.body.lines
    return part.body.kind in _DECLARATIONS and not lines[0][:1].isspace() and is_closed("\n".join(lines))


def _starts_of(stripped: list[str], file: Outline) -> Iterator[int]:
    """The number of each line of a file at which these stripped lines stand in a row."""
    lines = [line.strip() for line in file.lines]
    for index, line in enumerate(lines):
        if stripped and line == stripped[0] and lines[index : index + len(stripped)] == stripped:
            yield index + 1
