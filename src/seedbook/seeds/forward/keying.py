"""Makes an entry for each of today's excerpts, under the key of the lock's occurrence that it continues."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import lru_cache

from seedbook.base.core.model import Excerpt
from seedbook.base.core.urls import place_mark
from seedbook.base.golang.boilerplate import is_signature, telling_word_count
from seedbook.seeds.forward.declared import extents_in
from seedbook.seeds.forward.first_marks import with_missing_marks
from seedbook.seeds.forward.layout import layout_of
from seedbook.seeds.forward.occurrences import is_same_file, mark_of, variant_of
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Entry, Lock, line_hash

_FEWEST_WORDS = 3
"""A text with fewer words of its own, such as `return nil`, is not known again in another place."""

_File = tuple[str, str | None]
"""A seed's name and a path."""


def with_keys(lock: Lock, excerpts: Sequence[Excerpt]) -> tuple[list[Entry], list[Entry]]:
    """The lock's entries and one for each excerpt, in their orders. Those of one occurrence have one key."""
    past = list(lock.entries)
    present = [_entry_of(excerpt) for excerpt in excerpts]
    edited_files = _files_with_new_text(past, present)
    past_indexes = _indexes_by_id(past)
    present_indexes = _indexes_by_id(present)
    for id_ in past_indexes.keys() | present_indexes.keys():
        olds, news = past_indexes[id_], present_indexes[id_]
        text = excerpts[news[0]].lines if news else ()
        records = lock.located.get(id_, ())
        today = [present[at]._replace(marks=(mark_of(excerpts[at]),), origin=excerpts[at].origin) for at in news]
        earlier = with_missing_marks([past[at] for at in olds], today, records)
        continued = _Matcher(text, records, edited_files).continuations(earlier, today)
        earlier, today = _with_shared_keys(earlier, today, continued)

        is_repeated = any(entry.at for entry in (*earlier, *today)) or any(past[at].marks for at in olds)
        for at, entry in zip(olds, earlier, strict=True):
            past[at] = entry if is_repeated else _without_marks(entry, past[at].variant)
        for at, entry in zip(news, today, strict=True):
            present[at] = entry if is_repeated else _without_marks(entry, entry.variant)
    return past, present


def _entry_of(excerpt: Excerpt) -> Entry:
    """What the lock keeps of an excerpt, before it has a key."""
    hashes, layout = _hashes_and_layout(excerpt.lines)
    declares = extents_in(excerpt.lines) if excerpt.language == "go" else ()
    return Entry(excerpt.id, excerpt.seed, hashes, variant=variant_of(excerpt), layout=layout, declares=declares)


@lru_cache(maxsize=16384)  # a preview asks again after each save
def _hashes_and_layout(lines: tuple[str, ...]) -> tuple[tuple[str, ...], str]:
    return tuple(map(line_hash, lines)), layout_of(lines)


def _indexes_by_id(entries: Iterable[Entry]) -> dict[str, list[int]]:
    indexes = defaultdict(list)
    for index, entry in enumerate(entries):
        indexes[entry.id].append(index)
    return indexes


def _files_with_new_text(past: Iterable[Entry], present: Iterable[Entry]) -> set[_File]:
    """The files of which a seed now has an excerpt that the last build did not have."""
    stood = {entry.id for entry in past if not entry.former}
    return {(entry.seed, entry.path) for entry in present if entry.path and entry.id not in stood}


def _without_marks(entry: Entry, variant: str) -> Entry:
    """An entry as the lock keeps it while its text has stood in one place: of its origin, only a note's permalink."""
    return entry._replace(marks=(), origin=entry.permalink, variant=variant)


def _with_shared_keys(
    earlier: Sequence[Entry], today: Sequence[Entry], continued: Mapping[str, str]
) -> tuple[list[Entry], list[Entry]]:
    """One ID's earlier and present entries, where each present one has the key and the marks of those it continues.

    `continued` has, by an earlier entry's `at`, the mark of the present entry that continues it.
    """
    at_by_mark: dict[str, str] = {}
    for at, mark in sorted(continued.items()):
        at_by_mark.setdefault(mark, at)
    if today and not earlier:
        at_by_mark[today[0].marks[0]] = ""  # the first to be published gets the link with no mark

    inherited: dict[str, set[str]] = defaultdict(set)
    keyed_earlier = []
    for old in earlier:
        if old.at in continued:
            inherited[continued[old.at]].update(old.marks)
            keyed_earlier.append(old._replace(at=at_by_mark[continued[old.at]]))
        else:
            keyed_earlier.append(old)

    keyed_today = []
    for new in today:
        [mark] = new.marks
        keyed_today.append(new._replace(at=at_by_mark.get(mark, mark), marks=tuple(sorted({mark, *inherited[mark]}))))
    return keyed_earlier, keyed_today


class _Matcher:
    """Decides which of today's occurrences of one text continues each earlier one. Today's have one mark each."""

    def __init__(self, text: Sequence[str], records: Sequence[Located], edited_files: Container[_File]) -> None:
        self._text = text
        self._records = records
        self._edited_files = edited_files

    def continuations(self, earlier: Sequence[Entry], today: Sequence[Entry]) -> dict[str, str]:
        """By the `at` of each earlier occurrence that is continued, the mark of the present one that does so."""
        waiting: dict[str, Entry] = {}
        for old in sorted(earlier, key=lambda entry: (bool(entry.at), entry.former)):
            waiting.setdefault(old.at, old)
        by_mark: dict[str, Entry] = {}
        for new in today:
            by_mark.setdefault(new.marks[0], new)

        continued: dict[str, str] = {}
        for matches, may_share in self._ways_to_match():
            for old in list(waiting.values()):
                for mark, new in by_mark.items():
                    is_free = may_share or mark not in continued.values()
                    if is_free and matches(old, new) and not self._only_look_alike(old, new):
                        continued[old.at] = mark
                        del waiting[old.at]
                        break
            if not waiting:
                break
        return continued

    def _ways_to_match(self) -> Sequence[tuple[Callable[[Entry, Entry], bool], bool]]:
        """Tests of an earlier and a present entry, surest first, each with whether one entry may continue several."""
        return (
            (_has_same_mark, True),
            (_has_same_seed_and_variant, False),
            (_has_same_variant, False),
            (_is_same_file_by_another_path, False),
            (self._is_in_renamed_file, False),
            (_cannot_be_compared, False),
            (_is_later_copy, True),
        )

    def _is_in_renamed_file(self, old: Entry, new: Entry) -> bool:
        """Whether a text has just changed its file within one seed, and left no edited form of itself behind."""
        if old.seed != new.seed or old.former or _are_two_files(old, new):
            return False
        return (old.seed, old.path) not in self._edited_files

    def _only_look_alike(self, old: Entry, new: Entry) -> bool:
        """Whether two places that seeds state hold different code: it has too few words, or two declarations."""
        if _has_same_mark(old, new) or any(map(is_signature, self._text)):
            return False
        stated = {place_mark(record.origin): record for record in self._records if record.stated}
        places = [stated[mark] for mark in (*old.marks, *new.marks) if mark in stated]
        if len(places) < 2:
            return False
        declarations = {place.facts.enclosing if place.facts else None for place in places}
        return len(declarations) > 1 or telling_word_count(self._text) < _FEWEST_WORDS


def _has_same_mark(old: Entry, new: Entry) -> bool:
    return new.marks[0] in old.marks


def _has_same_seed_and_variant(old: Entry, new: Entry) -> bool:
    return old.seed == new.seed and old.variant == new.variant


def _has_same_variant(old: Entry, new: Entry) -> bool:
    return old.variant == new.variant


def _is_same_file_by_another_path(old: Entry, new: Entry) -> bool:
    return is_same_file(old, new) and not _are_two_files(old, new)


def _cannot_be_compared(old: Entry, new: Entry) -> bool:
    """Whether two entries lack variants of one kind, both paths or both indentations, which could tell them apart."""
    if not (old.variant and new.variant):
        return True
    return bool(old.path) != bool(new.path)


def _is_later_copy(old: Entry, new: Entry) -> bool:
    """Whether the new entry is the old one's file at another commit, or nothing is known of the old one's file."""
    if not old.variant:
        return True
    return old.variant == new.variant and _commit_of(old) != _commit_of(new)


def _are_two_files(old: Entry, new: Entry) -> bool:
    """Whether two entries' paths differ, and surely start at a repository's root, as those with a commit do."""
    return old.path != new.path and bool(_commit_of(old) and _commit_of(new))


def _commit_of(entry: Entry) -> str | None:
    return entry.origin.commit if entry.origin else None
