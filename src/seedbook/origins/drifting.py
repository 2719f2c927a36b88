"""What has become of located excerpts at another revision."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal

from seedbook.core.identity import canonical
from seedbook.core.model import Excerpt, LineRange
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import Project
from seedbook.golang.stock import share_kept, words
from seedbook.origins.checkout import UNREADABLE, Checkout
from seedbook.origins.index import LineIndex, Match
from seedbook.store.located import Located

Status = Literal["same", "moved", "changed", "gone"]

SAME_CODE = 0.5
"""The share of its words that an excerpt must keep to count as changed rather than gone."""
MOST_MATCHES = 5
"""A line that stands in more places than this says nothing about where an excerpt went."""


@dataclass(frozen=True)
class Drift:
    status: Status
    was: Match
    now: Match | None = None
    diff: tuple[str, ...] = ()


class Tracer:
    def __init__(self, excerpts: Sequence[Excerpt], checkout: Checkout, project: Project) -> None:
        self._checkout = checkout
        self._project = project
        self._index = LineIndex(checkout, (line for excerpt in excerpts for line in excerpt.lines))
        self._pinned = lru_cache(maxsize=4)(self._open_pinned)
        self._renames = lru_cache(maxsize=None)(checkout.repository.renames)
        self._comparison = lru_cache(maxsize=4)(_compare)

    def trace(self, excerpt: Excerpt, located: Located) -> Drift:
        assert located.path and located.lines
        was = Match(located.path, located.lines)
        matches = self._index.find(excerpt.lines)
        if was in matches:
            return Drift("same", was, was)

        path = was.path
        if path not in self._checkout.blobs:
            path = self._renames(located.commit, self._checkout.commit).get(path, path)
        if path in self._checkout.unreadable:
            raise SeedbookError(describe(self._checkout.repository.folder, f"cannot read {path}: it is {UNREADABLE}"))
        old_file = self._old_lines(located.commit, was.path)
        old = _lines_at(old_file, was.lines) or excerpt.lines
        if old_file:
            counterpart = self._counterpart(old_file, was.lines, path)
        else:
            counterpart = self._remains(excerpt.lines, path) or Match(path, was.lines)
        # A copy that stood elsewhere all along is not where this one went.
        arrived = [m for m in matches if m == counterpart or not (located.one_of_several and self._stood(located, m))]
        if at_home := [match for match in arrived if match.path == path]:
            return Drift("moved", was, min(at_home, key=lambda m: abs(m.lines[0] - (counterpart or was).lines[0])))
        if counterpart and _is_edit(old, self._new_lines(counterpart)):
            return self._changed(old, was, counterpart)
        if arrived:
            return Drift("moved", was, arrived[0])
        # Only the old commit can tell code that was moved and edited from similar code that was always there.
        remains = self._remains(excerpt.lines) if old_file else None
        if remains and share_kept(old, self._new_lines(remains)) >= SAME_CODE and not self._stood(located, remains):
            return self._changed(old, was, remains)
        return Drift("gone", was)

    def _open_pinned(self, commit: str) -> Checkout | None:
        """None if this clone lacks the commit."""
        repository = self._checkout.repository
        return Checkout(repository, commit, self._project) if repository.commit_at(commit) else None

    def _old_lines(self, commit: str, path: str) -> tuple[str, ...]:
        pinned = self._pinned(commit)
        return _split(pinned.text(path)) if pinned else ()

    def _new_lines(self, match: Match) -> Sequence[str]:
        return _lines_at(_split(self._checkout.text(match.path)), match.lines)

    def _stood(self, located: Located, match: Match) -> bool:
        """Whether these lines were already in their file when the excerpt was located."""
        then = "\n".join(map(canonical, self._old_lines(located.commit, match.path)))
        return "\n".join(map(canonical, self._new_lines(match))) in then

    def _counterpart(self, old_file: tuple[str, ...], place: LineRange, path: str) -> Match | None:
        """What a diff of the two files puts in the excerpt's place."""
        new_file = _split(self._checkout.text(path))
        return _trimmed(path, new_file, _image(self._comparison(old_file, new_file), place))

    def _remains(self, lines: Sequence[str], within: str | None = None) -> Match | None:
        """Where most of the excerpt's rare lines stand, in that file or in any."""
        votes: Counter[tuple[str, int]] = Counter()
        for offset, line in enumerate(lines):
            if words([line]) and len(found := self._index.find([line], MOST_MATCHES + 1)) <= MOST_MATCHES:
                votes.update(
                    (match.path, match.lines[0] - 1 - offset) for match in found if within in (None, match.path)
                )
        if not votes:
            return None
        [((path, start), _)] = votes.most_common(1)
        file = _split(self._checkout.text(path))
        low = max(0, start - len(lines))
        image = _image(_compare(tuple(lines), file[low : start + 2 * len(lines)]), (1, len(lines)))
        return _trimmed(path, file, range(low + image.start, low + image.stop))

    def _changed(self, old: Sequence[str], was: Match, now: Match) -> Drift:
        new = self._new_lines(now)
        header = f"@@ -{was.lines[0]},{len(old)} +{now.lines[0]},{len(new)} @@"
        return Drift("changed", was, now, (f"--- a/{was.path}", f"+++ b/{now.path}", header, *_diff(old, new)))


def _split(text: str) -> tuple[str, ...]:
    return tuple(line.removesuffix("\r") for line in text.removesuffix("\n").split("\n")) if text else ()


def _lines_at(file: Sequence[str], place: LineRange) -> Sequence[str]:
    return file[place[0] - 1 : place[1]]


def _compare(old: Sequence[str], new: Sequence[str]) -> "SequenceMatcher[str]":
    return SequenceMatcher(None, list(map(canonical, old)), list(map(canonical, new)))


def _image(comparison: "SequenceMatcher[str]", place: LineRange) -> range:
    """The indexes of the new lines that stand for those old lines."""
    start, stop = place[0] - 1, place[1]
    edges: list[int] = []
    for _, old_start, old_stop, new_start, new_stop in comparison.get_opcodes():
        if old_start >= stop or old_stop <= start:
            continue
        # A stretch that reaches beyond the excerpt counts only for as many lines as the excerpt has in it.
        if old_stop > stop or (old_start > start and old_stop == stop and new_stop - new_start > stop - start):
            new_stop = min(new_stop, new_start + stop - old_start)
        if old_start < start or (old_start == start and old_stop < stop and new_stop - new_start > stop - start):
            new_start = max(new_start, new_stop - (min(old_stop, stop) - start))
        edges += [new_start, new_stop]
    return range(min(edges), max(edges)) if edges else range(0)


def _trimmed(path: str, file: Sequence[str], indexes: range) -> Match | None:
    filled = [index + 1 for index in indexes if file[index].strip()]
    return Match(path, (filled[0], filled[-1])) if filled else None


def _is_edit(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the new lines keep half the words, or one whole line that says something."""
    kept = set(map(canonical, old)) & set(map(canonical, new))
    return share_kept(old, new) >= SAME_CODE or any(words([line]) for line in kept)


def _diff(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """All the lines as one hunk. A line that differs only in indentation is unchanged."""
    for kind, old_start, old_stop, new_start, new_stop in _compare(old, new).get_opcodes():
        if kind != "equal":
            yield from (f"-{line}" for line in old[old_start:old_stop])
        yield from (f"{' ' if kind == 'equal' else '+'}{line}" for line in new[new_start:new_stop])
