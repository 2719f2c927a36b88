"""Finds a project's excerpts in a checkout, and works out what the lock should keep of that."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from seedbook.core.model import Excerpt, LineRange, Origin, Seed
from seedbook.core.problems import Problems
from seedbook.core.progress import with_progress
from seedbook.golang.stock import telling_word_count
from seedbook.origins.checkout import Checkout
from seedbook.origins.facts import facts_of
from seedbook.origins.footprints import Span, cuts_of, footprint_of
from seedbook.origins.index import LineIndex, Match, place_name
from seedbook.origins.recut import Recutter
from seedbook.origins.stored import agrees, assemble_with_cuts, claims_origin
from seedbook.reading.assemble import assemble
from seedbook.reading.sources import Source
from seedbook.store.located import Footprint, Located
from seedbook.store.lock import Lock

_NOTES_CUT = "the notes cut here, and win, but the checkout holds the lines on both sides together"
_NOTES_JOIN = "the notes forbid a cut here, and win, but in the checkout the two sides do not stand together"


@dataclass(frozen=True)
class Findings:
    seeds: Sequence[Seed]
    """As a build will cut them with `lock`."""
    lock: Lock
    matches: Mapping[str, Sequence[Match]]
    """By excerpt ID."""
    recut: Mapping[str, Sequence[tuple[int, bool]]]
    """By seed, the line of each cut that changed, and whether an excerpt now starts there."""

    @property
    def excerpts(self) -> list[Excerpt]:
        return [excerpt for seed in self.seeds for excerpt in seed.excerpts]


class Locator:
    def __init__(self, sources: Sequence[Source], lock: Lock, checkout: Checkout, forges: Mapping[str, str]) -> None:
        self._sources = sources
        self._lock = lock
        self._checkout = checkout
        self._forges = forges
        self._before = [assemble_with_cuts(source, lock, Problems(), forges) for source in sources]
        wanted = (line for seed in self._before for excerpt in seed.excerpts for line in excerpt.lines)
        self._index = LineIndex(checkout, wanted)
        self._matches: dict[str, list[Match]] = {}

    def locate(self, problems: Problems, *, with_facts: bool) -> Findings:
        pairs = with_progress(zip(self._sources, self._before, strict=True), "Matching", len(self._sources))
        recut = [self._recut(source, seed, problems) for source, seed in pairs]
        lock = replace(self._lock, located=self._located(recut, with_facts=with_facts))
        seeds = [assemble_with_cuts(source, lock, problems, self._forges) for source in self._sources]
        for source, seed in zip(self._sources, seeds, strict=True):
            self._report_other_origins(source, seed, problems)
        matches = {excerpt.id: self._matches_of(excerpt) for seed in seeds for excerpt in seed.excerpts}
        changes = {new.name: _changed_cuts(old, new) for old, new in zip(self._before, seeds, strict=True)}
        return Findings(seeds, lock, matches, changes)

    def _matches_of(self, excerpt: Excerpt) -> list[Match]:
        if excerpt.id not in self._matches:
            self._matches[excerpt.id] = self._index.find(excerpt.lines)
        return self._matches[excerpt.id]

    def _recut(self, source: Source, seed: Seed, problems: Problems) -> Seed:
        if seed.shape != "dump" or not seed.excerpts:
            return seed
        recutter = Recutter(seed, self._index, self._checkout)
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
        known = [self._lock.located.get(excerpt.id) for excerpt in seed.excerpts]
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
            if in_two_files or any(side and not self._checkout.is_source_of(side) for side in sides):
                cuts[excerpt.seed_lines[0]] = True
        return cuts

    def _located(self, seeds: Sequence[Seed], *, with_facts: bool) -> dict[str, Located]:
        occurrences: dict[str, list[tuple[Seed, Excerpt]]] = defaultdict(list)
        for seed in seeds:
            for excerpt in seed.excerpts:
                occurrences[excerpt.id].append((seed, excerpt))
        picks = {id_: self._pick([excerpt for _, excerpt in places]) for id_, places in occurrences.items()}
        facts = facts_of(filter(None, picks.values()), self._checkout) if with_facts else {}

        located = {}
        for id_, places in occurrences.items():
            entry, pick, matches = self._lock.located.get(id_), picks[id_], self._matches[id_]
            pinned = entry if entry and entry.path else None
            if pick and (pinned is None or self._checkout.is_source_of(pinned)):
                entry = replace(
                    self._in_this_repository(pinned),
                    path=pick.path,
                    lines=pick.lines,
                    one_of_several=len(matches) > 1,
                    facts=facts.get(pick),
                )
            elif matches and entry is None:
                entry = self._in_this_repository(None)
            if entry:
                located[id_] = replace(entry, footprint=_footprint(places))
        return located

    def _in_this_repository(self, earlier: Located | None) -> Located:
        """A clone with no remote, or a shallow one, does not forget what another clone knew."""
        repo, root = (earlier.repo, earlier.root) if earlier else (None, None)
        checkout = self._checkout
        return Located(checkout.commit, checkout.address or repo, checkout.root or root)

    def _pick(self, occurrences: Sequence[Excerpt]) -> Match | None:
        """The only match, or else the only one that agrees with an origin that the seed or its notes state.

        A path that is given in full wins over one that only ends like it, as a copy under vendor/ does.
        """
        matches = self._matches_of(occurrences[0])
        if len(matches) > 1:
            stated = [excerpt.origin for excerpt in occurrences if excerpt.origin]
            matches = [match for match in matches if any(_bears_out(match, origin) for origin in stated)]
            paths = {origin.path.removeprefix("./") for origin in stated}
            matches = [match for match in matches if match.path in paths] or matches
        return matches[0] if len(matches) == 1 else None

    def _report_other_origins(self, source: Source, seed: Seed, problems: Problems) -> None:
        for excerpt in seed.excerpts:
            stated, matches = excerpt.origin, self._matches_of(excerpt)
            if stated is None or not claims_origin(excerpt) or not matches:
                continue
            if not any(_bears_out(match, stated) for match in matches):
                who = "the notes give" if excerpt.origin_from == "notes" else "the seed gives"
                found = place_name(matches[0]) + (f" and {len(matches) - 1} more" if len(matches) > 1 else "")
                cause = f"{who} the origin {place_name(stated)}, which is kept, but the checkout has it at {found}"
                problems.warn(source.path, cause, excerpt.seed_lines[0])


def _bears_out(match: Match, stated: Origin) -> bool:
    return agrees(stated, Origin(match.path, match.lines))


def _cuts_around(pieces: Sequence[LineRange], seed: Seed) -> dict[int, bool]:
    """Notes may cut where no line is blank, so there can be more gaps inside the pieces than `cuts_of` knows."""
    inside = {line for first, last in pieces for line in range(first + 1, last + 1)}
    spans = [Span(piece, in_place=True) for piece in pieces]
    return {gap.line: False for gap in seed.gaps if gap.line in inside} | cuts_of(spans, seed.lines)


def _footprint(places: Sequence[tuple[Seed, Excerpt]]) -> Footprint | None:
    # A `}` that is an excerpt in one place of a seed is not one in every place.
    footprints = [
        footprint_of(seed.name if telling_word_count(excerpt.lines) else None, seed.lines, excerpt.seed_lines)
        for seed, excerpt in places
        if seed.shape == "dump"
    ]
    surroundings = sorted({digest for footprint in footprints for digest in footprint.surroundings})
    return replace(footprints[0], surroundings=tuple(surroundings)) if footprints else None


def _changed_cuts(before: Seed, after: Seed) -> list[tuple[int, bool]]:
    were, are = ({excerpt.seed_lines[0] for excerpt in seed.excerpts} for seed in (before, after))
    return [(line, line in are) for line in sorted(were ^ are)]
