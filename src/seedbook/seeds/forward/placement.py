"""Where in the lock a former entry is kept: under its seed's present name, and beside what took its place."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from seedbook.seeds.store.lock import Entry


def renamed_seeds(
    past: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]
) -> dict[str, str]:
    """By its old name, the new name of each seed that was renamed, or whose excerpts mostly went into one other."""
    stood = [entry for entry in past if not entry.former]
    sizes = Counter(entry.seed for entry in stood)
    names = {}
    for old_name, destinations in _destinations(stood, present, main_successors).items():
        if old_name in destinations:
            continue
        [(name, count)] = destinations.most_common(1)
        if name not in sizes or 2 * count > sizes[old_name]:
            names[old_name] = name
    return names


def _destinations(
    stood: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]
) -> dict[str, Counter[str]]:
    """For each seed of the last build, how many of its excerpts, or their successors, each of today's seeds has."""
    before = {(entry.key, entry.seed) for entry in stood}
    now = {(entry.key, entry.seed) for entry in present}
    arrived_in = {entry.key: entry.seed for entry in present if (entry.key, entry.seed) not in before}
    destinations: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in stood:
        successor = main_successors.get(entry.key)
        if (entry.key, entry.seed) in now:
            destinations[entry.seed][entry.seed] += 1
        elif entry.key in arrived_in:
            destinations[entry.seed][arrived_in[entry.key]] += 1
        elif successor in arrived_in:
            destinations[entry.seed][arrived_in[successor]] += 1
    return destinations


def interleaved(past: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]) -> list[Entry]:
    """Today's entries, each followed by the former ones that stood there, so that an edit changes the lock in place."""
    followers = _former_entries(past, present, main_successors)
    entries = [entry for (leader, _), group in followers.items() if leader is None for entry in group]
    for entry in present:
        entries += [entry, *followers.pop((entry.key, entry.seed), ())]
    return entries


def _former_entries(
    past: Sequence[Entry], present: Sequence[Entry], main_successors: Mapping[str, str]
) -> dict[tuple[str | None, str], list[Entry]]:
    """Former entries, by the key and seed of the present one that they follow. At a seed's top that key is None."""
    past, departed = _departures(past, present)
    unplaced = set(departed)
    unclaimed = Counter((entry.key, entry.seed) for entry in present)
    leaders: dict[str, str] = {}
    followers: dict[tuple[str | None, str], list[Entry]] = defaultdict(list)
    for entry in past:
        stays_former = entry.former and entry.key in departed
        if unclaimed[entry.key, entry.seed] and not stays_former:
            unclaimed[entry.key, entry.seed] -= 1
            leaders[entry.seed] = entry.key
        elif entry.key in unplaced:
            unplaced.remove(entry.key)
            if (main_successors.get(entry.key), entry.seed) in unclaimed:
                leaders[entry.seed] = main_successors[entry.key]
            followers[leaders.get(entry.seed), entry.seed].append(entry._replace(former=True))
    return followers


def _departures(past: Sequence[Entry], present: Sequence[Entry]) -> tuple[list[Entry], set[str]]:
    """The past entries without former ones that a later departure replaces, and the keys that need a former entry."""
    stood = Counter(entry.key for entry in past if not entry.former)
    standing = Counter(entry.key for entry in present)
    # Losing one of several occurrences counts. Otherwise two branches could each delete one, and their merge the key.
    just_left = (stood - standing).keys()
    returned = standing.keys() - stood.keys()
    kept = [entry for entry in past if not (entry.former and entry.key in just_left)]
    still_away = {entry.key for entry in past if entry.former} - returned
    return kept, just_left | still_away
