"""Brings the lock up to date with the seeds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.model import Seed
from seedbook.seeds.forward.occurrences import OccurrenceKeys, with_keys
from seedbook.seeds.forward.reread import follow_reparsed
from seedbook.seeds.forward.successors import Paths, find_successors
from seedbook.seeds.store.lock import Entry, Lock, Run, in_file_order


def updated_lock(lock: Lock, seeds: Sequence[Seed]) -> Lock:
    """The lock with today's excerpts, and with the successors of those that have left the book."""
    excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
    stored, present = with_keys(lock, excerpts)
    texts = {entry.key: excerpt.lines for entry, excerpt in zip(present, excerpts, strict=True)}
    keys = OccurrenceKeys([*stored, *present])

    known = follow_reparsed(stored, seeds, keys)
    reread = {entry.key for entry in known if entry.became and not entry.former}

    # A merged lock may hold several records of one excerpt, each with the successors that one branch found.
    became: dict[str, set[Run]] = defaultdict(set)
    for entry in known:
        became[entry.key].update(run._replace(successor=_key_today(run.successor, keys)) for run in entry.became)
    searches = {seed.name for seed in seeds if seed.shape == "grep"}
    paths = Paths(
        {keys.of_excerpt(each): each.origin.path for each in excerpts if each.origin and each.seed in searches},
        {entry.key: origin.path for entry in known if (origin := lock.origin_of(entry))},
    )
    for key, runs in find_successors(known, present, texts, paths).items():
        if key not in reread:
            became[key].update(runs)

    main_successors = {
        key: max(sorted(runs), key=lambda run: run.length).successor for key, runs in became.items() if runs
    }
    names = _seed_names(stored, present, main_successors)
    past = [
        entry._replace(seed=names.get(entry.seed, entry.seed), became=_by_line(became[entry.key])) for entry in known
    ]
    return replace(lock, entries=in_file_order(_interleaved(past, present, main_successors)))


def _key_today(key: str, keys: OccurrenceKeys) -> str:
    """A successor's key, which changes if it has come to stand for an earlier occurrence too."""
    id_, _, mark = key.partition("-")
    return keys.of_link(id_, mark) or key


def _by_line(runs: set[Run]) -> tuple[Run, ...]:
    return tuple(sorted(runs, key=lambda run: (run.old, run)))


def _seed_names(past: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]) -> dict[str, str]:
    """The new name of each seed that was renamed, or whose excerpts mostly went into one other."""
    stood = [entry for entry in past if not entry.former]
    sizes = Counter(entry.seed for entry in stood)
    unmoved = {(entry.key, entry.seed) for entry in stood}
    standing = {(entry.key, entry.seed) for entry in present}
    arrived_in = {entry.key: entry.seed for entry in present if (entry.key, entry.seed) not in unmoved}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in stood:
        if (entry.key, entry.seed) in standing:
            votes[entry.seed][entry.seed] += 1
        elif seed := arrived_in.get(entry.key) or arrived_in.get(main_successors.get(entry.key, "")):
            votes[entry.seed][seed] += 1
    names = {}
    for old_name, counts in votes.items():
        [(name, count)] = counts.most_common(1)
        if old_name not in counts and (name not in sizes or 2 * count > sizes[old_name]):
            names[old_name] = name
    return names


def _departures(past: Sequence[Entry], present: Sequence[Entry]) -> tuple[list[Entry], set[str]]:
    """The past entries, less former ones that a later departure replaces, and the keys that need a former one.

    Losing one of several occurrences counts. Otherwise two branches could each delete one, and their merge the key.
    """
    stood = Counter(entry.key for entry in past if not entry.former)
    standing = Counter(entry.key for entry in present)
    fewer = (stood - standing).keys()
    returned = standing.keys() - stood.keys()
    kept = [entry for entry in past if not (entry.former and entry.key in fewer)]
    return kept, fewer | {entry.key for entry in past if entry.former and entry.key not in returned}


def _interleaved(past: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]) -> list[Entry]:
    """Today's entries, each followed by the former ones that stood there, so that an edit changes the lock in place."""
    past, departed = _departures(past, present)
    unplaced = set(departed)
    unclaimed = Counter((entry.key, entry.seed) for entry in present)
    last_standing: dict[str, str] = {}
    followers: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in past:
        if unclaimed[entry.key, entry.seed] and not (entry.former and entry.key in departed):
            unclaimed[entry.key, entry.seed] -= 1
            last_standing[entry.seed] = entry.key
        elif entry.key in unplaced:
            unplaced.remove(entry.key)
            if (main_successors.get(entry.key), entry.seed) in unclaimed:
                last_standing[entry.seed] = main_successors[entry.key]
            followers[last_standing.get(entry.seed), entry.seed].append(entry._replace(former=True))
    entries = [entry for (anchor, _), group in followers.items() if anchor is None for entry in group]
    for entry in present:
        entries += [entry, *followers.pop((entry.key, entry.seed), ())]
    return entries
