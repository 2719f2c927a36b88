"""Finds every commit that changed some lines or their declarations, by following them through history.

A change that came in through a merge goes to the commit that made it, even on a branch that began before the origin,
unless the merge threw it away. A merge is named only for what it did itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from seedbook.core.forges import pull_request_of
from seedbook.core.progress import with_progress
from seedbook.core.verdicts import Commit, Patch, touches
from seedbook.git.checkout import Checkout, SourceFile
from seedbook.git.repository import FileChange, main_line
from seedbook.golang.boilerplate import words
from seedbook.track.forms import Form
from seedbook.track.ranges import PinnedLines, track

_COMMITS_AT_ONCE = 400


class Step(NamedTuple):
    """A commit, what it changed, and the form that it left."""

    commit: Commit
    patches: Sequence[Patch]
    form: Form


class RangeHistory:
    """One range of lines, on its way through history."""

    def __init__(self, pinned: PinnedLines, since: str, paths: Iterable[str]) -> None:
        """Commits up to `since` are left out. `paths` are the files that the lines end up in."""
        self.pinned, self.since = pinned, since
        self.paths = {pinned.path, *paths}
        """The files that it has been seen in."""
        self.steps: list[Step] = []
        self.is_complete = True
        """False if a shallow clone lacks some of the commits."""
        self._forms: dict[frozenset[object], Form] = {}
        """By the versions of those files."""

    def known_form(self, checkout: Checkout) -> Form | None:
        """Its form at a commit, if its files were seen as they are there."""
        return self._forms.get(self._versions(checkout))

    def note(self, form: Form, checkout: Checkout) -> Form:
        """Remembers its form at a commit."""
        self.paths.update(path for path, _ in form.pieces)
        self._forms[self._versions(checkout)] = form
        return form

    def is_spared(self, form: Form, parent: Checkout, child: Checkout) -> bool:
        """Whether a commit plainly leaves a form alone. Most change other parts of its file, and need no tracking."""
        for path, text in form.pieces:
            old, new = parent.file(path), child.file(path)
            if old != new and not (old and new and _stands_alike(text, old, new)):
                return False
        if not (form.lines or self.steps) and self._versions(parent) != self._versions(child):
            return False  # a branch's code, which may land in any form
        # Lines that had been lost may have come back.
        files = ((parent.file(path), child.file(path)) for path in (() if form.is_declared else self.paths))
        added = (set(new.stripped).difference(old.stripped if old else ()) for old, new in files if new and new != old)
        return not any(words(lines.intersection(map(str.strip, (form.original or form).lines))) for lines in added)

    def _versions(self, checkout: Checkout) -> frozenset[object]:
        return frozenset((path, blob) for path in self.paths if (blob := checkout.blob(path)))


def follow(histories: Sequence[RangeHistory], checkout: Checkout) -> None:
    """Gives each history its steps up to the checkout's commit, oldest first."""
    repository = checkout.repository
    parents = repository.parents(checkout.commit, since={each.since for each in histories})
    earlier = {since: _ancestors(since, parents) for since in {each.since for each in histories}}
    arrivals = _arrivals(checkout.commit, parents)
    by_path: dict[str, dict[RangeHistory, None]] = defaultdict(dict)
    cut_off = {commit for commit in parents if not parents[commit] and repository.is_cut_off_at(commit)}
    for history in histories:
        history.is_complete = cut_off <= earlier[history.since]
        for path in history.paths:
            by_path[path][history] = None

    for child, changes in with_progress(_changes(checkout, parents), "Reading commits", len(parents)):
        touched = dict.fromkeys(each for change in changes for each in by_path.get(change.path, ()))
        # The merge that brings the lines in may drop them, and so change nothing on its own side.
        brought = [each for each in histories if arrivals.get(each.since) == child] if parents[child][1:] else []
        asked = [each for each in touched | dict.fromkeys(brought) if child not in earlier[each.since]]
        then, now = checkout.at(parents[child][0]), checkout.at(child)
        before = _forms(asked, then)
        for history in asked:
            if not history.known_form(now) and history.is_spared(before[history], then, now):
                history.note(before[history], now)
        after = _forms(asked, now)
        # Where much went missing, it may have gone to another of the files that this commit changed.
        if missing := [each for each in asked if 2 * len(after[each].lines) < len(before[each].lines)]:
            changed = {change.path for change in changes if not checkout.is_in_a_site(change.path)}
            after |= _forms(missing, now, changed)
            for history in missing:
                for path in history.paths:
                    by_path[path][history] = None
        for history in asked:
            if before[history].comparable == after[history].comparable and history not in brought:
                continue
            if parents[child][1:]:
                sides = [_forms([history], checkout.at(parent))[history] for parent in parents[child]]
                patches = _own_patches(after[history], sides, history.steps)
            else:
                patches = after[history].patches_since(before[history])
            if patches and (merge := arrivals[child]) != child:
                into, merged = (_forms([history], checkout.at(each))[history] for each in (parents[merge][0], merge))
                kept = [patch.reach for patch in merged.patches_since(into)]
                patches = [patch for patch in patches if touches(kept, _widened(patch))]
            if patches:
                history.steps.append(Step(Commit(child, "", ""), patches, after[history]))

    hashes = {step.commit.hash for history in histories for step in history.steps}
    commits = repository.commits(hashes | {arrivals[each] for each in hashes}, before=checkout.commit)
    for each in hashes:
        number = pull_request_of(commits[arrivals[each]].subject) or pull_request_of(commits[each].subject)
        commits[each] = replace(commits[each], pull_request=number)
    for history in histories:
        history.steps = [step._replace(commit=commits[step.commit.hash]) for step in history.steps]


def _changes(checkout: Checkout, parents: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, list[FileChange]]]:
    """Each commit from the oldest, with the files in which it differs from its first parent."""
    commits = [commit for commit in reversed(list(parents)) if parents[commit]]
    for start in range(0, len(commits), _COMMITS_AT_ONCE):
        some = commits[start : start + _COMMITS_AT_ONCE]
        yield from zip(some, checkout.repository.changes([(child, parents[child][0]) for child in some]), strict=True)


def _forms(histories: Sequence[RangeHistory], checkout: Checkout, also: Iterable[str] = ()) -> dict[RangeHistory, Form]:
    """The form of each at a commit. With `also`, those files are searched too."""
    if not histories:
        return {}
    forms = {each: form for each in histories if not also and (form := each.known_form(checkout))}
    unknown = {each.pinned: each for each in histories if each not in forms}
    among = {*also, *(path for each in unknown.values() for path in each.paths)}
    for pinned, tracker in track(list(unknown), checkout, tuple(sorted(among))) if unknown else ():
        forms[unknown[pinned]] = unknown[pinned].note(tracker.form, checkout)
    return forms


def _own_patches(merged: Form, sides: Sequence[Form], steps: Sequence[Step]) -> list[Patch]:
    """What a merge did itself: it wrote lines that no side has, or made a difference that no commit explains."""
    written = set(merged.comparable).difference(*(side.comparable for side in sides))
    lines = {f"+{line}" for line, key in zip(merged.lines, merged.comparable, strict=True) if key in written}
    own = [patch for patch in merged.patches_since(sides[0]) if not lines.isdisjoint(patch.lines)] if lines else []
    explained = [patch.reach for patch in (*own, *(patch for step in steps for patch in step.patches))]
    lasting = set.intersection(*({patch.reach for patch in side.differences} for side in sides))
    fresh = (patch for patch in merged.differences if patch.reach not in lasting)
    return own + [patch for patch in fresh if not touches(explained, _widened(patch))]


def _widened(patch: Patch) -> tuple[float, float]:
    """Its reach and a line more each way, since two diffs may put one change in slightly different places."""
    return patch.reach[0] - 1, patch.reach[1] + 1


def _stands_alike(text: str, old: SourceFile, new: SourceFile) -> bool:
    """Whether some lines stand once in both versions of a file, under the same line, in no comment or raw string."""
    surroundings = []
    for whole in (f"\n{old.text}\n", f"\n{new.text}\n"):
        above, found, below = whole.partition(f"\n{text}\n")
        if not found or f"\n{text}\n" in f"\n{below}" or above.rfind("/*") > above.rfind("*/") or above.count("`") % 2:
            return False
        surroundings.append(above.rpartition("\n")[2])
    return surroundings[0] == surroundings[1]


def _ancestors(commit: str, parents: Mapping[str, Sequence[str]]) -> set[str]:
    """The commit and those before it, as far as `parents` has them."""
    found = {commit}
    for child, its_parents in parents.items():
        if child in found:
            found.update(its_parents)
    return found


def _arrivals(tip: str, parents: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each commit, the first of the main line that contains it."""
    arrivals: dict[str, str] = {}
    for commit in reversed(main_line(tip, parents)):
        pending = [commit]
        while pending:
            if (each := pending.pop()) not in arrivals:
                arrivals[each] = commit
                pending += parents.get(each, ())
    return arrivals
