"""The patches that show what a commit did. Each of their lines is one that git's own diff of that commit has."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import Patch, touches, widened
from seedbook.base.git.diffs import signed_lines
from seedbook.base.git.objects import MOST_PATHS
from seedbook.base.git.repository import Repository
from seedbook.history.track.differences import Difference, Line
from seedbook.history.track.merges import Share

_MOST_LINES = 60
_FURTHEST = 40
"""A patch keeps its text only within so many lines of the excerpt."""


def confirmed_lines(shares: Sequence[Share], repository: Repository) -> Mapping[str, Container[str]]:
    """By commit, those lines of its differences that git's diff has too, each behind its sign."""
    confirmed: dict[str, set[str]] = {share.commit: set() for share in shares}
    paths = sorted({path for share in shares for path in _paths_of(share)})
    for start in range(0, len(paths), MOST_PATHS):
        some = [share for share in shares if min(_paths_of(share)) in paths[start : start + MOST_PATHS]]
        pairs = {(share.commit, parent) for share in some for parent in share.parents}
        wanted = {line.rstrip() for share in some for each in share.differences for line in _signed(each)}
        files = {path for share in some for path in _paths_of(share)}
        for commit, lines in signed_lines(repository.folder, sorted(pairs), files, wanted).items():
            confirmed[commit] |= lines
    return confirmed


def patches_of(differences: Iterable[Difference], confirmed: Container[str], lines: LineRange) -> tuple[Patch, ...]:
    """A patch for each difference near an excerpt's lines, and one without text for all that are far from them."""
    patches, far = [], []
    for each in differences:
        if not touches(each.reaches, widened(lines, _FURTHEST)) and not each.is_of_a_constraint:
            far.append(each)
        elif signed := [line for line in _signed(each) if line.rstrip() in confirmed]:
            shown = (*_context(each, -1), *signed, *_context(each, 1))
            patches.append(Patch(each.reach, shown[:_MOST_LINES], len(shown[_MOST_LINES:])))
    if far:
        patches.append(Patch(far[0].reach, (), sum(len(each.removed) + len(each.added) for each in far)))
    return tuple(patches)


def _paths_of(share: Share) -> set[str]:
    """The files in which a commit removed or added the lines of its share."""
    return {line.holder.part.path for each in share.differences for line in (*each.removed, *each.added)}


def _signed(difference: Difference) -> Iterator[str]:
    """A difference's lines as a diff has them, behind `-` and `+`."""
    yield from (f"-{text}" for line in difference.removed for text in line.texts)
    yield from (f"+{text}" for line in difference.added for text in line.texts)


def _context(difference: Difference, way: int) -> list[str]:
    """The line above a difference, or the one below it, if its part has one."""
    line: Line = (difference.added or difference.removed)[0 if way < 0 else -1]
    texts, index = line.holder.part.body.lines, line.offset + way
    return [f" {texts[index]}"] if line.offset >= 0 and 0 <= index < len(texts) else []
