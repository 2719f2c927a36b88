"""The keys by which a link keeps its file, where one text stands in several places.

A *mark* is a digest of an occurrence's origin, and follows `?at=` in a link. The *key* of the occurrence that was
published first is the ID alone, which a link with no mark means. Any other's key is the ID and its first mark.
When an origin changes, the occurrence keeps its key and its old marks.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from seedbook.base.core.identity import digest
from seedbook.base.core.model import Excerpt
from seedbook.base.core.urls import place_mark
from seedbook.seeds.forward.layout import indentation_levels
from seedbook.seeds.reading.stored import stated_origin
from seedbook.seeds.store.lock import Entry

CONTESTED = "contested"
"""Stands among an ID's marks if two branches each gave the link with no mark to a different file."""

_MARK_LENGTH = 6


class OccurrenceKeys:
    """Looks up the key of an excerpt or a link, in the entries of a lock that is up to date."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._keys_by_mark: dict[str, dict[str, str]] = defaultdict(dict)
        marked = [entry for entry in entries if entry.marks]
        # Former entries come first, so that a standing one with the same mark overrides them.
        for entry in sorted(marked, key=lambda entry: not entry.former):
            self._keys_by_mark[entry.id] |= dict.fromkeys(entry.marks, entry.key)

    def of_excerpt(self, excerpt: Excerpt) -> str:
        """The key of an occurrence that is in the book."""
        keys = self.marks_of(excerpt.id)
        if not keys:
            return excerpt.id
        return keys.get(mark_of(excerpt), excerpt.id)

    def of_link(self, id_: str, mark: str | None) -> str | None:
        """The key of the occurrence that a link means, or None if its mark is unknown or it lacks one that it needs."""
        keys = self.marks_of(id_)
        if mark and keys:
            return keys.get(mark)
        if CONTESTED in keys:
            return None
        return id_

    def marks_of(self, id_: str) -> Mapping[str, str]:
        """The key for each mark of an ID. An ID has no marks while its text has stood in only one place."""
        return self._keys_by_mark.get(id_, {})


def mark_of(excerpt: Excerpt) -> str:
    """The mark that a new link to an occurrence gets: a digest of its origin, or else of its indentation."""
    if not excerpt.origin and (variant := variant_of(excerpt)):
        return digest(variant)[:_MARK_LENGTH]
    return place_mark(excerpt.origin)


def variant_of(excerpt: Excerpt) -> str:
    """What tells an occurrence from the same lines elsewhere: its path, or a colon and a digest of its indentation.

    It is empty for Go with no path and no raw string, whose indentation means nothing.
    """
    if excerpt.origin and (stated_origin(excerpt) or excerpt.origin.commit):
        return excerpt.origin.path.removeprefix("./")
    if excerpt.language == "go" and not any("`" in line for line in excerpt.lines):
        return ""
    levels = [level for level in indentation_levels(excerpt.lines) if level is not None]
    return f":{digest(str(levels))}"


def is_same_file(one: Entry, other: Entry) -> bool:
    """Whether two entries have paths that may name one file. Grep may have run in a folder above or below."""
    if not (one.path and other.path):
        return False
    ours, theirs = f"/{one.path}", f"/{other.path}"
    return ours.endswith(theirs) or theirs.endswith(ours)
