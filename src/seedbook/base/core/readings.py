"""How an excerpt's lines read at one commit, in a form from which any few of them can be judged alone.

A reading has no text, only a *fingerprint* of each line that is not blank: a digest of its code, `|`, and a digest of
its comments. Spacing is no part of either. Brackets that stand alone are spelt out.
"""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seedbook.base.core.identity import digest
from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import SIGN_OFF_LENGTH

MARGIN_ROWS = 3
"""A reading has so many more lines on each side of the excerpt's. At most so many may stand in for cited ones."""

_PARTED = "parted|"
"""Stands between the fingerprints of lines that are no longer together."""


class Row(NamedTuple):
    """A line of a file; or, without a fingerprint, a run of the excerpt's lines that stand there unchanged."""

    number: int
    descent: LineRange | None
    """The lines of the origin that it is, or has replaced. None for a line that was added."""
    fingerprint: str = ""


Reading = tuple[tuple[Row, ...], ...]
"""The rows of each passage that the excerpt has become."""


def fingerprint(code: str, comments: str) -> str:
    """What stands for a line in a reading, given its code and its comments without their spacing."""
    has_words = any(map(str.isalnum, code))
    return f"{digest(code) if has_words else code}|{digest(comments) if comments else ''}"


class Place(NamedTuple):
    """What some cited lines have become at one commit."""

    fingerprints: tuple[str, ...] = ()
    """The fingerprints of all lines that now stand for the cited ones. It is empty if they are gone."""
    passage: int = 0
    lines: LineRange = (0, 0)
    """The passage in which they now begin, and their lines there."""

    @property
    def code(self) -> list[str]:
        """The fingerprints without comments."""
        return [code for each in self.fingerprints if (code := each.rpartition("|")[0])]


@dataclass(frozen=True, slots=True)
class Original:
    """An excerpt's lines at their origin."""

    first: int = 0
    fingerprints: tuple[str, ...] = ()
    """One for each line, and empty for a blank one. An older release stored none, and took no line for blank."""
    repeated: tuple[int, ...] = ()
    """The lines that their declaration has more than once."""

    def fingerprint_of(self, number: int) -> str:
        """The fingerprint of the line with this number. It is empty for a blank line, and outside the excerpt."""
        if not self.fingerprints:
            return f"line{number}|"
        return self.fingerprints[number - self.first] if 0 <= number - self.first < len(self.fingerprints) else ""

    def filled(self, lines: LineRange) -> list[int]:
        """The numbers of the lines in this range that are not blank."""
        return [number for number in range(lines[0], lines[1] + 1) if self.fingerprint_of(number)]

    def as_cited(self, lines: LineRange) -> Place:
        """These lines as they read at their origin."""
        return Place(tuple(map(self.fingerprint_of, self.filled(lines))))

    def sign_off(self, lines: LineRange, place: Place) -> str | None:
        """The key for having read these lines in that form: a digest of both texts, and of no address or commit."""
        cited = self.as_cited(lines).fingerprints
        if not self.fingerprints or cited == place.fingerprints:
            return None
        both = "\n".join([*cited, "", *place.fingerprints])
        return hashlib.sha256(both.encode(errors="surrogatepass")).hexdigest()[:SIGN_OFF_LENGTH]

    def place_in(self, reading: Reading, lines: LineRange) -> Place:
        """What these lines have become in a reading: all from the first line that descends from them to the last."""
        cited = self.as_cited(lines).fingerprints
        spans = []
        for passage, runs in enumerate(reading):
            rows = list(self._line_by_line(runs))
            if window := self._standing_in(rows, lines):
                return Place(cited, passage, (window[0].number, window[-1].number))
            own = [index for index, row in enumerate(rows) if _descends_from(row, lines)]
            # Brackets alone are not what became of lines with words.
            worded = [rows[index].descent or lines for index in own if _has_words(rows[index].fingerprint)]
            if worded or (own and not any(map(_has_words, cited))):
                spans.append((min(worded, default=lines), passage, rows[own[0] : own[-1] + 1]))
        if not spans:
            return Place()
        (_, passage, first), *others = sorted(spans)
        fingerprints = [row.fingerprint for row in first]
        for _, _, rows in others:
            fingerprints += [_PARTED, *(row.fingerprint for row in rows)]
        return Place(tuple(fingerprints), passage, (first[0].number, first[-1].number))

    def numbers_in(self, rows: Sequence[Row]) -> list[int]:
        """The numbers of the lines that some rows stand for, which are those that are not blank."""
        return [row.number for row in self._line_by_line(rows)]

    def _standing_in(self, rows: Sequence[Row], lines: LineRange) -> Sequence[Row]:
        """The rows that read as these lines, around one of them that is not repeated.

        Lines stand if their declaration has their text once, as before, even if a check at one end is now another's.
        """
        numbers = self.filled(lines)
        offsets = {(number, number): offset for offset, number in enumerate(numbers) if number not in self.repeated}
        anchors = (index - offsets[row.descent] for index, row in enumerate(rows) if row.descent in offsets)
        start = next(anchors, -1)
        window = rows[start : start + len(numbers)] if start >= 0 else []
        if [row.fingerprint for row in window] != list(map(self.fingerprint_of, numbers)):
            return []
        strangers = sum(row.descent != (number, number) for row, number in zip(window, numbers, strict=True))
        return window if strangers <= MARGIN_ROWS else []

    def _line_by_line(self, rows: Sequence[Row]) -> Iterator[Row]:
        """The rows, with each that stands for a run of unchanged lines replaced by one row for each line."""
        for row in rows:
            if row.fingerprint or not row.descent:
                yield row
            else:
                shift = row.number - row.descent[0]
                for number in self.filled(row.descent):
                    yield Row(number + shift, (number, number), self.fingerprint_of(number))


def _descends_from(row: Row, lines: LineRange) -> bool:
    """Whether all the cited lines that a row continues lie within this range."""
    return row.descent is not None and lines[0] <= row.descent[0] and row.descent[1] <= lines[1]


def _has_words(fingerprint: str) -> bool:
    """Whether a fingerprint is that of a line with more than brackets."""
    return any(map(str.isalnum, fingerprint))
