"""How a near-duplicate differs, word by word."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

from markupsafe import Markup

from seedbook.render.text import as_text

_MOST_LINES_COMPARED = 300
_MOST_ROWS = 10
_WIDTH = 240
_WORDS = re.compile(r"\w+|\s+|.")

DifferenceRow = tuple[str, Markup]
"""`del` for a line of this excerpt or `ins` for one of the other, and the line."""


def difference(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[list[DifferenceRow], bool]:
    """The first lines that differ, and whether they are all."""
    old, new = ([line.strip() for line in lines] for lines in (ours, theirs))
    same = _shared_start(old, new)
    old, new = old[same:], new[same:]
    rows: list[DifferenceRow] = []
    for row in _rows(old[:_MOST_LINES_COMPARED], new[:_MOST_LINES_COMPARED]):
        if len(rows) == _MOST_ROWS:
            return rows, False
        rows.append(row)
    return rows, max(len(old), len(new)) <= _MOST_LINES_COMPARED


def _rows(old: Sequence[str], new: Sequence[str]) -> Iterator[DifferenceRow]:
    for change, old_start, old_stop, new_start, new_stop in SequenceMatcher(None, old, new).get_opcodes():
        removed, added = old[old_start:old_stop], new[new_start:new_stop]
        if change == "replace" and len(removed) == len(added):
            for pair in zip(removed, added, strict=True):
                yield from _by_word(*pair)
        elif change != "equal":
            yield from (("del", Markup(_tagged("del", _clipped(line)))) for line in removed)
            yield from (("ins", Markup(_tagged("ins", _clipped(line)))) for line in added)


def _by_word(ours: str, theirs: str) -> Iterator[DifferenceRow]:
    if (skipped := _shared_start(ours, theirs) - _WIDTH // 2) > 0:
        ours, theirs = f"…{ours[skipped:]}", f"…{theirs[skipped:]}"
    old, new = _WORDS.findall(_clipped(ours)), _WORDS.findall(_clipped(theirs))
    changes = SequenceMatcher(None, old, new).get_opcodes()
    sides = {
        "del": [(how, old[start:stop]) for how, start, stop, _, _ in changes],
        "ins": [(how, new[start:stop]) for how, _, _, start, stop in changes],
    }
    for tag, runs in sides.items():
        html = (as_text("".join(words)) if how == "equal" else _tagged(tag, "".join(words)) for how, words in runs)
        yield tag, Markup("".join(html))


def _shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(eq, one, other)))


def _tagged(tag: str, text: str) -> str:
    return f"<{tag}>{as_text(text)}</{tag}>" if text else ""


def _clipped(line: str) -> str:
    return line if len(line) <= _WIDTH else line[:_WIDTH] + "…"
