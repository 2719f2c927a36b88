"""Works out the marks that the lock leaves out while a text has stood in only one place."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from seedbook.base.core.origin import Origin
from seedbook.base.core.urls import place_mark
from seedbook.seeds.forward.occurrences import CONTESTED
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Entry


def with_missing_marks(stored: Sequence[Entry], today: Sequence[Entry], records: Sequence[Located]) -> list[Entry]:
    """The lock's entries for one ID, with a mark for each whose place can be told.

    `today` has the ID's present entries with their marks, and `records` its located places, the latest first.
    """
    if all(entry.marks for entry in stored):
        return list(stored)
    oldest_first = [record.origin for record in reversed(records) if record.origin]
    marked = list(_marked_as_today(stored, today))
    marked = list(_marked_by_spare_origins(marked, oldest_first))
    if any(entry.at or entry.marks for entry in stored):
        return marked  # the lock has given out their keys already
    paths = {entry.path for entry in stored if entry.path and not entry.former}
    return list(_with_first_keys(marked, oldest_first, is_contested=len(paths) > 1))


def _marked_as_today(stored: Sequence[Entry], today: Sequence[Entry]) -> Iterator[Entry]:
    """The entries, each marked as its present counterpart is, where a seed has the text as often as it had."""
    counts = Counter(entry.seed for entry in stored if not entry.former)
    today_by_seed = {seed: list(entries) for seed, entries in groupby(today, lambda entry: entry.seed)}
    counterparts = {seed: iter(entries) for seed, entries in today_by_seed.items() if len(entries) == counts[seed]}
    for entry in stored:
        if entry.former or entry.seed not in counterparts:
            yield entry
            continue
        now = next(counterparts[entry.seed])
        if not entry.marks and entry.variant in ("", now.variant):
            yield entry._replace(marks=now.marks, variant=now.variant, origin=now.origin)
        else:
            yield entry


def _marked_by_spare_origins(entries: Sequence[Entry], origins: Sequence[Origin]) -> Iterator[Entry]:
    """The entries, where each without a mark gets that of the first origin which fits its path and is no other's."""
    taken = {mark for entry in entries for mark in entry.marks}
    spare = [origin for origin in origins if place_mark(origin) not in taken]
    for entry in entries:
        origin = next((origin for origin in spare if entry.variant in ("", origin.path)), None)
        if entry.marks or not origin:
            yield entry
            continue
        spare.remove(origin)
        yield entry._replace(marks=(place_mark(origin),), variant=origin.path, origin=entry.origin or origin)


def _with_first_keys(entries: Sequence[Entry], origins: Sequence[Origin], *, is_contested: bool) -> Iterator[Entry]:
    """The entries, where one place keeps the link with no mark, and every other gets its mark for a key.

    If branches gave that link to several files, it `is_contested`, and means none of them.
    """
    ages: dict[str, int] = {}
    for age, origin in enumerate(origins):
        ages.setdefault(place_mark(origin), age)

    def seniority(entry: Entry) -> tuple[int, bool, str]:
        # `add` gave the link with no mark to the first place that it located, and a page to the first in the book.
        return ages.get(entry.marks[0], len(ages)), entry.former, entry.seed

    first = min((entry for entry in entries if entry.marks), key=seniority, default=None)
    for entry in entries:
        if not (first and entry.marks):
            yield entry
        elif entry.marks != first.marks:
            yield entry._replace(at=entry.marks[0])
        elif is_contested:
            yield entry._replace(marks=(*entry.marks, CONTESTED))
        else:
            yield entry
