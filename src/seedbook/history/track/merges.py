"""Tells which commits did what a step did: for a merge those of its branch, and the merge for the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple

from seedbook.base.core.verdicts import Reach, touches, widened
from seedbook.base.git.objects import FileChange
from seedbook.history.track.differences import Difference, Line, differences_between
from seedbook.history.track.forms import Form
from seedbook.history.track.history import History
from seedbook.history.track.moves import Move, Outlines
from seedbook.history.track.walk import Stride, Walk


class Share(NamedTuple):
    """One commit's part in a step."""

    commit: str
    parents: Sequence[str]
    """The parents that the commit's differences are against."""
    differences: Sequence[Difference]
    reaches: Sequence[Reach]
    """Where those fall, and the lines of the step's own differences that they explain."""


class Merges:
    """The commits that some strides brought in, as far as they touch the files of those strides."""

    def __init__(self, strides: Sequence[Stride], history: History, outlines: Outlines) -> None:
        self._history, self._outlines = history, outlines
        ways = {(stride.start, stride.position) for stride in strides if self._is_merge(stride)}
        self._brought = {way: history.commits_between(*way) for way in ways}
        commits = {commit for some in self._brought.values() for commit in some if len(history.parents[commit]) == 1}
        paths = {path for stride in strides if self._is_merge(stride) for path in _paths_of(stride)}
        self._changes = history.changes_by(sorted(commits), paths)

    def shares_in(self, stride: Stride, differences: Sequence[Difference], walk: Walk) -> list[Share]:
        """The commits that made these differences of a stride, each after its parents."""
        step = self._history.line[stride.position]
        parents = self._history.parents[step]
        shares, unexplained = [], list(differences)
        if self._is_merge(stride):
            by_commit = dict(self._own_differences(stride, walk))
            explained = _added_up(list(by_commit.values()), differences)
            for commit, own in by_commit.items():
                lines = _made_by(own, differences)
                explained.update(map(id, lines))
                if lasting := _lasting(own, differences, lines):
                    reaches = [*_reaches(lasting), *(line.reach for line in lines)]
                    shares.append(Share(commit, self._history.parents[commit], lasting, reaches))
            if shares:
                unexplained = [rest for each in differences if (rest := each.without(explained))]
        if unexplained:
            against = parents[:1] if stride.start == parents[0] else parents
            shares.append(Share(step, against, unexplained, _reaches(unexplained)))
        return shares

    def _is_merge(self, stride: Stride) -> bool:
        return len(self._history.parents[self._history.line[stride.position]]) > 1

    def _own_differences(self, stride: Stride, walk: Walk) -> Iterator[tuple[str, list[Difference]]]:
        """Each commit of a merge's branch that changed the form, with what its own diff did to it."""
        paths = sorted(_paths_of(stride))
        versions = {each.part.path: each.part.version for each in stride.before.present}
        forms: dict[tuple[str | None, ...], Form] = {tuple(map(versions.get, paths)): stride.before}
        """By the versions of those files."""
        for commit in self._brought[stride.start, stride.position]:
            changes: Mapping[str, FileChange] = self._changes.get(commit, {})
            if changes.keys().isdisjoint(paths):
                continue
            [parent] = self._history.parents[commit]
            move = Move(self._outlines, parent, commit, changes, paths)
            back = {path: FileChange(path, versions[path], move.blob("old", path)) for path in versions}
            before = forms.get(tuple(move.blob("old", path) for path in paths))
            before = before or walk.moved(stride.before, Move(self._outlines, stride.start, parent, back, paths))
            after = forms[tuple(move.blob("new", path) for path in paths)] = walk.moved(before, move)
            if not after.reads_like(before):
                yield commit, differences_between(before, after)


def _paths_of(stride: Stride) -> frozenset[str]:
    """The files that hold a stride's form, before it or after."""
    return stride.before.paths | stride.after.paths


def _added_up(commits: Sequence[Sequence[Difference]], merged: Sequence[Difference]) -> set[int]:
    """The `id`s of those lines of a merge's differences of which its commits together left just as many."""
    own = [each for differences in commits for each in differences]
    by_commits, by_merge = _gains(own), _gains(merged)
    places = _reaches(own)
    explained = set()
    for each in merged:
        for line in (*each.removed, *each.added):
            is_theirs = line.meaning in by_commits or touches(places, widened(each.reach, 1))
            if is_theirs and by_commits[line.meaning] == by_merge[line.meaning]:
                explained.add(id(line))
    return explained


def _gains(differences: Sequence[Difference]) -> Counter[str]:
    """For each meaning, how many more lines have it after some differences."""
    gains = Counter(line.meaning for each in differences for line in each.added)
    gains.subtract(line.meaning for each in differences for line in each.removed)
    return gains


def _made_by(own: Sequence[Difference], merged: Sequence[Difference]) -> list[Line]:
    """The lines of a merge's differences that one commit's own diff has too. A repeated one must be in its place."""
    made = []
    for side in (attrgetter("removed"), attrgetter("added")):
        counts = Counter(line.meaning for each in merged for line in side(each))
        places: dict[str, list[Reach]] = defaultdict(list)
        for each in own:
            for line in side(each):
                places[line.meaning] += each.reaches
        for each in merged:
            for line in (line for line in side(each) if line.meaning in places):
                is_alone = counts[line.meaning] == 1 and line.is_telling
                if is_alone or touches(places[line.meaning], widened(each.reach, 1)):
                    made.append(line)
    return made


def _lasting(own: Sequence[Difference], merged: Sequence[Difference], explained: Sequence[Line]) -> list[Difference]:
    """A commit's own differences, less those that the merge threw away."""
    meanings = {line.meaning for line in explained}
    reaches = _reaches(merged)

    def has_lasted(each: Difference) -> bool:
        has_a_line = any(line.meaning in meanings for line in (*each.removed, *each.added))
        return has_a_line or any(touches(reaches, reach) for reach in each.reaches)

    return list(filter(has_lasted, own))


def _reaches(differences: Sequence[Difference]) -> list[Reach]:
    """Where these differences fall among the origin's lines."""
    return [reach for each in differences for reach in each.reaches]
