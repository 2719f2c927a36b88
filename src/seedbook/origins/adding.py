"""Works out what `add` has to append, given what the book already holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from seedbook.core.model import Excerpt, LineRange, Origin
from seedbook.core.problems import Problems, SeedbookError, describe
from seedbook.origins.appending import Target, as_grep, without_hunks
from seedbook.origins.applying import is_removal
from seedbook.origins.index import place_name
from seedbook.origins.picking import Pick
from seedbook.reading.assemble import assemble
from seedbook.reading.lines import split_lines
from seedbook.reading.sources import Source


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
    excerpts: Sequence[Excerpt] = ()
    """The new ones."""


def adding_picks(picks: Sequence[Pick], target: Target, book: Iterable[Excerpt]) -> Addition:
    """Adds each pick that no excerpt holds from the same commit, nor a pick before it."""
    holders = defaultdict(list)
    for excerpt in book:
        if excerpt.origin and excerpt.language != "diff":
            holders[excerpt.origin.path].append(excerpt)
    fresh: list[Pick] = []
    for pick in picks:
        if not any(_lines_of(pick, each) for each in holders[pick.place.path]):
            fresh.append(pick)
            holders[pick.place.path].append(Excerpt("", "", (1, 1), tuple(pick.text), "", pick.place))
    data, new = target.extended(as_grep(fresh)) if fresh else (b"", ())
    misread = next((pick for pick, each in zip(fresh, [*new, None], strict=False) if not _is(pick, each)), None)
    if misread:
        raise SeedbookError(
            describe(target.path, f"cannot hold {place_name(misread.place)} as it is, so nothing was added")
        )

    new = [replace(excerpt, origin=pick.place) for pick, excerpt in zip(fresh, new, strict=True)]
    read = {excerpt.origin: excerpt for excerpt in new}
    unanswered = set(read)
    answers = []
    for pick in picks:
        holder, lines = next((each, found) for each in holders[pick.place.path] if (found := _lines_of(pick, each)))
        excerpt = holder if holder.id else read[holder.origin]
        is_added = not holder.id and holder.origin in unanswered
        unanswered.discard(holder.origin)
        answers.append(Answer(pick.label, excerpt, None if lines == (1, len(excerpt.lines)) else lines, is_added))
    return Addition(answers, data, new)


def adding_diff(header: str, diff: str, target: Target, book: Iterable[Excerpt]) -> Addition:
    """Adds each hunk that the book does not hold from the same commit."""
    hunks = assemble(Source("", Path(), split_lines(header + diff)), Problems(), {}).excerpts
    if not hunks:
        raise SeedbookError(describe(target.path, "nothing was added, since that diff changes no line of text"))
    held = {_identity(each): each for each in book if each.language == "diff"}
    skipped = header.count("\n")
    unwanted = {each.seed_lines[0] - 1 - skipped for each in hunks if _identity(each) in held}
    data, new = (
        (b"", ())
        if len(unwanted) == len(hunks)
        else target.extended(header + without_hunks(diff, unwanted.__contains__))
    )
    answers = (Answer(place_name(each.origin or Origin("")), each, None, _identity(each) not in held) for each in hunks)
    return Addition(list(answers), data, new)


def _identity(hunk: Excerpt) -> object:
    """A removal's origin is pinned to the commit before its own, so that says nothing."""
    origin = hunk.origin or Origin("")
    return hunk.id, origin.path, origin.lines, None if is_removal(hunk) else origin.commit


def _lines_of(pick: Pick, excerpt: Excerpt) -> LineRange | None:
    """The excerpt's own numbers for the pick's lines, if it holds them from the same commit."""
    commit = excerpt.origin and excerpt.origin.commit
    return excerpt.lines_at(pick.wanted) if commit and (pick.place.commit or "").startswith(commit) else None


def _is(pick: Pick, excerpt: Excerpt | None) -> bool:
    return excerpt is not None and excerpt.origin == replace(pick.place, repo=None) and bool(excerpt.numbers())
