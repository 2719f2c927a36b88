"""Gives each occurrence of an excerpt a key that lasts, so that a link keeps its file where a text stands in several.

The key is the ID for the occurrence that was published first, which a link with no `?at=` means. For any other it is
the ID and that occurrence's first mark. A mark is a digest of the origin; when that changes, the old mark is kept too.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby

from seedbook.base.core.identity import digest
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import Origin
from seedbook.base.core.urls import place_mark
from seedbook.base.golang.boilerplate import is_signature, telling_word_count
from seedbook.seeds.reading.stored import stated_origin
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Entry, Lock, line_hash

_Test = Callable[[Entry, Entry], bool]
_FEWEST_WORDS = 3
CONTESTED = "contested"
"""Among an ID's marks, says that two branches each gave the link with no mark to another file."""


class OccurrenceKeys:
    """Looks keys up in a lock that is up to date."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._by_mark: dict[str, dict[str, str]] = defaultdict(dict)
        for entry in sorted((each for each in entries if each.marks), key=lambda each: not each.former):
            self._by_mark[entry.id] |= dict.fromkeys(entry.marks, entry.key)

    def of_excerpt(self, excerpt: Excerpt) -> str:
        """The key of an occurrence in the book."""
        return (
            self.marks_of(excerpt.id).get(mark_of(excerpt), excerpt.id) if excerpt.id in self._by_mark else excerpt.id
        )

    def of_link(self, id_: str, mark: str | None) -> str | None:
        """The key that a link means. None if its text stands in several places, and nothing tells which is meant."""
        marks = self.marks_of(id_)
        return marks.get(mark) if mark and marks else None if CONTESTED in marks else id_

    def marks_of(self, id_: str) -> Mapping[str, str]:
        """The key for each mark of an ID. It has none while its text has only stood in one place."""
        return self._by_mark.get(id_, {})


def mark_of(excerpt: Excerpt) -> str:
    """What follows `?at=` in a new link to this occurrence."""
    return place_mark(excerpt.origin) if excerpt.origin or not _variant(excerpt) else digest(_variant(excerpt))[:6]


def with_keys(lock: Lock, excerpts: Sequence[Excerpt]) -> tuple[list[Entry], list[Entry]]:
    """The lock's entries and one for each of today's excerpts, in their orders, with the same keys where they match."""
    past = list(lock.entries)
    present = [
        Entry(each.id, each.seed, tuple(map(line_hash, each.lines)), variant=_variant(each)) for each in excerpts
    ]
    indexes: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, entries in enumerate((past, present)):
        for index, entry in enumerate(entries):
            indexes[entry.id][side].append(index)
    for id_, (olds, news) in indexes.items():
        today = [present[at]._replace(marks=(mark_of(excerpts[at]),), origin=excerpts[at].origin) for at in news]
        records = lock.located.get(id_, ())
        origins = [record.origin for record in reversed(records) if record.origin]
        differ = partial(_are_other_lines, excerpts[news[0]].lines if news else (), records)
        earlier, today = _paired(_with_missing_marks([past[at] for at in olds], today, origins), today, differ)
        is_repeated = any(entry.at for entry in (*earlier, *today)) or any(past[at].marks for at in olds)
        for entries, places, keyed in ((past, olds, earlier), (present, news, today)):
            for at, entry in zip(places, keyed, strict=True):
                # Nothing but a permalink from notes need be kept of a text that has stood in one place.
                written = entry.origin if entry.origin and entry.origin.url and entry.origin.commit else None
                variant = entries[at].variant
                entries[at] = entry if is_repeated else entry._replace(marks=(), origin=written, variant=variant)
    return past, present


def is_same_file(one: Entry, other: Entry) -> bool:
    """Whether both have a path, and one that may be the same: grep may have run in a folder above or below."""
    ours, theirs = f"/{one.path}", f"/{other.path}"
    return bool(one.path and other.path) and (ours.endswith(theirs) or theirs.endswith(ours))


def _variant(excerpt: Excerpt) -> str:
    """What tells an occurrence from the same lines elsewhere: its path, or else indentation that has a meaning."""
    if excerpt.origin and (stated_origin(excerpt) or excerpt.origin.commit):
        return excerpt.origin.path.removeprefix("./")
    if excerpt.language == "go" and not any("`" in line for line in excerpt.lines):
        return ""
    indents = [len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip()) for line in excerpt.lines if line.strip()]
    levels = {indent: level for level, indent in enumerate(sorted(set(indents)))}
    return f":{digest(str([levels[each] for each in indents]))}"


def _with_missing_marks(entries: Sequence[Entry], today: Sequence[Entry], origins: Sequence[Origin]) -> list[Entry]:
    """Gives marks to entries that have none: from today's excerpts in their seeds, or from the oldest origins."""
    if all(entry.marks for entry in entries):
        return list(entries)
    sizes = Counter(entry.seed for entry in entries if not entry.former)
    in_seed = {seed: list(some) for seed, some in groupby(today, lambda entry: entry.seed)}
    namesakes = {seed: iter(some) for seed, some in in_seed.items() if len(some) == sizes[seed]}
    known = []
    for entry in entries:
        now = next(namesakes[entry.seed]) if entry.seed in namesakes and not entry.former else None
        is_it = now and not entry.marks and entry.variant in ("", now.variant)
        known.append(
            entry._replace(marks=now.marks, variant=now.variant, origin=now.origin) if now and is_it else entry
        )
    taken = {mark for entry in known for mark in entry.marks}
    spare = [origin for origin in origins if place_mark(origin) not in taken]
    for index, entry in enumerate(known):
        origin = next((each for each in spare if entry.variant in ("", each.path)), None)
        if origin and not entry.marks:
            spare.remove(origin)
            known[index] = entry._replace(
                marks=(place_mark(origin),), variant=origin.path, origin=entry.origin or origin
            )
    if any(entry.at or entry.marks for entry in entries):
        return known
    # `add` gave a link without a mark to the first place that it located, and a page to the first in the book.
    ages = {place_mark(origin): age for age, origin in reversed(list(enumerate(origins)))}
    marked = [entry for entry in known if entry.marks]
    first = min(marked, key=lambda entry: (ages.get(entry.marks[0], len(ages)), entry.former, entry.seed), default=None)
    is_contested = len({entry.path for entry in entries if entry.path and not entry.former}) > 1
    for index, entry in enumerate(known):
        if first and entry.marks and entry.marks != first.marks:
            known[index] = entry._replace(at=entry.marks[0])
        elif entry.marks and is_contested:
            known[index] = entry._replace(marks=(*entry.marks, CONTESTED))
    return known


def _paired(earlier: Sequence[Entry], today: Sequence[Entry], differ: _Test) -> tuple[list[Entry], list[Entry]]:
    """Both lists of one ID's entries, with each of today's under the key of the earlier one that it continues."""
    waiting = {entry.at: entry for entry in sorted(earlier, key=lambda entry: (bool(entry.at), entry.former))[::-1]}
    places = {entry.marks[0]: entry for entry in reversed(today)}
    continued: dict[str, str] = {}
    """By an earlier `at`, today's mark."""
    for matches, may_share in _WAYS_TO_MATCH:
        for old in list(waiting.values())[::-1]:
            free = (mark for mark in list(places)[::-1] if may_share or mark not in continued.values())
            found = (mark for mark in free if matches(old, places[mark]) and not differ(old, places[mark]))
            if mark := next(found, None):
                continued[old.at] = mark
                del waiting[old.at]
    ats = {mark: min((at for at in continued if continued[at] == mark), default=mark) for mark in places}
    if not earlier and today:
        ats[today[0].marks[0]] = ""
    marks = {
        mark: {mark, *(m for old in earlier if continued.get(old.at) == mark for m in old.marks)} for mark in places
    }
    return (
        [old._replace(at=ats[continued[old.at]]) if old.at in continued else old for old in earlier],
        [new._replace(at=ats[new.marks[0]], marks=tuple(sorted(marks[new.marks[0]]))) for new in today],
    )


def _are_other_lines(text: Sequence[str], records: Sequence[Located], old: Entry, new: Entry) -> bool:
    """Whether two stated places may only look alike: they are in two declarations, or their text is as `return nil`."""
    by_mark = {place_mark(record.origin): record for record in records if record.stated}
    if new.marks[0] in old.marks or any(map(is_signature, text)):
        return False
    if not (pair := [by_mark[mark] for mark in (*old.marks, *new.marks) if mark in by_mark])[1:]:
        return False
    return telling_word_count(text) < _FEWEST_WORDS or len({each.facts and each.facts.enclosing for each in pair}) > 1


def _are_two_files(old: Entry, new: Entry) -> bool:
    """Whether their paths differ, and are sure to start at the repository's root, as those with a commit do."""
    return old.path != new.path and all(entry.origin and entry.origin.commit for entry in (old, new))


def _is_of_unknown_file(old: Entry, new: Entry) -> bool:
    """Whether neither a path nor indentation tells them apart, since only one of them has it."""
    kinds = {"path" if entry.path else "indentation" if entry.variant else None for entry in (old, new)}
    return kinds not in ({"path"}, {"indentation"})


def _is_later_copy(old: Entry, new: Entry) -> bool:
    commits = {entry.origin and entry.origin.commit for entry in (old, new)}
    return not old.variant or (old.variant == new.variant and len(commits) > 1)


_WAYS_TO_MATCH: Sequence[tuple[_Test, bool]] = (
    (lambda old, new: new.marks[0] in old.marks, True),
    (lambda old, new: old.seed == new.seed and old.variant == new.variant, False),
    (lambda old, new: old.variant == new.variant, False),
    (lambda old, new: is_same_file(old, new) and not _are_two_files(old, new), False),
    (lambda old, new: old.seed == new.seed and not old.former and not _are_two_files(old, new), False),
    (_is_of_unknown_file, False),
    (_is_later_copy, True),
)
"""From the surest. With True, one of today's may continue several earlier ones."""
