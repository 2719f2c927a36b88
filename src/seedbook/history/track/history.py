"""Finds every commit that changed some lines or their declarations, by following them through history.

A change that came in through a merge goes to the commit that made it, even on a branch that began before the origin,
unless the merge threw it away. A merge is named only for what it did itself.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from seedbook.base.core.forges import pull_request_of
from seedbook.base.core.progress import with_progress
from seedbook.base.core.verdicts import Commit, Patch, touches
from seedbook.base.git.checkout import Checkout, SourceFile
from seedbook.base.git.repository import MOST_PATHS, FileChange, main_line
from seedbook.base.golang.boilerplate import words
from seedbook.history.track.declarations import UNNAMED
from seedbook.history.track.forms import Form
from seedbook.history.track.ranges import PinnedLines, track

_COMMITS_AT_ONCE = 1000
_FORMS_KEPT = 24


class Step(NamedTuple):
    """A commit, and what it changed."""

    commit: Commit
    patches: Sequence[Patch]
    differences: Sequence[Patch]
    """Where the lines then differed from their origin. Only those from a branch have this."""


class RangeHistory:
    """One range of lines, on its way through history."""

    def __init__(self, pinned: PinnedLines, since: str, last: Form) -> None:
        """Commits up to `since` are left out. `last` is the form that the lines end up in."""
        self.pinned, self.since, self._original = pinned, since, last.original or last
        self.paths = {pinned.path, *(path for path, _ in last.pieces)}
        """The files that it has been seen in."""
        self.steps: list[Step] = []
        self.is_complete = True
        """False if a shallow clone lacks some of the commits."""
        self._forms: dict[frozenset[object], Form] = {}
        """The last few, by the versions of those files."""

    def known_form(self, checkout: Checkout) -> Form | None:
        """Its form at a commit, unless that takes tracking."""
        return self._forms.get(self._versions(checkout)) or self._declared_form(checkout)

    def note(self, form: Form, checkout: Checkout) -> Form:
        """Remembers its form at a commit."""
        self.paths.update(path for path, _ in form.pieces)
        self._forms[self._versions(checkout)] = form
        if len(self._forms) > _FORMS_KEPT:
            del self._forms[next(iter(self._forms))]
        return form

    def carry(self, form: Form, parent: Checkout, child: Checkout) -> None:
        """Notes its form after a commit, if that plainly leaves it alone. Most change other parts of its file."""
        if self._versions(child) in self._forms:
            return
        files = {path: (parent.file(path), child.file(path)) for path in self.paths}
        changed = {path: (old, new) for path, (old, new) in files.items() if old != new}
        if all(
            path not in changed or _stands_alike(text, *changed[path], form.is_declared) for path, text in form.pieces
        ):
            # Lines that were lost may have come back, and a branch's code may land in any form.
            added = (set(new.stripped).difference(old.stripped if old else ()) for old, new in changed.values() if new)
            sought = set(map(str.strip, self._original.lines))
            if form.is_declared or ((form.lines or self.steps) and not any(words(each & sought) for each in added)):
                self.note(form, child)

    def _declared_form(self, checkout: Checkout) -> Form | None:
        """Its declaration by the same name, if that has each of its lines in some form. Nothing need be searched."""
        name = self._original.name
        paths = [self.pinned.path] if checkout.blob(self.pinned.path) else self.paths
        files = filter(None, map(checkout.file, paths if name not in (None, *UNNAMED) else ()))
        found = [(file, each.extent) for file in files for each in file.declarations_of(name or "") if each.extent]
        form = Form.of(found, self._original) if len(found) == 1 else None
        return self.note(form, checkout) if form and form.is_declared and form.continues(self.pinned.lines) else None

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

    for child, changes in with_progress(_changes(checkout, parents, by_path), "Reading commits", len(parents)):
        touched = dict.fromkeys(each for change in changes for each in by_path.get(change.path, ()))
        # The merge that brings the lines in may drop them, and so change nothing on its own side.
        brought = [each for each in histories if arrivals.get(each.since) == child] if parents[child][1:] else []
        asked = [each for each in touched | dict.fromkeys(brought) if child not in earlier[each.since]]
        then, now = checkout.at(parents[child][0]), checkout.at(child)
        before = _forms(asked, then)
        for history in asked:
            history.carry(before[history], then, now)
        after = _forms(asked, now)
        # Where much went missing, it may have gone to another of the files that this commit changed.
        if missing := [each for each in asked if 2 * len(after[each].lines) < len(before[each].lines)]:
            [everything] = repository.changes([(child, then.commit)])
            changed = {change.path for change in everything if not checkout.is_in_a_site(change.path)}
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
                differences = after[history].differences if history.since != history.pinned.commit else ()
                history.steps.append(Step(Commit(child, "", ""), patches, differences))

    hashes = {step.commit.hash for history in histories for step in history.steps}
    commits = repository.commits(hashes | {arrivals[each] for each in hashes}, before=checkout.commit)
    for each in hashes:
        number = pull_request_of(commits[arrivals[each]].subject) or pull_request_of(commits[each].subject)
        commits[each] = replace(commits[each], pull_request=number)
    for history in histories:
        history.steps = [step._replace(commit=commits[step.commit.hash]) for step in history.steps]


def _changes(
    checkout: Checkout, parents: Mapping[str, Sequence[str]], paths: Collection[str]
) -> Iterator[tuple[str, list[FileChange]]]:
    """Each commit from the oldest, with those of the paths in which it differs from its first parent. They may grow."""
    pending = deque((commit, parents[commit][0]) for commit in reversed(list(parents)) if parents[commit])
    while pending:
        known = tuple(paths)
        for changes in checkout.repository.changes(list(islice(pending, _COMMITS_AT_ONCE)), known):
            yield pending.popleft()[0], changes
            if len(paths) > len(known) <= MOST_PATHS:
                break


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


def _stands_alike(text: str, old: SourceFile | None, new: SourceFile | None, is_declared: bool) -> bool:
    """Whether some lines stand once in both versions of a file, and in the same place as far as that counts."""
    places = []
    for whole in (f"\n{file.text}\n" if file else "" for file in (old, new)):
        above, found, below = whole.partition(f"\n{text}\n")
        if not found or f"\n{text}\n" in f"\n{below}" or above.rfind("/*") > above.rfind("*/") or above.count("`") % 2:
            return False
        # Only a comment can join a declaration from above, while other lines are known by all that is above them.
        places.append(above.rpartition("\n")[2] if is_declared else above)
    return places[0] == places[1]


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
