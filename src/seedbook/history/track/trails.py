"""Writes down what the walks found, as a trail for each range of lines."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from seedbook.base.core.origin import LineRange
from seedbook.base.core.readings import Row
from seedbook.base.core.trails import Change, Passage, Step, Trail
from seedbook.base.core.verdicts import Commit, Reach, touches, widened
from seedbook.history.track.branches import falling_on
from seedbook.history.track.differences import Difference, differences_between
from seedbook.history.track.merges import Merges, Share
from seedbook.history.track.moves import Outlines
from seedbook.history.track.patches import confirmed_lines, patches_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.history.track.routes import Route, Router
from seedbook.history.track.rows import Span, original_of, spans_in
from seedbook.history.track.walk import Stride


class _SharedStride(NamedTuple):
    """One step of a route's walk, and what each commit of that step did."""

    route: Route
    stride: Stride
    shares: Sequence[Share]


def trails_of(
    routes: Sequence[Route], router: Router, outlines: Outlines, *, with_patches: bool
) -> dict[PinnedLines, Trail]:
    """The trail of each range of some routes that have reached the tip."""
    steps: dict[PinnedLines, list[Step]] = {each: [] for route in routes for each in route.ranges}
    if any(route.walk.strides for route in routes):
        _add_steps(steps, routes, router, outlines, with_patches=with_patches)
    trails = {}
    for route in routes:
        walk = route.walk
        differences = differences_between(walk.origin, walk.form)
        merged = [each for each in differences if not any(touches(route.unmerged, reach) for reach in each.reaches)]
        for pinned, lines in route.ranges.items():
            spans = spans_in(walk.form, walk.origin, lines)
            trails[pinned] = Trail(
                original_of(walk.origin, lines),
                tuple(span.rows for span in spans),
                tuple(_passage(span, outlines) for span in spans),
                _near(merged, lines),
                tuple(route.unmerged),
                tuple(steps[pinned]),
                route.has_all_commits,
                route.reason,
            )
    return trails


def _add_steps(
    steps: Mapping[PinnedLines, list[Step]],
    routes: Sequence[Route],
    router: Router,
    outlines: Outlines,
    *,
    with_patches: bool,
) -> None:
    """Gives each range the steps that concern it, each with its commits."""
    history = router.history
    shared = _shared_strides(routes, router, outlines)
    shares = [share for each in shared for share in each.shares]
    step_commits = {history.line[each.stride.position] for each in shared}
    commits = history.described({share.commit for share in shares} | step_commits)
    confirmed = confirmed_lines(shares, outlines.checkout.repository) if with_patches else None
    for route, stride, own_shares in shared:
        for pinned, lines in route.ranges.items():
            changes = tuple(_changes(own_shares, lines, commits, confirmed))
            if changes or stride.position == route.landing:
                commit = commits[history.line[stride.position]]
                steps[pinned].append(Step(commit, changes, _reading_after(stride, route, lines)))


def _shared_strides(routes: Sequence[Route], router: Router, outlines: Outlines) -> list[_SharedStride]:
    """Every stride of these routes, with the commits that had a share in it."""
    strides = [(route, stride) for route in routes for stride in route.walk.strides]
    merges = Merges([stride for _, stride in strides], router.history, outlines)
    # In the order of history, so that the walks through one merge share the files that are read for it.
    strides.sort(key=lambda pair: pair[1].position)
    return [
        _SharedStride(route, stride, merges.shares_in(stride, _differences_of(stride, route), route.walk))
        for route, stride in strides
    ]


def _reading_after(stride: Stride, route: Route, lines: LineRange) -> tuple[tuple[Row, ...], ...] | None:
    """The rows that an excerpt's lines have become after a stride. None if their branch has not landed by then."""
    if route.landing is not None and stride.position < route.landing:
        return None
    return tuple(span.rows for span in spans_in(stride.after, route.walk.origin, lines))


def _differences_of(stride: Stride, route: Route) -> list[Difference]:
    """What a step did. Up to the landing of a branch, bringing in that branch's own work is no change."""
    differences = differences_between(stride.before, stride.after)
    if not (route.work and route.landing and stride.position <= route.landing):
        return differences
    work = [reach for reach, _ in route.work.replaced]
    own = falling_on(work, differences)
    if stride.position == route.landing:
        left = falling_on(work, differences_between(route.walk.origin, stride.after))
        otherwise = falling_on([each.reach for each in left], own)
        own = [each for each in own if each not in otherwise]
    return [each for each in differences if each not in own]


def _changes(
    shares: Iterable[Share],
    lines: LineRange,
    commits: Mapping[str, Commit],
    confirmed: Mapping[str, Container[str]] | None,
) -> Iterator[Change]:
    """What each commit did that concerns an excerpt's lines."""
    for share in shares:
        differences = [each for each in share.differences if each.concerns(lines)]
        if differences or touches(share.reaches, lines):
            patches = patches_of(differences, confirmed[share.commit], lines) if confirmed else ()
            yield Change(commits[share.commit], _joined(share.reaches, lines), _near(differences, lines), patches)


def _joined(reaches: Iterable[Reach], lines: LineRange) -> tuple[Reach, ...]:
    """The reaches at some lines, with those that overlap as one; and one each for all above and below them."""
    top, bottom = widened(lines, 1)
    joined: list[Reach] = []
    for first, last in sorted(set(reaches)):
        if joined and (first <= joined[-1][1] or last < top or joined[-1][0] > bottom):
            joined[-1] = joined[-1][0], max(joined[-1][1], last)
        else:
            joined.append((first, last))
    return tuple(joined)


def _near(differences: Iterable[Difference], lines: LineRange) -> tuple[LineRange, ...]:
    """The runs of an excerpt's lines that any of these differences is near."""
    sets = {each.near for each in differences}
    numbers = range(lines[0], lines[1] + 1)
    runs = (
        list(run) for is_near, run in groupby(numbers, lambda number: any(number in each for each in sets)) if is_near
    )
    return tuple((run[0], run[-1]) for run in runs)


def _passage(span: Span, outlines: Outlines) -> Passage:
    """Where a span stands at the tip, with its text unless that is still the excerpt's own."""
    file = outlines.at(outlines.checkout.commit, span.path)
    assert file
    first, last = span.lines
    if span.is_whole_excerpt:
        return Passage(span.path, file.with_blank_lines(span.lines))
    room = file.with_blank_lines(span.room)
    return Passage(span.path, room, first, file.opening_at(first), tuple(file.lines[first - 1 : last]))
