"""The one judge: says what became of ranges of lines, from their commits to a checkout's."""

from collections.abc import Collection, Sequence

from seedbook.base.core.trails import Trail
from seedbook.base.git.checkout import Checkout, TooLarge
from seedbook.base.git.command import GitError
from seedbook.history.track.moves import Outlines, may_hold_code_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.history.track.routes import Router
from seedbook.history.track.trails import trails_of


def judge(ranges: Sequence[PinnedLines], checkout: Checkout, *, with_patches: bool = True) -> dict[PinnedLines, Trail]:
    """The trail of each range, which gives the verdict on any of its lines. Only pages need the patches."""
    try:
        outlines = Outlines(checkout)
        router = Router(outlines)
        trails = trails_of(router.follow(ranges), router, outlines, with_patches=with_patches)
        return {each: trails[each] for each in ranges}
    except (GitError, TooLarge) as error:  # a file that cannot be read costs only the ranges that need it
        if len(ranges) <= 1:
            return {each: Trail(reason=str(error)) for each in ranges}
    first, second = ranges[: len(ranges) // 2], ranges[len(ranges) // 2 :]
    return judge(first, checkout, with_patches=with_patches) | judge(second, checkout, with_patches=with_patches)


def touched_by(ranges: Sequence[PinnedLines], base: Checkout, paths: Collection[str]) -> list[PinnedLines]:
    """The ranges that a change to these files can have touched, where the change begins at the base.

    No history is read for a range whose lines could not have gone to any of the files.
    """
    possible = [each for each in ranges if any(may_hold_code_of(path, each.path) for path in paths)]
    touched = {each for each in possible if each.path in paths}
    try:
        routes = Router(Outlines(base)).follow([each for each in possible if each not in touched])
    except (GitError, TooLarge):
        return possible
    for route in routes:
        if route.unmerged or not route.has_all_commits or not route.walk.paths.isdisjoint(paths):
            touched.update(route.ranges)
    return [each for each in ranges if each in touched]


def text_of(pinned: PinnedLines, checkout: Checkout) -> list[str]:
    """The lines as their file has them, which a seed may have cut short or indented otherwise."""
    return pinned.file(checkout).at(pinned.lines)
