"""Finds the successors of the excerpts that left the book, and where in them each line went.

Pairs are judged from the most alike down, and each uses up the lines that it explains. So an edited excerpt goes to
its own later form, and a deleted look-alike does not.
"""

from collections.abc import Mapping, Sequence

from seedbook.seeds.forward.changes import Change, candidate_pairs, changes_in, fresh_lines, shared_lines
from seedbook.seeds.forward.claims import Claims, Paths, is_other_code
from seedbook.seeds.forward.kept_lines import KeptLines
from seedbook.seeds.forward.line_weights import LineWeights
from seedbook.seeds.forward.runs import runs_of
from seedbook.seeds.store.lock import Entry, Run


def find_successors(
    past: Sequence[Entry], present: Sequence[Entry], texts: Mapping[str, Sequence[str]], paths: Paths
) -> dict[str, list[Run]]:
    """By key, where the lines went of each excerpt that has just left the book, or left earlier with no successor.

    `texts` has the lines of each present entry, by key.
    """
    stood = [entry for entry in past if not entry.former]
    arrivals = changes_in(present, stood)
    if not arrivals:
        return {}
    gone = [entry for entry in past if entry.former and not entry.became and entry.key not in texts]
    departures = changes_in(stood, present) + [Change(entry, {}) for entry in gone]
    if not departures:
        return {}

    claims = Claims(past, LineWeights(present, _texts_by_hash(arrivals, texts)), paths)
    _hand_on_lines(departures, arrivals, claims, texts)

    found: dict[str, list[Run]] = {}
    for old in departures:
        if old.runs and old.entry.key not in texts:
            found.setdefault(old.entry.key, old.runs)
    return found


def _hand_on_lines(
    departures: list[Change], arrivals: list[Change], claims: Claims, texts: Mapping[str, Sequence[str]]
) -> None:
    """Gives each excerpt that left the runs of its lines that stand in those which arrived, strongest claim first."""
    kept_lines = KeptLines(arrivals, texts)
    pairs = [
        (old, new)
        for old, new in candidate_pairs(departures, arrivals)
        if not is_other_code(old, new, texts[new.entry.key])
    ]
    pairs.sort(key=lambda pair: claims.rank(*pair))
    # Weaker claims come in later rounds, when the stronger ones have used up their lines.
    for has_a_claim in (claims.continues, claims.took_over_lines, claims.is_the_same_hunk):
        for old, new in pairs:
            if has_a_claim(old, new):
                _join(old, new, kept_lines)


def _texts_by_hash(arrivals: Sequence[Change], texts: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """The text of each line of the excerpts that arrived, by its hash."""
    by_hash: dict[str, str] = {}
    for new in arrivals:
        by_hash.update(zip(new.hashes, texts[new.entry.key], strict=True))
    return by_hash


def _join(old: Change, new: Change, kept_lines: KeptLines) -> None:
    """Makes an arrival a successor of a departure: adds the runs of lines that it kept, and uses those lines up."""
    fresh = fresh_lines(old, new)
    # Merged excerpts each have their own part of the successor; two branches' forms of one excerpt share it all.
    has_own_part = bool(old.runs) or 2 * fresh.total() >= shared_lines(old, new).total()
    kept = kept_lines.between(old, new, taken=new.paired if has_own_part else set())

    old.runs += runs_of(kept, new.entry.key)
    if not old.runs:
        # The lock names a successor only in a run. One over lines that differ carries none of them.
        old.runs = [Run(new.entry.key, 1, 1, 1)]
    old.paired.update(kept.keys())
    if has_own_part:
        new.paired.update(kept.values())
    old.is_joined = new.is_joined = True
    old.unexplained -= fresh
    new.unexplained -= fresh
