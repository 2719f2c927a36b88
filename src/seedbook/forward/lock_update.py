"""Brings the lock up to date with the seeds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from seedbook.core.model import Seed
from seedbook.forward.reread import with_rereadings
from seedbook.forward.successors import Hunks, find_successors
from seedbook.store.lock import Entry, Lock, Run, in_file_order, line_hash


def updated(lock: Lock, seeds: Sequence[Seed]) -> Lock:
    """The lock with today's excerpts, and with the successors of those that have left the book."""
    excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
    present = [Entry(e.id, e.seed, tuple(map(line_hash, e.lines))) for e in excerpts]
    texts = {excerpt.id: excerpt.lines for excerpt in excerpts}

    known = with_rereadings(lock.entries, seeds)
    reread = {entry.id for entry in known if entry.became and not entry.former}

    # A merged lock may hold several records of one excerpt, each with the successors that one branch found.
    became: dict[str, set[Run]] = defaultdict(set)
    for entry in known:
        became[entry.id].update(entry.became)
    found = (excerpt for seed in seeds if seed.shape == "grep" for excerpt in seed.excerpts)
    hunks = Hunks(
        {excerpt.id: excerpt.origin.path for excerpt in found if excerpt.origin},
        {id_: origin.path for id_ in lock.located if (origin := lock.origin_of(id_))},
    )
    for id_, runs in find_successors(known, present, texts, hunks).items():
        if id_ not in reread:
            became[id_].update(runs)

    heirs = {id_: max(sorted(runs), key=lambda run: run.length).successor for id_, runs in became.items() if runs}
    names = _seed_names(lock.entries, present, heirs)
    past = [
        entry._replace(seed=names.get(entry.seed, entry.seed), became=_by_line(became[entry.id])) for entry in known
    ]
    entries = in_file_order(_interleaved(past, present, heirs))
    written = {id_: origin for id_, origin in lock.written.items() if id_ not in texts}
    written |= {e.id: e.origin for e in reversed(excerpts) if e.origin and e.origin.url and e.origin.commit}
    return Lock(entries, lock.located, written)


def _by_line(runs: set[Run]) -> tuple[Run, ...]:
    return tuple(sorted(runs, key=lambda run: (run.old, run)))


def _seed_names(past: Sequence[Entry], present: Sequence[Entry], heirs: Mapping[str, str]) -> dict[str, str]:
    """The new name of each seed that was renamed, or whose excerpts mostly went into one other."""
    stood = [entry for entry in past if not entry.former]
    sizes = Counter(entry.seed for entry in stood)
    unmoved = {(entry.id, entry.seed) for entry in stood}
    standing = {(entry.id, entry.seed) for entry in present}
    arrived_in = {entry.id: entry.seed for entry in present if (entry.id, entry.seed) not in unmoved}
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in stood:
        if (entry.id, entry.seed) in standing:
            votes[entry.seed][entry.seed] += 1
        elif seed := arrived_in.get(entry.id) or arrived_in.get(heirs.get(entry.id, "")):
            votes[entry.seed][seed] += 1
    names = {}
    for old_name, counts in votes.items():
        [(name, count)] = counts.most_common(1)
        if old_name not in counts and (name not in sizes or 2 * count > sizes[old_name]):
            names[old_name] = name
    return names


def _departures(past: Sequence[Entry], present: Sequence[Entry]) -> tuple[list[Entry], set[str]]:
    """The past entries, less former ones that a later departure replaces, and the IDs that need a former one.

    Losing one of several occurrences counts. Otherwise two branches could each delete one, and their merge the ID.
    """
    stood = Counter(entry.id for entry in past if not entry.former)
    standing = Counter(entry.id for entry in present)
    fewer = (stood - standing).keys()
    returned = standing.keys() - stood.keys()
    kept = [entry for entry in past if not (entry.former and entry.id in fewer)]
    return kept, fewer | {entry.id for entry in past if entry.former and entry.id not in returned}


def _interleaved(past: Sequence[Entry], present: Sequence[Entry], heirs: Mapping[str, str]) -> list[Entry]:
    """Today's entries, each followed by the former ones that stood there, so that an edit changes the lock in place."""
    past, departed = _departures(past, present)
    unplaced = set(departed)
    unclaimed = Counter((entry.id, entry.seed) for entry in present)
    last_standing: dict[str, str] = {}
    followers: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in past:
        if unclaimed[entry.id, entry.seed] and not (entry.former and entry.id in departed):
            unclaimed[entry.id, entry.seed] -= 1
            last_standing[entry.seed] = entry.id
        elif entry.id in unplaced:
            unplaced.remove(entry.id)
            if (heirs.get(entry.id), entry.seed) in unclaimed:
                last_standing[entry.seed] = heirs[entry.id]
            followers[last_standing.get(entry.seed), entry.seed].append(entry._replace(former=True))
    entries = [entry for (anchor, _), group in followers.items() if anchor is None for entry in group]
    for entry in present:
        entries += [entry, *followers.pop((entry.id, entry.seed), ())]
    return entries
