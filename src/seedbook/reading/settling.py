"""Cuts that a person forces or forbids: reading them from the notes, and offering the line to write there."""

import sys
from collections.abc import Sequence

import yaml

from seedbook.core.problems import Problems
from seedbook.reading.front_matter import CUT_KEYS
from seedbook.reading.notes import Notes
from seedbook.reading.pieces import Piece
from seedbook.reading.quotes import Quotable, mismatch

_MOST_LINES = 8
_MOST_CHARACTERS = 100


def settled_cuts(notes: Notes | None, pieces: Sequence[Piece], problems: Problems) -> dict[int, bool]:
    """The seed's lines that the notes speak of, and whether there is a cut before each."""
    if not notes or not notes.rules:
        return {}
    quotable = Quotable([line for piece in pieces for line in piece.lines])
    places = [place for piece in pieces for place in piece.places]
    settled: dict[int, bool] = {}
    for rule in notes.rules:
        found = [places[index] for index in quotable.find(rule.quote.parts)]
        if rule.occurrence:
            found = found[rule.occurrence - 1 : rule.occurrence]
        if len(found) != 1:
            problems.warn(notes.path, mismatch(rule.quote, found, "the seed"), rule.quote.line)
        elif settled.setdefault(found[0], rule.cut) != rule.cut:
            problems.warn(notes.path, f"the cut before {rule.quote} is both forced and forbidden", rule.quote.line)
    return settled


def settling_line(seed: Quotable, line: int, cut: bool) -> str:
    """The line of front matter that forces or forbids a cut before this line of a dump, and no other."""
    key = next(key for key, forces in CUT_KEYS.items() if forces == cut)
    parts = [text[:_MOST_CHARACTERS].rstrip() for text in seed.lines[line - 1 : line - 1 + _MOST_LINES]]
    found = seed.find(parts[:1])
    rivals = [start for start in found if start != line - 1]
    for length in range(1, len(parts) + 1):
        if not any(seed.matches(parts[:length], start) for start in rivals) and parts[length - 1]:
            return f"{key}: [{_as_yaml(parts[:length])}]"
    return f"{key}: [{{text: {_as_yaml(parts[:1])}, occurrence: {found.index(line - 1) + 1}}}]"


def _as_yaml(parts: Sequence[str]) -> str:
    return yaml.safe_dump("\n".join(parts), default_style='"', allow_unicode=True, width=sys.maxsize).rstrip()
