"""What every reader gives: an excerpt before it has an ID and its notes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from seedbook.core.model import Note, Origin

# An excerpt is one page, which a browser must be able to open.
MAX_EXCERPT_LINES = 20_000
MAX_EXCERPT_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Piece:
    lines: Sequence[str]
    places: Sequence[int]
    """The seed's line that each of its lines stands on."""
    language: str | None = None
    """None where the seed does not say."""
    origin: Origin | None = None
    title: str | None = None
    notes: tuple[Note, ...] = ()

    def cut_before(self, indexes: Iterable[int]) -> Iterator["Piece"]:
        """Its parts, without the blank lines around each. The title and the notes stay at the end where they stand."""
        cuts = pairwise([0, *indexes, len(self.lines)])
        spans = [filled for cut in cuts if (filled := [index for index in range(*cut) if self.lines[index].strip()])]
        for filled in spans:
            notes = tuple(note for note in self.notes if filled is spans[-1 if note.below else 0])
            title = self.title if filled is spans[0] else None
            yield replace(self._part(filled[0], filled[-1] + 1), title=title, notes=notes)

    def within_limits(self) -> Iterator["Piece"]:
        """Its parts, each as long as an excerpt may be."""
        starts = [0]
        characters = 0
        for index, line in enumerate(self.lines):
            characters += len(line)
            if index - starts[-1] == MAX_EXCERPT_LINES or characters > MAX_EXCERPT_CHARACTERS:
                starts.append(index)
                characters = len(line)
        return self.cut_before(starts[1:]) if starts[1:] else iter([self])

    def _part(self, start: int, stop: int) -> "Piece":
        origin = self.origin
        if origin and origin.lines:
            origin = replace(origin, lines=(origin.lines[0] + start, origin.lines[0] + stop - 1))
        return replace(self, lines=self.lines[start:stop], places=self.places[start:stop], origin=origin)
