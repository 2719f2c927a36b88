"""A trail: all that the walk found out about an excerpt, which gives the verdict on any of its lines.

A step changed some lines if they read otherwise after it than before. So the status is the result of the steps, and
lines that do not stand always have a commit that changed them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from seedbook.base.core.origin import LineRange, Opening, Origin
from seedbook.base.core.readings import Original, Place, Reading
from seedbook.base.core.verdicts import Commit, Edit, Patch, Reach, Verdict, touches, widened


@dataclass(frozen=True, slots=True)
class Change:
    """What one commit's own diff did to an excerpt's declarations."""

    commit: Commit
    reaches: tuple[Reach, ...] = ()
    """The places of the origin that it falls on."""
    near: tuple[LineRange, ...] = ()
    """The excerpt's lines whose declaration it changed."""
    patches: tuple[Patch, ...] = ()


@dataclass(frozen=True, slots=True)
class Step:
    """A commit of the main line that changed an excerpt's declarations: a direct commit, a squash or a merge."""

    commit: Commit
    changes: tuple[Change, ...]
    """Its own or, for a merge, those of the commits that it brought in and any that they do not explain."""
    reading: Reading | None = None
    """How it left the excerpt. None if an older release judged it, or if the excerpt's branch had yet to land."""


@dataclass(frozen=True, slots=True)
class Passage:
    """Lines of a file upstream that an excerpt has become."""

    path: str
    room: LineRange
    """The passage's lines in its file, with the blank ones right above and below them."""
    start: int = 0
    opening: Opening = Opening.CODE
    text: tuple[str, ...] = ()
    """From the line `start`, which begins in `opening`. It is not kept where the whole excerpt stands."""

    def at(self, lines: LineRange) -> tuple[str, ...]:
        """The text of these lines of the file, as far as the passage keeps it."""
        return self.text[max(0, lines[0] - self.start) : max(0, lines[1] - self.start + 1)]


@dataclass(frozen=True, slots=True)
class Trail:
    """What became of each line of an excerpt."""

    original: Original = Original()  # noqa: RUF009 (it is frozen)
    reading: Reading = ()
    passages: tuple[Passage, ...] = ()
    """How it reads now, and where each passage of that reading is."""
    changed_nearby: tuple[LineRange, ...] = ()
    """Its lines whose declaration reads otherwise now."""
    unmerged: tuple[Reach, ...] = ()
    """What a branch did to it that has not landed."""
    steps: tuple[Step, ...] = ()
    """Oldest first."""
    has_all_commits: bool = False
    reason: str | None = None
    """Why only the lines that stand can be judged."""

    def verdict(self, cited: Origin, as_of: Commit | None) -> Verdict:
        """Judges some of the excerpt's lines."""
        assert cited.lines
        lines = self._judged_by(cited.lines)
        place, as_cited = self.original.place_in(self.reading, lines), self.original.as_cited(lines)
        if place.fingerprints and place.fingerprints == as_cited.fingerprints:
            verdict = self._standing(cited, lines, place)
        elif self.reason:
            return Verdict(None, self.reason, as_of)
        elif touches(self.unmerged, lines):
            return Verdict("unmerged", as_of=as_of, has_all_commits=True)
        else:
            verdict = self._stale(lines, place)
        now = verdict.now and replace(verdict.now, commit=as_of.hash if as_of else None, repo=cited.repo)
        return replace(verdict, as_of=as_of, now=now)

    def parts(self) -> list[LineRange]:
        """Spans of the origin's lines whose verdicts may differ: each run that was kept or edited, and each gap."""
        spans = {row.descent for rows in self.reading for row in rows if row.descent} | set(self.changed_nearby)
        cuts = sorted({cut for first, last in spans for cut in (first, last + 1)})
        return sorted(spans | {(start, stop - 1) for start, stop in pairwise(cuts)})

    def with_steps_of(self, earlier: "Trail") -> "Trail":
        """This trail with the steps that an earlier sync knew, if this one's clone lacks the history.

        Those are still all the steps if the excerpt has changed, and reads just as it did then.
        """
        if self.has_all_commits:
            return self
        has_changed = any(passage.text for passage in self.passages)
        is_as_before = has_changed and replace(earlier, steps=(), has_all_commits=False) == self
        return earlier if is_as_before else replace(self, steps=earlier.steps)

    def _judged_by(self, lines: LineRange) -> LineRange:
        """These lines without blank ones at either end. Blank lines alone go by the nearest line that is not."""
        original = self.original
        last = original.first + len(original.fingerprints) - 1
        filled = original.filled(lines) or original.filled((lines[0], last))[:1]
        filled = filled or original.filled((original.first, lines[1]))[-1:]
        return (filled[0], filled[-1]) if filled else lines

    def _standing(self, cited: Origin, lines: LineRange, place: Place) -> Verdict:
        """The verdict on lines whose text still stands: `same` or `moved`, with any changes nearby."""
        assert cited.lines
        path = self.passages[place.passage].path
        has_changed_nearby = touches(self.changed_nearby, lines)
        edits = self._edits(lines) if has_changed_nearby else []
        # An edit of lines that stand was undone. It is listed only if nothing else accounts for the change nearby.
        history = tuple(edit for edit, change, _ in edits if not _lies_within(change, lines))
        history = history or tuple(edit for edit, _, _ in edits)
        return Verdict(
            "same" if (path, place.lines) == (cited.path, lines) else "moved",
            now=Origin(path, self._with_blank_ends(place, lines, cited.lines)),
            history=history,
            nearby=history,
            has_changed_nearby=has_changed_nearby,
            has_all_commits=self.has_all_commits,
        )

    def _with_blank_ends(self, place: Place, lines: LineRange, cited: LineRange) -> LineRange:
        """The place of lines that stand, with as many of the blank lines that were cited around them as are there."""
        top, bottom = self.passages[place.passage].room
        for number in self.original.numbers_in(self.reading[place.passage]):
            if number < place.lines[0]:
                top = number + 1
            elif number > place.lines[1]:
                bottom = min(bottom, number - 1)
        first, last = max(top, place.lines[0] + cited[0] - lines[0]), min(bottom, place.lines[1] + cited[1] - lines[1])
        return (first, last) if first <= last else place.lines

    def _stale(self, lines: LineRange, place: Place) -> Verdict:
        """The verdict on lines that do not stand: `changed` if something is in their place, or else `gone`."""
        found = self._edits(lines)
        direct = tuple(edit for edit, _, is_direct in found if is_direct)
        verdict = Verdict(
            "gone",
            history=tuple(edit for edit, _, _ in found),
            edits=direct,
            nearby=tuple(edit for edit, _, is_direct in found if not is_direct),
            has_all_commits=self.has_all_commits and bool(direct),
            sign_off=self.original.sign_off(lines, place),
        )
        if not place.fingerprints:
            return verdict
        passage, cited_code = self.passages[place.passage], self.original.as_cited(lines).code
        return replace(
            verdict,
            status="changed",
            now=Origin(passage.path, place.lines),
            text=passage.at(place.lines),
            lead=passage.at((1, place.lines[0] - 1)),
            opening=passage.opening,
            comments_only=place.code == cited_code,
            is_harmless=place.code == cited_code and bool(cited_code),
        )

    def _edits(self, lines: LineRange) -> list[tuple[Edit, Change, bool]]:
        """Each commit that changed these lines or their declaration, with its change and whether that is direct."""
        as_cited = before = self.original.as_cited(lines)
        found = []
        for step, changes, direct, place in self._with_direct_changes(lines):
            comments_only = bool(direct) and place is not None and place.code == before.code
            for change in changes:
                is_direct = change in direct
                edit = Edit(
                    change.commit,
                    _patches_to(lines, change) if is_direct else change.patches,
                    step.commit.hash,
                    place and self.original.sign_off(lines, place),
                    comments_only=is_direct and comments_only,
                    is_harmless=is_direct and comments_only and bool(as_cited.code),
                )
                found.append((edit, change, is_direct))
            before = place or before
        return found

    def _with_direct_changes(self, lines: LineRange) -> Iterator[tuple[Step, list[Change], list[Change], Place | None]]:
        """Each step with its changes to or near these lines, those that changed the lines, and its result."""
        before = self.original.as_cited(lines).fingerprints
        is_unexplained = True
        """Whether the next step that leaves the lines otherwise than `before` must have done so itself."""
        for step in self.steps:
            touching = [change for change in step.changes if touches(change.reaches, lines)]
            place = None if step.reading is None else self.original.place_in(step.reading, lines)
            if place is None:
                direct = touching
                is_unexplained = is_unexplained and not direct
            elif place.fingerprints == before:
                direct, is_unexplained = [], True
            else:
                direct = touching or (_nearest_changes(step, lines) if is_unexplained else [])
                before, is_unexplained = place.fingerprints, True
            changes = [change for change in step.changes if change in direct or touches(change.near, lines)]
            yield step, changes + [change for change in direct if change not in changes], direct, place


def _nearest_changes(step: Step, lines: LineRange) -> list[Change]:
    """The changes of a step that left some lines reading otherwise, though none of them falls on those lines."""
    beside = [change for change in step.changes if touches(change.reaches, widened(lines, 1))]
    return beside or [change for change in step.changes if touches(change.near, lines)] or [Change(step.commit)]


def _patches_to(lines: LineRange, change: Change) -> tuple[Patch, ...]:
    """A commit's patches to some lines, or all of them if none falls there."""
    return tuple(patch for patch in change.patches if touches([patch.reach], lines)) or change.patches


def _lies_within(change: Change, lines: LineRange) -> bool:
    """Whether all that a change touched is inside these lines."""
    return all(lines[0] <= first and last <= lines[1] for first, last in change.reaches)
