"""Works out what has to be appended to seeds, given what the book already holds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.phrases import place_name
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import Project
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.lines import split_lines
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.reading.stored import is_removal
from seedbook.seeds.store.located import ResolvedLink
from seedbook.tasks.collect.diffs import without_hunks
from seedbook.tasks.collect.requests import Pick
from seedbook.tasks.collect.seed_file import SeedFile, seed_file_for


class PickLocation(NamedTuple):
    """Where the book has one piece that was asked for."""

    label: str
    excerpt: Excerpt
    lines: LineRange | None
    """The cited lines of the excerpt, or None if that is all of it."""
    added: bool
    resolved: ResolvedLink | None = None


class Addition(NamedTuple):
    """An answer for each piece, and what one seed must hold for them to be true."""

    answers: Sequence[PickLocation]
    seed: SeedFile
    data: bytes = b""
    """The seed's new content, if it changes."""


def plan_additions(
    picks: Sequence[Pick], book: Iterable[Seed], project: Project, given_seed: str | None = None
) -> list[Addition]:
    """An addition for each seed that the picks are meant for, or one for the given seed. Nothing is written."""
    files: dict[str, SeedFile] = {}
    picks_by_path = defaultdict(list)
    for pick in picks:
        if pick.seed not in files:
            files[pick.seed] = seed_file_for(given_seed, pick.seed, "grep", project)
        picks_by_path[files[pick.seed].path].append(pick)
    held = _HeldLines(book)
    return [held.plan_addition(some, files[some[0].seed]) for some in picks_by_path.values()]


class _HeldLines:
    """The lines of files that the book holds, or is about to."""

    def __init__(self, book: Iterable[Seed]) -> None:
        self._by_path: dict[str, list[Excerpt]] = defaultdict(list)
        for excerpt in (each for seed in book for each in seed.excerpts):
            if excerpt.origin and not excerpt.is_diff:
                self._by_path[excerpt.origin.path].append(excerpt)

    def plan_addition(self, picks: Sequence[Pick], seed: SeedFile) -> Addition:
        """Each pick's place, and the seed's new content: it gains those that nothing holds from the same commit."""
        answers, fresh = [], []
        for pick in picks:
            holders = self._by_path[pick.place.path]
            excerpt = next((each for each in holders if _lines_of(pick, each)), None)
            is_new = excerpt is None
            if excerpt is None:
                excerpt = Excerpt(excerpt_id(pick.text), seed.name, (0, 0), tuple(pick.text), "", pick.place, "seed")
                holders.append(excerpt)
                fresh.append(pick)
            lines = _lines_of(pick, excerpt)
            is_whole = lines == (1, len(excerpt.lines))
            answers.append(PickLocation(pick.label, excerpt, None if is_whole else lines, is_new, pick.resolved))
        return Addition(answers, seed, seed.with_picks(fresh) if fresh else b"")


def plan_diff_addition(header: str, diff: str, seed: SeedFile, book: Iterable[Seed]) -> Addition:
    """Each hunk's place, and the seed's new content: it gains the hunks that the book lacks from the same commit."""
    hunks = assemble(Source(seed.name, Path(), split_lines(header + diff)), Problems(), {}).excerpts
    held = {_identity(each) for some in book for each in some.excerpts if each.is_diff}
    answers = [
        PickLocation(place_name(each.origin or Origin("")), each, None, added=_identity(each) not in held)
        for each in hunks
    ]
    if not any(each.added for each in answers):
        return Addition(answers, seed)
    # `without_hunks` knows a hunk by the number of its `@@` line in the diff alone.
    unwanted = {each.excerpt.seed_lines[0] - 1 - header.count("\n") for each in answers if not each.added}
    data, _ = seed.extended(header + without_hunks(diff, unwanted))
    return Addition(answers, seed, data)


def _identity(hunk: Excerpt) -> object:
    """What makes two hunks the same. A removal's origin is pinned to the commit before its own, which says nothing."""
    origin = hunk.origin or Origin("")
    return hunk.id, origin.path, origin.lines, None if is_removal(hunk) else origin.commit


def _lines_of(pick: Pick, excerpt: Excerpt) -> LineRange | None:
    """The excerpt's own numbers for the pick's lines, if it holds them from the same commit."""
    commit = excerpt.origin.commit if excerpt.origin else None
    if not commit or not (pick.place.commit or "").startswith(commit):
        return None
    return excerpt.lines_at(pick.wanted)
