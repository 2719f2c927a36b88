"""Brings the lock up to date with the seeds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.model import Seed
from seedbook.seeds.forward.claims import Paths
from seedbook.seeds.forward.keying import with_keys
from seedbook.seeds.forward.occurrences import OccurrenceKeys
from seedbook.seeds.forward.placement import interleaved, renamed_seeds
from seedbook.seeds.forward.reread import follow_reparsed
from seedbook.seeds.forward.successors import find_successors
from seedbook.seeds.store.lock import Entry, Lock, Run, in_file_order


def updated_lock(lock: Lock, seeds: Sequence[Seed]) -> Lock:
    """The lock with today's excerpts, and with the successors of those that have left the book."""
    excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
    stored, present = with_keys(lock, excerpts)
    keys = OccurrenceKeys([*stored, *present])
    past = follow_reparsed(stored, seeds, keys)

    texts = {entry.key: excerpt.lines for entry, excerpt in zip(present, excerpts, strict=True)}
    found = find_successors(past, present, texts, _paths(lock, past, seeds, keys))
    past = _with_successors(past, found, keys)

    main_successors = {entry.key: _main_successor(entry) for entry in past if entry.became}
    names = renamed_seeds(stored, present, main_successors)
    past = [entry._replace(seed=names.get(entry.seed, entry.seed)) for entry in past]
    return replace(lock, entries=in_file_order(interleaved(past, present, main_successors)))


def _paths(lock: Lock, past: Sequence[Entry], seeds: Sequence[Seed], keys: OccurrenceKeys) -> Paths:
    """The paths of today's hunks of search output, and those that the lock has of past entries."""
    hunks = [excerpt for seed in seeds if seed.shape == "grep" for excerpt in seed.excerpts]
    return Paths(
        today={keys.of_excerpt(hunk): hunk.origin.path for hunk in hunks if hunk.origin},
        earlier={entry.key: origin.path for entry in past if (origin := lock.origin_of(entry))},
    )


def _with_successors(past: Sequence[Entry], found: Mapping[str, list[Run]], keys: OccurrenceKeys) -> list[Entry]:
    """The past entries, each with all runs of its key: those that are stored, and those that were just `found`."""
    # A merged lock may hold several records of one excerpt, each with the successors that one branch found.
    became: dict[str, set[Run]] = defaultdict(set)
    for entry in past:
        became[entry.key].update(run._replace(successor=_key_today(run.successor, keys)) for run in entry.became)
    tied = {entry.key for entry in past if entry.tied}
    reread = {entry.key for entry in past if entry.became and not entry.former}
    for key in found.keys() - reread:
        became[key].update(found[key])
        tied.add(key)
    return [entry._replace(became=_by_line(became[entry.key]), tied=entry.key in tied) for entry in past]


def _key_today(key: str, keys: OccurrenceKeys) -> str:
    """The key that an occurrence has now. It changes when the occurrence comes to stand for an earlier one too."""
    id_, _, mark = key.partition("-")
    return keys.of_link(id_, mark) or key


def _by_line(runs: set[Run]) -> tuple[Run, ...]:
    """The runs in the order of their lines in the former excerpt."""
    return tuple(sorted(runs, key=lambda run: (run.old, run)))


def _main_successor(entry: Entry) -> str:
    """The key of the successor that has an entry's longest run."""
    return max(sorted(entry.became), key=lambda run: run.length).successor
