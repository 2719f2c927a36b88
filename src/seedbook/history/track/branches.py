"""Tells whether and where a branch's work on some lines landed by a squash or a rebase, which keep none of its commits.

It has landed once the main line has changed the very places that the branch changed, or has the other lines that its
commit added, or the files that the branch ended with. A conflicting edit counts too:
a false `changed` gets looked at, and a false `unmerged` does not.
"""

from collections.abc import Iterable, Iterator, Sequence

from seedbook.base.core.identity import canonical, digest
from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import BranchWork, Reach, touches, widened
from seedbook.base.git.checkout import Checkout
from seedbook.base.golang.boilerplate import telling_word_count
from seedbook.history.track.differences import Difference, differences_between
from seedbook.history.track.forms import Form
from seedbook.history.track.history import History
from seedbook.history.track.moves import Move, Outlines
from seedbook.history.track.origins import origin_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.history.track.walk import Stride, Walk

_MOST_FILES, _LINES_OF_EACH = 5, 4


def branch_work(ranges: Iterable[PinnedLines], checkout: Checkout) -> dict[PinnedLines, BranchWork]:
    """What their branches did to those ranges whose commit this clone has, and the checkout's does not contain."""
    outlines, works = Outlines(checkout), {}
    for each in ranges:
        base = checkout.base_with(each.commit) if each.committed_file(checkout) else None
        if base and base != each.commit:
            origin = origin_of(each, outlines)
            walk = Walk(Form.at_origin(origin.parts), outlines)
            at_base = walk.moved(walk.origin, Move(outlines, each.commit, base))
            replaced = replaced_places(walk.origin, at_base, origin.lines)
            works[each] = BranchWork(base, replaced, added_lines(each.commit, checkout.at(base)))
    return works


def replaced_places(origin: Form, other: Form, lines: LineRange) -> tuple[tuple[Reach, str], ...]:
    """Each place at or near some lines where another form differs from the origin, with a digest of what it has."""
    differences = (each for each in differences_between(origin, other) if each.concerns(lines))
    texts = ((each.reach, [text for line in each.added for text in line.texts]) for each in differences)
    return tuple((reach, digest("\n".join(map(canonical, added)))) for reach, added in texts)


def added_lines(commit: str, base: Checkout) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """A few of the files that a branch's commit added lines to, each with digests of the longest."""
    repository = base.repository
    parent = repository.commit_at(f"{commit}^")
    if not parent or repository.commit_at(f"{commit}^2"):  # a merge adds the lines of others
        return ()
    added = []
    for change in repository.changes([(commit, parent)])[0][:_MOST_FILES]:
        known = _digests(base.at(parent), change.path) | _digests(base, change.path)
        file = base.at(commit).file(change.path)
        new_lines = {line for line in (file.stripped if file else ()) if digest(line) not in known}
        telling = [line for line in new_lines if telling_word_count([line]) > 1]
        if longest := sorted(telling, key=lambda line: (-len(line), line))[:_LINES_OF_EACH]:
            added.append((change.path, tuple(map(digest, longest))))
    return tuple(added)


def landing_of(pinned: PinnedLines, work: BranchWork, walk: Walk, history: History, tip: Checkout) -> int | None:
    """The position of the step by which a branch's work reached the main line, given a walk from its base."""
    places = [reach for reach, _ in own_places(work, pinned.lines)]
    touching = [each for each in walk.strides if falling_on(places, differences_between(each.before, each.after))]

    def lines_missing(stride: Stride) -> int:
        return sum(len(each.removed) for each in falling_on(places, differences_between(walk.origin, stride.after)))

    if touching:
        return min(touching, key=lines_missing).position
    commit = next(_arrivals(work, tip), None) or next(_squashes(pinned.commit, work.base, tip), None)
    return history.position_of(commit) if commit else None


def has_landed_without_history(work: BranchWork, lines: LineRange, walk: Walk, tip: Checkout) -> bool:
    """Whether the tip alone shows that a branch's work has landed. Work that was reverted since does not show."""
    is_as_at_base = set(own_places(work, lines)) <= set(replaced_places(walk.origin, walk.form, lines))
    return not is_as_at_base or _has_added_lines(work, tip)


def own_places(work: BranchWork, lines: LineRange) -> Sequence[tuple[Reach, str]]:
    """The places where a branch changed these very lines or, if there are none, all where it changed their form."""
    return [each for each in work.replaced if touches([each[0]], lines)] or work.replaced


def falling_on(places: Sequence[Reach], differences: Iterable[Difference]) -> list[Difference]:
    """The differences that fall on any of these places, or add lines right beside one."""
    return [each for each in differences if any(touches(each.reaches, widened(place, 0.5)) for place in places)]


def _arrivals(work: BranchWork, tip: Checkout) -> Iterator[str]:
    """The commits of the main line that have most of the other lines which the branch's commit added, oldest first."""
    if _has_added_lines(work, tip):
        commits = {
            commit for path, _ in work.added for commit in tip.repository.commits_to(path, work.base, tip.commit)
        }
        in_order = sorted(commits, key=tip.repository.generations(tip.commit).__getitem__)
        yield from (commit for commit in in_order if _has_added_lines(work, tip.at(commit)))


def _has_added_lines(work: BranchWork, checkout: Checkout) -> bool:
    """Whether a commit has most of the added lines, in at least half of the files."""
    files = [2 * len(_digests(checkout, path).intersection(lines)) > len(lines) for path, lines in work.added]
    return bool(files) and 2 * files.count(True) >= len(files)


def _squashes(commit: str, base: str, checkout: Checkout) -> Iterator[str]:
    """The commits of the main line that have every file as a branch left it, if the clone still has that branch."""
    repository = checkout.repository
    for tip in repository.branches_with(commit):
        [changes] = repository.changes([(tip, repository.merge_base(tip, checkout.commit) or base)])
        for landing in repository.commits_to(changes[0].path, base, checkout.commit) if changes else ():
            if all(checkout.at(landing).blob(path) == new for path, _, new in changes):
                yield landing


def _digests(checkout: Checkout, path: str) -> set[str]:
    """The digest of each stripped line of a file. There are none if the checkout lacks it."""
    return set(map(digest, file.stripped)) if (file := checkout.file(path)) else set()
