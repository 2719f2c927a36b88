"""What the judge says of some lines: a trail holds all that it found, and gives the verdict on any of those lines."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from seedbook.base.core.identity import canonical
from seedbook.base.core.origin import LineRange, Opening, Origin

Status = Literal["same", "moved", "changed", "gone", "unmerged"]
STALE = ("changed", "gone")
"""The statuses of lines that upstream has edited or removed."""

Reach = tuple[int | float, int | float]
"""The first and last line of the origin's file that a change falls on. 12.5 is between lines 12 and 13."""


@dataclass(frozen=True, slots=True)
class Commit:
    """A commit, without its author."""

    hash: str
    date: str
    """As `2026-01-31`."""
    subject: str
    time: int = 0
    """Its committer's date, in seconds."""
    generation: int = 0
    """One more than its parents' highest, which orders the commits of one second."""
    pull_request: int | None = None

    @property
    def age(self) -> tuple[int, int]:
        """Sorts commits from the oldest."""
        return self.time, self.generation


class Patch(NamedTuple):
    """One place where a commit changed the code."""

    reach: Reach
    lines: tuple[str, ...] = ()
    """As in a diff, each behind `-`, `+` or a space. None are kept of a patch that is far from the excerpt."""
    omitted: int = 0
    """How many more lines it has."""


@dataclass(frozen=True, slots=True)
class Edit:
    """A commit, and what it did to some lines or to their declarations."""

    commit: Commit
    patches: tuple[Patch, ...]
    step: str = ""
    """The commit of the main line that brought it in."""
    sign_off: str | None = None
    """The key of the lines as its step left them."""
    comments_only: bool = False

    def within(self, lines: Reach) -> "Edit | None":
        """The commit with only its patches to these lines, if it has any."""
        patches = tuple(patch for patch in self.patches if touches([patch.reach], lines))
        return Edit(self.commit, patches) if patches else None


@dataclass(frozen=True, slots=True)
class Verdict:
    """What became of some lines: a status, or else the reason why there is none."""

    status: Status | None
    reason: str | None = None
    as_of: Commit | None = None
    now: Origin | None = None
    """Their place at `as_of`."""
    edits: tuple[Edit, ...] = ()
    """Each commit that changed them, oldest first."""
    nearby: tuple[Edit, ...] = ()
    """Each commit that changed their declaration but not them, oldest first."""
    has_changed_nearby: bool = False
    """Whether they stand in a declaration that has changed. A shallow clone can tell this, though not `nearby`."""
    has_all_commits: bool = False
    text: tuple[str, ...] = ()
    """What stands in their place, if they changed."""
    lead: tuple[str, ...] = ()
    opening: Opening = Opening.CODE
    """For colouring `text`: the stored lines above it, and what the first of those starts in."""
    comments_only: bool = False
    """Whether they changed, but only in their comments."""
    is_harmless: bool = False
    """Whether only comments changed, and more than comments were cited. That fails no check."""
    sign_off: str | None = None
    """The key that says that they were read as they are now."""

    @property
    def history(self) -> list[Edit]:
        """The commits of `edits` and `nearby` together, oldest first."""
        return sorted((*self.edits, *self.nearby), key=lambda edit: edit.commit.age)

    @property
    def is_stale(self) -> bool:
        """Whether upstream has edited or removed them."""
        return self.status in STALE


class Stretch(NamedTuple):
    """Some old lines, their new place, and whether they were kept, edited or removed."""

    kind: Literal["kept", "strayed", "edited", "removed"]
    """Strayed lines stand unchanged in a declaration that was there all along, and so are no part of a new form.

    Only a whole declaration is marked as removed. Any other line that is gone is in no stretch.
    """
    old: LineRange
    path: str = ""
    new: LineRange = (0, 0)

    def within(self, first: int, last: int) -> "Stretch | None":
        """The part that these old lines account for. Only an unchanged stretch can be divided."""
        if self.kind in ("edited", "removed"):
            return self if first <= self.old[0] and self.old[1] <= last else None
        first, last, shift = max(first, self.old[0]), min(last, self.old[1]), self.new[0] - self.old[0]
        return self._replace(old=(first, last), new=(first + shift, last + shift)) if first <= last else None


@dataclass(frozen=True, slots=True)
class Passage:
    """Lines of a file upstream that edited code has become."""

    path: str
    start: int
    opening: Opening
    text: tuple[str, ...]

    def holds(self, stretch: Stretch) -> bool:
        """Whether the stretch leads here."""
        return stretch.path == self.path and 0 <= stretch.new[0] - self.start < len(self.text)

    def match_score(self, stretches: Sequence[Stretch]) -> tuple[bool, int]:
        """How well it fits as the new text of these stretches: whether it has words of theirs, and how many lines."""
        held = list(filter(self.holds, stretches))
        worded = (each.kind == "edited" or any(map(str.isalnum, "".join(self.at(each.new)))) for each in held)
        return any(worded), sum(each.old[1] - each.old[0] + 1 for each in held)

    def at(self, lines: LineRange) -> tuple[str, ...]:
        """Those of these lines that it has."""
        return self.text[max(0, lines[0] - self.start) : lines[1] - self.start + 1]


@dataclass(frozen=True, slots=True)
class Trail:
    """What became of each line of an excerpt, so that any of them can be judged without the others."""

    stretches: tuple[Stretch, ...] = ()
    """One that is edited or removed may hold others, and stands for them all."""
    passages: tuple[Passage, ...] = ()
    declarations: tuple[LineRange, ...] = ()
    """The top-level declarations that hold the lines at their origin, if anything in them has changed."""
    differences: tuple[Reach, ...] = ()
    """Where those and the lines differ now."""
    unmerged: tuple[Reach, ...] = ()
    """What a branch did to them that has not landed."""
    edits: tuple[Edit, ...] = ()
    """Oldest first."""
    has_all_commits: bool = False
    reason: str | None = None
    """Why no lines but the unchanged ones can be judged."""

    def verdict(self, cited: Origin, text: Sequence[str], as_of: Commit | None) -> Verdict:
        """Judges some of the lines, which read as `text`."""
        lines = cited.lines
        assert lines
        verdict = self._place_now(cited.path, lines, text)
        if verdict.is_stale and self.reason:
            return Verdict(None, self.reason, as_of)
        if verdict.is_stale and touches(self.unmerged, lines):
            return Verdict("unmerged", as_of=as_of, has_all_commits=True)
        now = verdict.now and replace(verdict.now, commit=as_of.hash if as_of else None, repo=cited.repo)
        return self._with_edits(replace(verdict, as_of=as_of, now=now), lines)

    def _with_edits(self, verdict: Verdict, lines: LineRange) -> Verdict:
        # A comment that is put right above a declaration becomes part of it.
        holders = [
            lines,
            *((first - 0.5, last) for first, last in self.declarations if touches([(first, last)], lines)),
        ]
        declaration = min(first for first, _ in holders), max(last for _, last in holders)
        around = [part for edit in self.edits if (part := edit.within(declaration))]
        direct = [part for edit in around if (part := edit.within(lines))]
        others = [edit for edit in around if not edit.within(lines)]
        if verdict.is_stale:
            # Among repeated lines, a diff may put a change beside the lines that it broke.
            edits, nearby = (direct, others) if direct else (others, [])
            is_known = self.has_all_commits and bool(edits)
            return replace(verdict, edits=tuple(edits), nearby=tuple(nearby), has_all_commits=is_known)
        if not touches((reach for reach in self.differences if not touches(self.unmerged, reach)), declaration):
            return replace(verdict, has_all_commits=self.has_all_commits)
        # An edit of lines that stand was undone, unless the diff has only misplaced it.
        nearby = around if touches(self.differences, lines) or not others else others
        return replace(verdict, nearby=tuple(nearby), has_changed_nearby=True, has_all_commits=self.has_all_commits)

    def _place_now(self, path: str, lines: LineRange, text: Sequence[str]) -> Verdict:
        def unchanged(now: Origin) -> Verdict:
            return Verdict("same" if now == Origin(path, lines) else "moved", now=now)

        stretches = [part for each in self.stretches if (part := each.within(*lines))]
        if whole := next((each for each in stretches if each.old == lines and each.kind in ("kept", "strayed")), None):
            return unchanged(Origin(whole.path, whole.new))
        forms = [each for each in _outermost(stretches) if each.kind in ("kept", "edited")]
        passage = max(self.passages, key=lambda one: one.match_score(forms), default=None)
        if not (passage and (forms := list(filter(passage.holds, forms)))):
            return Verdict("gone")
        first, last = min(each.new[0] for each in forms), max(each.new[1] for each in forms)
        # A diff may pair a brace with another one, and so part lines that still stand together.
        wanted, there = list(map(canonical, text)), list(map(canonical, passage.text))
        starts = range(max(first - len(text) + 1, passage.start), last + 1)
        for start in starts if all(each.kind == "kept" for each in forms) else ():
            at = start - passage.start
            if there[at] == wanted[0] and there[at : at + len(text)] == wanted:
                return unchanged(Origin(passage.path, (start, start + len(text) - 1)))
        if not passage.match_score(forms)[0]:
            return Verdict("gone")
        filled = [number for number in range(first, last + 1) if there[number - passage.start]] or [first]
        now, lead = (filled[0], filled[-1]), passage.at((1, filled[0] - 1))
        return Verdict(
            "changed", now=Origin(passage.path, now), text=passage.at(now), lead=lead, opening=passage.opening
        )


def touches(reaches: Iterable[Reach], lines: Reach) -> bool:
    """Whether any of these changes falls on the lines, or between two of them."""
    return any(first <= lines[1] and last >= lines[0] for first, last in reaches)


def _outermost(stretches: Sequence[Stretch]) -> list[Stretch]:
    def widest_first(each: Stretch) -> tuple[int, int, bool, int]:
        return each.old[0], -each.old[1], each.kind not in ("edited", "removed"), each.new[0] - each.new[1]

    outer: list[Stretch] = []
    for each in sorted(stretches, key=widest_first):
        if not outer or each.old[1] > outer[-1].old[1]:
            outer.append(each)
    return outer


@dataclass(frozen=True, slots=True)
class BranchWork:
    """What a branch did to some lines: enough to tell when that has landed, in a clone that never had the branch."""

    base: str
    """The commit where it left the default branch."""
    replaced: tuple[tuple[Reach, str], ...]
    """Each place where it changed the lines or their declarations, with a digest of what the base has there."""
    added: tuple[tuple[str, tuple[str, ...]], ...]
    """Some files that its commit added lines to, each with digests of a few."""
