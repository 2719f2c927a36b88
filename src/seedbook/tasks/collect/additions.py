"""Works out what `add` has to append, given what the book already holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.phrases import place_name
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.lines import split_lines
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.reading.stored import is_removal
from seedbook.seeds.store.located import ResolvedLink
from seedbook.tasks.collect.diffs import without_hunks
from seedbook.tasks.collect.requests import Pick
from seedbook.tasks.collect.seed_file import SeedFile


class PickLocation(NamedTuple):
    """Where the book has one piece that was asked for."""

    label: str
    excerpt: Excerpt
    lines: LineRange | None
    """None if it is the whole excerpt."""
    added: bool
    resolved: ResolvedLink | None = None


class Addition(NamedTuple):
    """An answer for each piece, and what must be written for them to hold."""

    answers: Sequence[PickLocation]
    seed: SeedFile
    data: bytes = b""
    """The seed's new content, if it changes."""


class HeldLines:
    """The lines of files that the book holds, or is about to."""

    def __init__(self, book: Iterable[Excerpt]) -> None:
        self._by_path: dict[str, list[Excerpt]] = defaultdict(list)
        for excerpt in book:
            if excerpt.origin and not excerpt.is_diff:
                self._by_path[excerpt.origin.path].append(excerpt)

    def plan_addition(self, picks: Sequence[Pick], seed: SeedFile) -> Addition:
        """Each pick's place, and the seed's new content: it gains those that nothing holds from the same commit."""
        answers, fresh = [], []
        for pick in picks:
            holders = self._by_path[pick.place.path]
            holder = next((each for each in holders if _lines_of(pick, each)), None)
            excerpt = holder or Excerpt(
                excerpt_id(pick.text), seed.name, (0, 0), tuple(pick.text), "", pick.place, "seed"
            )
            if not holder:
                fresh.append(pick)
                holders.append(excerpt)
            lines = _lines_of(pick, excerpt)
            whole = lines == (1, len(excerpt.lines))
            answers.append(PickLocation(pick.label, excerpt, None if whole else lines, not holder, pick.resolved))
        return Addition(answers, seed, seed.with_picks(fresh) if fresh else b"")


def plan_diff_addition(header: str, diff: str, seed: SeedFile, book: Iterable[Excerpt]) -> Addition:
    """Adds each hunk that the book does not hold from the same commit."""
    hunks = assemble(Source("", Path(), split_lines(header + diff)), Problems(), {}).excerpts
    held = {_identity(each): each for each in book if each.is_diff}
    skipped = header.count("\n")
    unwanted = {each.seed_lines[0] - 1 - skipped for each in hunks if _identity(each) in held}
    data = seed.extended(header + without_hunks(diff, unwanted))[0] if len(unwanted) < len(hunks) else b""
    answers = (
        PickLocation(place_name(each.origin or Origin("")), each, None, _identity(each) not in held) for each in hunks
    )
    return Addition(list(answers), seed, data)


def _identity(hunk: Excerpt) -> object:
    """What makes two hunks the same. A removal's origin is pinned to the commit before its own, which says nothing."""
    origin = hunk.origin or Origin("")
    return hunk.id, origin.path, origin.lines, None if is_removal(hunk) else origin.commit


def _lines_of(pick: Pick, excerpt: Excerpt) -> LineRange | None:
    """The excerpt's own numbers for the pick's lines, if it holds them from the same commit."""
    commit = excerpt.origin and excerpt.origin.commit
    return excerpt.lines_at(pick.wanted) if commit and (pick.place.commit or "").startswith(commit) else None
