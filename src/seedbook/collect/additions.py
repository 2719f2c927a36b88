"""Works out what `add` has to append, given what the book already holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, repeat
from pathlib import Path
from typing import NamedTuple

from seedbook.collect.diffs import without_hunks
from seedbook.collect.requests import Pick
from seedbook.collect.seed_file import MISREAD, Target, as_grep
from seedbook.core.identity import excerpt_id
from seedbook.core.model import Excerpt
from seedbook.core.origin import LineRange, Origin
from seedbook.core.problems import Problems, SeedbookError, describe
from seedbook.git.line_index import place_name
from seedbook.reading.assemble import assemble
from seedbook.reading.lines import split_lines
from seedbook.reading.sources import Source
from seedbook.reading.stored import is_removal


class Answer(NamedTuple):
    """Where the book has one piece that was asked for."""

    label: str
    excerpt: Excerpt
    lines: LineRange | None
    """None if it is the whole excerpt."""
    added: bool


class Addition(NamedTuple):
    """An answer for each piece, and what must be written for them to hold."""

    answers: Sequence[Answer]
    data: bytes = b""
    """The seed's new content, if it changes."""


def adding_picks(picks: Sequence[Pick], target: Target, book: Iterable[Excerpt]) -> Addition:
    """Adds each pick that no excerpt holds from the same commit, nor a pick before it."""
    holders = defaultdict(list)
    for excerpt in book:
        if excerpt.origin and excerpt.language != "diff":
            holders[excerpt.origin.path].append(excerpt)
    answers, fresh = [], []
    for pick in picks:
        holder = next((each for each in holders[pick.place.path] if _lines_of(pick, each)), None)
        excerpt = holder or Excerpt(
            excerpt_id(pick.text), target.name, (0, 0), tuple(pick.text), "", pick.place, "seed"
        )
        if not holder:
            fresh.append((pick, excerpt))
            holders[pick.place.path].append(excerpt)
        lines = _lines_of(pick, excerpt)
        answers.append(Answer(pick.label, excerpt, None if lines == (1, len(excerpt.lines)) else lines, not holder))
    if not fresh:
        return Addition(answers)
    data, read = target.extended(as_grep(pick for pick, _ in fresh))
    for (pick, meant), got in zip(fresh, chain(read, repeat(None)), strict=False):
        if not got or (got.id, got.origin) != (meant.id, replace(pick.place, repo=None)):
            raise SeedbookError(describe(place_name(pick.place), MISREAD))
    return Addition(answers, data)


def adding_diff(header: str, diff: str, target: Target, book: Iterable[Excerpt]) -> Addition:
    """Adds each hunk that the book does not hold from the same commit."""
    hunks = assemble(Source("", Path(), split_lines(header + diff)), Problems(), {}).excerpts
    held = {_identity(each): each for each in book if each.language == "diff"}
    skipped = header.count("\n")
    unwanted = {each.seed_lines[0] - 1 - skipped for each in hunks if _identity(each) in held}
    data = target.extended(header + without_hunks(diff, unwanted))[0] if len(unwanted) < len(hunks) else b""
    answers = (Answer(place_name(each.origin or Origin("")), each, None, _identity(each) not in held) for each in hunks)
    return Addition(list(answers), data)


def _identity(hunk: Excerpt) -> object:
    """What makes two hunks the same. A removal's origin is pinned to the commit before its own, which says nothing."""
    origin = hunk.origin or Origin("")
    return hunk.id, origin.path, origin.lines, None if is_removal(hunk) else origin.commit


def _lines_of(pick: Pick, excerpt: Excerpt) -> LineRange | None:
    """The excerpt's own numbers for the pick's lines, if it holds them from the same commit."""
    commit = excerpt.origin and excerpt.origin.commit
    return excerpt.lines_at(pick.wanted) if commit and (pick.place.commit or "").startswith(commit) else None
