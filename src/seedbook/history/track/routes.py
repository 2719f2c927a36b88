"""Gets each range of lines from its commit onto the main line, and from there to the tip.

A commit may be on the line, may have been merged, may have landed by a squash or never, or may be missing here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import BranchWork, Commit, Reach
from seedbook.history.track.branches import added_lines, has_landed_without_history, landing_of, replaced_places
from seedbook.history.track.differences import differences_between
from seedbook.history.track.forms import Form
from seedbook.history.track.history import History
from seedbook.history.track.moves import Move, Outlines
from seedbook.history.track.origins import Origins, borrowed_origin, origin_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.history.track.successors import clues_to, successors_of
from seedbook.history.track.walk import Walk, namesake_files, walk_to_tip


@dataclass(eq=False)
class Route:
    """A walk, with all else that the trails of its ranges need to know of it."""

    walk: Walk
    ranges: dict[PinnedLines, LineRange] = field(default_factory=dict)
    """The ranges that lie in its declarations, each with the lines that are followed for it."""
    has_all_commits: bool = True
    reason: str | None = None
    """Why only the lines that stand can be judged."""
    work: BranchWork | None = None
    """What their branch did to them, if the tip does not contain their commit."""
    landing: int | None = None
    """The position of the step by which that work reached the main line."""
    unmerged: Sequence[Reach] = ()


class Router:
    """Follows ranges of lines to one tip."""

    def __init__(self, outlines: Outlines) -> None:
        self._outlines, self._tip = outlines, outlines.checkout
        self._repository = self._tip.repository
        self._walking: list[Route] = []
        self._leaping: list[Route] = []
        """The routes that go step by step, and those that have no history and go to the tip in one."""

    @cached_property
    def history(self) -> History:
        """The tip's, which is read only if some lines have changed."""
        return History(self._tip)

    def follow(self, ranges: Sequence[PinnedLines]) -> list[Route]:
        """The routes of these ranges, each at the tip."""
        routes: dict[object, Route] = {}
        for pinned in sorted(ranges, key=lambda each: (each.path, each.commit)):
            origin = origin_of(pinned, self._outlines)
            shared = pinned.commit, pinned.path, *(part.first for part in origin.parts)
            route = routes.get(shared) or self._start(pinned, origin)
            route.ranges[pinned] = origin.lines
            # Whether a branch has landed depends on the very lines, and so does what was stored of them.
            routes[shared if origin.is_committed and not route.work else pinned] = route
        self._leap(self._leaping)
        if self._walking:
            self._walk([route.walk for route in self._walking])
            self._walk([route.walk for route in self._walking if route.work and self._land(route)])
        return list(routes.values())

    def _walk(self, walks: Sequence[Walk]) -> None:
        """Takes each walk, in place, through the remaining steps up to the tip."""
        walk_to_tip(walks, self.history, self._outlines)

    def _start(self, pinned: PinnedLines, origin: Origins) -> Route:
        """Puts a new route on the main line, or notes that it has no way there."""
        if not origin.is_whole:
            return self._start_from_borrowed_file(pinned)
        route = Route(Walk(Form.at_origin(origin.parts), self._outlines))
        if route.walk.arrives_unchanged():
            return route
        if origin.is_committed and self.history.position_of(pinned.commit) is not None:
            self._enter(route, pinned.commit)
            return route
        if origin.is_committed:
            base = self._repository.merge_base(pinned.commit, self._tip.commit)
        else:
            base = pinned.branch.base if pinned.branch else None
        if base and self.history.position_of(base) is not None:
            self._start_from_base(route, pinned, origin, base)
        else:
            self._leaping.append(route)
        return route

    def _enter(self, route: Route, commit: str) -> None:
        """Puts a walk on the main line at a commit that the tip contains. The way to the merge of it is a step."""
        walk, position = route.walk, self.history.position_of(commit)
        assert position is not None
        step = self.history.line[position]
        if step == commit:
            walk.start_at(walk.form, position)
        else:
            walk.take(Move(self._outlines, commit, step), position)
        route.has_all_commits = self.history.is_whole_since(position + 1 if step == commit else position)
        self._walking.append(route)

    def _start_from_base(self, route: Route, pinned: PinnedLines, origin: Origins, base: str) -> None:
        """Walks from where a branch left the main line, in the form that the lines had there."""
        walk = route.walk
        if origin.is_committed:
            move = Move(self._outlines, pinned.commit, base)
        else:
            move = Move(self._outlines, None, base, among=self._homes(walk))
        walk.form = walk.moved(walk.origin, move)
        replaced = replaced_places(walk.origin, walk.form, origin.lines)
        if origin.is_committed and replaced:
            route.work = BranchWork(base, replaced, added_lines(pinned.commit, self._tip.at(base)))
        else:
            route.work = BranchWork(base, replaced, pinned.branch.added if pinned.branch else ())
        self._enter(route, base)

    def _start_from_borrowed_file(self, pinned: PinnedLines) -> Route:
        """Starts a route of which too little was stored to compare, from the first commit that has what was."""
        commits = [self._tip.commit]
        if pinned.branch and self.history.position_of(base := pinned.branch.base) is not None:
            commits = [base, *self._repository.commits_to(pinned.path, base, self._tip.commit)]
        found = borrowed_origin(pinned, commits, self._outlines)
        if not found:
            walk = Walk(Form([]), self._outlines)
            return Route(walk, has_all_commits=False, reason=self._repository.lacking(pinned.commit))
        commit, origin, form = found
        route = Route(Walk(origin, self._outlines), has_all_commits=False)
        route.walk.form = form
        if pinned.branch and self.history.position_of(pinned.branch.base) is not None:
            self._enter(route, commit)
        return route

    def _land(self, route: Route) -> bool:
        """Takes a walk back to the step by which its branch's work landed. Returns False if it has not."""
        [pinned], work, walk = route.ranges, route.work, route.walk
        if not (work and work.replaced):
            return False
        source = pinned.commit if pinned.committed_file(self._tip) else work.base
        route.landing = landing_of(pinned, work, walk, self.history, self._tip)
        route.landing = route.landing or self._landing_under_another_name(walk, source, work.base)
        if not route.landing:
            route.unmerged = [reach for reach, _ in work.replaced]
            return False
        before, step = self.history.line[route.landing - 1 : route.landing + 1]
        walk.start_anew(Move(self._outlines, source, step), before, route.landing)
        return True

    def _landing_under_another_name(self, walk: Walk, source: str, base: str) -> int | None:
        """The position of the step that brought in a branch's new code, if the branch had renamed or moved it."""
        tip = self._tip.commit
        for new in walk.form.removed:
            for heir in successors_of(new.part, Move(self._outlines, source, tip))[:1]:
                for commit in self._repository.commits_to(heir.path, base, tip):
                    if successors_of(new.part, Move(self._outlines, source, commit)):
                        return self.history.position_of(commit)
        return None

    def _leap(self, routes: Sequence[Route]) -> None:
        """Takes routes to the tip in one step. Any file that has a name or a line of theirs may be where they went."""
        clues = {clue for route in routes for each in route.walk.origin.present for clue in clues_to(each.part)}
        holders = self._repository.paths_holding(self._tip.commit, clues) if clues else []
        for route in routes:
            pinned, lines = next(iter(route.ranges.items()))
            walk, route.has_all_commits = route.walk, False
            if pinned.committed_file(self._tip):
                move = Move(self._outlines, pinned.commit, self._tip.commit)
            else:
                move = Move(self._outlines, None, self._tip.commit, among={*holders, *self._homes(walk)})
            walk.form = walk.moved(walk.origin, move)
            if self._is_behind(pinned):
                route.unmerged = [each.reach for each in differences_between(walk.origin, walk.form)]
            elif self._is_in_doubt(pinned, lines, walk):
                route.reason = self._repository.lacking(pinned.commit)

    def _is_in_doubt(self, pinned: PinnedLines, lines: LineRange, walk: Walk) -> bool:
        """Whether lines that differ at the tip may have moved, or may be a branch's, for all this clone knows."""
        if pinned.committed_file(self._tip):
            return False
        if walk.has_lost_track or not self._repository.is_shallow:
            return True
        work = pinned.branch
        return bool(work and work.replaced) and not (work and has_landed_without_history(work, lines, walk, self._tip))

    def _is_behind(self, pinned: PinnedLines) -> bool:
        """Whether the clone lacks the lines' commit only because it has not been pulled since."""
        repository = self._repository
        if not pinned.time or repository.commit_at(pinned.commit) or (pinned.branch and repository.is_shallow):
            return False
        return repository.is_older(self._tip.commit, Commit(pinned.commit, "", "", pinned.time))

    def _homes(self, walk: Walk) -> set[str]:
        """The files in which a walk's declarations can be found by name."""
        return {
            *walk.origin.paths,
            *(path for each in walk.origin.present for path in namesake_files(each, self._outlines)),
        }
