"""Finds a project's excerpts in a checkout, corrects their cuts, and works out the lock that keeps both."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.phrases import place_name
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.line_index import LineIndex, Match
from seedbook.base.golang.boilerplate import telling_word_count
from seedbook.base.golang.packages import is_vendored
from seedbook.history.track.judge import judge
from seedbook.history.track.ranges import PinnedLines
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.footprints import FoundExcerpt, cuts_of, footprint_of
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.reading.stored import SeedLoader, only_located_record, stated_origin
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Lock
from seedbook.tasks.locate.clones import address_of, is_source_of
from seedbook.tasks.locate.cuts import Recutter
from seedbook.tasks.locate.records import Found, Records, with_matches
from seedbook.tasks.locate.text_search import TextSearch, agreeing

_NOTES_CUT = "the notes cut here, and win, but the checkout holds the lines on both sides together"
_NOTES_JOIN = "the notes forbid a cut here, and win, but in the checkout the two sides do not stand together"


@dataclass(frozen=True)
class Locations:
    """What `locate` reports."""

    seeds: Sequence[Seed]
    """The seeds that were looked for, as a build will cut them with `lock`, with only their stated origins."""
    lock: Lock
    has_new_origins: bool
    checkout: Checkout
    search: TextSearch
    recut: Mapping[str, Sequence[tuple[int, bool]]]
    """By seed, the line of each cut that changed, and whether an excerpt now starts there."""

    @property
    def excerpts(self) -> list[Excerpt]:
        """Every occurrence, in order."""
        return [excerpt for seed in self.seeds for excerpt in seed.excerpts]


class Locator:
    """One run of `locate`."""

    def __init__(
        self, sources: Sequence[Source], lock: Lock, checkout: Checkout, forges: Mapping[str, str], *, history: bool
    ) -> None:
        self._sources = sources
        self._lock = lock
        self._checkout = checkout
        self._forges = forges
        loader = SeedLoader(lock, forges)
        self._before = [loader.cut(source, Problems()) for source in sources]
        excerpts = [excerpt for seed in self._before for excerpt in seed.excerpts]
        self._search = TextSearch(excerpts, checkout, history=history, recut=self._before)

    def locate(self, problems: Problems, fixed: Collection[Located], *, with_facts: bool) -> Locations:
        """Finds the excerpts, and moves no origin that is `fixed`. Facts matter only if the lock is to be written."""
        search, index = self._search, self._search.index
        pairs = with_progress(zip(self._sources, self._before, strict=True), "Matching", len(self._sources))
        recut = [self._recut(source, seed, index, problems) for source, seed in pairs]
        excerpts = [excerpt for seed in recut for excerpt in seed.excerpts]
        found = [Found(each, search.matches(each), self._sees_all(each)) for each in excerpts]
        fixed = {*fixed, *self._left_behind(found)}
        located = with_matches(
            self._lock.located,
            found,
            self._checkout,
            address_of(self._checkout.repository, self._forges),
            with_facts=with_facts,
            fixed=fixed,
        )
        replaced = {each.id for seed in self._before for each in seed.excerpts} - {each.id for each in excerpts}
        lock = replace(self._lock, located=_with_footprints(located, recut, replaced))

        loader = SeedLoader(lock, self._forges)
        seeds = [loader.cut(source, problems) for source in self._sources]
        for source, seed in zip(self._sources, seeds, strict=True):
            for excerpt in seed.excerpts:
                _report_other_origin(source, excerpt, search.matches(excerpt), problems)
        changes = {new.name: _changed_cuts(old, new) for old, new in zip(self._before, seeds, strict=True)}
        return Locations(seeds, lock, lock.located != self._lock.located, self._checkout, search, changes)

    def _left_behind(self, found: Sequence[Found]) -> Iterator[Located]:
        """The stored origins whose lines are not the ones that were found, which are then only a copy of their text."""
        checkout, asked = self._checkout, {}
        for excerpt, matches, _ in found:
            text = [line for _, line in excerpt.in_file()]
            for record in self._lock.located.get(excerpt.id, ()) if matches else ():
                is_elsewhere = record.commit != matches[0].commit and is_source_of(record, checkout)
                if record.path and record.lines and is_elsewhere and not is_vendored(record.path):
                    asked[PinnedLines(record.commit, record.path, record.lines, text)] = record, matches
        for each, trail in judge(list(asked), checkout, with_patches=False).items():
            record, matches = asked[each]
            verdict = trail.verdict(Origin(each.path, each.lines), None)
            places = [Origin(match.path, match.lines) for match in matches]
            if verdict.status not in ("same", "moved") or verdict.now not in places:
                yield record

    def _sees_all(self, excerpt: Excerpt) -> bool:
        """Whether any match at the commit that an excerpt names is at the checkout's own."""
        return all(match.commit == self._checkout.commit for match in self._search.at_its_commit(excerpt))

    def _recut(self, source: Source, seed: Seed, index: LineIndex, problems: Problems) -> Seed:
        """A dump, cut anew so that the checkout holds its excerpts. The notes overrule that, with a warning."""
        if seed.shape != "dump" or not seed.excerpts:
            return seed
        recutter = Recutter(seed, index, self._checkout)
        kept = self._cuts_to_keep(seed)
        cuts = _cuts_around(recutter.found_pieces(kept), seed)
        if by_notes := {gap.line: gap.cut for gap in seed.gaps if gap.settled_by == "notes"}:
            for line, cut in by_notes.items():
                if cuts.get(line, cut) != cut:
                    problems.warn(source.path, _NOTES_CUT if cut else _NOTES_JOIN, line)
            cuts = _cuts_around(recutter.found_pieces(kept | by_notes), seed)
        if all(cuts.get(gap.line, gap.cut) == gap.cut for gap in seed.gaps):
            return seed
        stored = {gap.line: gap.cut for gap in seed.gaps if gap.settled_by == "checkout"}
        return assemble(source, Problems(), self._forges, stored | cuts)

    def _cuts_to_keep(self, seed: Seed) -> dict[int, bool]:
        """What was located before stays whole. It may grow, unless that would undo another file or repository.

        So the right revision joins again what a later one parted, because lines had come between its halves.
        """
        records = (self._lock.located.get(excerpt.id, ()) for excerpt in seed.excerpts)
        known = [only_located_record(each) or next(iter(each), None) for each in records]
        cuts: dict[int, bool] = {}
        for excerpt, located in zip(seed.excerpts, known, strict=True):
            if located:
                cuts |= dict.fromkeys(range(excerpt.seed_lines[0] + 1, excerpt.seed_lines[1] + 1), False)
        firm = [
            located if located and telling_word_count(e.lines) else None
            for e, located in zip(seed.excerpts, known, strict=True)
        ]
        for excerpt, sides in zip(seed.excerpts[1:], pairwise(firm), strict=True):
            in_two_files = len({side.path for side in sides if side and side.path}) > 1
            if in_two_files or any(side and not is_source_of(side, self._checkout) for side in sides):
                cuts[excerpt.seed_lines[0]] = True
        return cuts


def _report_other_origin(source: Source, excerpt: Excerpt, matches: Sequence[Match], problems: Problems) -> None:
    """Warns if the checkout has an excerpt only elsewhere than its seed or notes say."""
    if (claim := stated_origin(excerpt)) and matches and not agreeing(matches, excerpt):
        who = "the notes give" if excerpt.origin_from == "notes" else "the seed gives"
        found = place_name(matches[0].origin) + (f" and {len(matches) - 1} more" if len(matches) > 1 else "")
        cause = f"{who} the origin {place_name(claim)}, which is kept, but the checkout has it at {found}"
        problems.warn(source.path, cause, excerpt.seed_lines[0])


def _cuts_around(pieces: Sequence[LineRange], seed: Seed) -> dict[int, bool]:
    """Notes may cut where no line is blank, so there can be more gaps inside the pieces than `cuts_of` knows."""
    inside = {line for first, last in pieces for line in range(first + 1, last + 1)}
    spans = [FoundExcerpt(piece, in_place=True) for piece in pieces]
    return {gap.line: False for gap in seed.gaps if gap.line in inside} | cuts_of(spans, seed.lines)


def _with_footprints(located: Records, seeds: Sequence[Seed], replaced: Container[str]) -> Records:
    """The records, with the cuts of these seeds in place of those that were corrected."""
    places = defaultdict(list)
    for seed in (seed for seed in seeds if seed.shape == "dump"):
        for excerpt in (each for each in seed.excerpts if each.id in located):
            # A `}` that is an excerpt in one place of a seed is not one in every place.
            name = seed.name if telling_word_count(excerpt.lines) else None
            places[excerpt.id].append(footprint_of(name, seed.lines, excerpt.seed_lines))
    records = {}
    for id_, (first, *rest) in located.items():
        known = [] if id_ in replaced else [*filter(None, [first.footprint]), *places[id_]]
        surroundings = tuple(sorted({digest for each in known for digest in each.surroundings}))
        records[id_] = replace(first, footprint=replace(known[0], surroundings=surroundings) if known else None), *rest
    return records


def _changed_cuts(before: Seed, after: Seed) -> list[tuple[int, bool]]:
    """Each line before which only one of two seeds is cut, and whether that is the later one."""
    were, are = ({excerpt.seed_lines[0] for excerpt in seed.excerpts} for seed in (before, after))
    return [(line, line in are) for line in sorted(were ^ are)]
