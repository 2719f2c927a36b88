"""The walk: carries lines from their commit through each step of the main line that touches their files."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import TooLarge
from seedbook.history.track.bodies import Body
from seedbook.history.track.forms import Followed, Form, carried, in_passages, merged
from seedbook.history.track.history import History
from seedbook.history.track.moves import Move, Outlines, may_hold_code_of
from seedbook.history.track.outlines import Part
from seedbook.history.track.returns import with_returned_lines
from seedbook.history.track.successors import is_known_by_name, returns_of, successors_of


class Stride(NamedTuple):
    """A step that changed a form."""

    start: str
    """The commit that it led from. That is the one before it on the line, but for the way from a branch."""
    position: int
    before: Form
    after: Form


class Walk:
    """Some declarations on their way to the tip. The ranges that lie in the same ones share a walk."""

    def __init__(self, origin: Form, outlines: Outlines) -> None:
        self.origin = self.form = origin
        self.position = 0
        """The last step of the line that it has passed."""
        self.strides: list[Stride] = []
        self.paths = origin.paths
        """The files in which a step can change it."""
        self.has_lost_track = False
        """Whether its code may have gone somewhere that only a missing commit could tell from a copy."""
        self._outlines = outlines
        self._homes: dict[Body, frozenset[str]] = {}

    def arrives_unchanged(self) -> bool:
        """Goes straight to the tip if each of its declarations has its very text in its file there, and says so."""
        move = Move(self._outlines, None, self._outlines.checkout.commit)
        fates = []
        for each in self.origin.present:
            file = move.file("new", each.part.path)
            same = file.unchanged(each.part) if file else None
            if not same:
                return False
            fates.append((each, [same]))
        form = self._form_of(fates, move)
        if is_unchanged := form.reads_like(self.origin):
            self.form = form
        return is_unchanged

    def start_at(self, form: Form, position: int) -> None:
        """Puts it on the line, in the form that it has there."""
        self.form, self.position = form, position
        self.paths = form.paths.union(*map(self._homes_of, form.removed))

    def take(self, move: Move, position: int) -> None:
        """Goes on to a position by a move, and notes that as a stride if it changes the form."""
        after = self.moved(self.form, move)
        if move.old and not after.reads_like(self.form):
            self.strides.append(Stride(move.old, position, self.form, after))
        self.start_at(after, position)

    def start_anew(self, move: Move, start: str, position: int) -> None:
        """Goes back to the step by which a branch landed, and pairs the lines there with those of the origin afresh.

        That step leads from `start`. Declarations that the main line never had are sought among what `move` added.
        """
        earlier = [stride for stride in self.strides if stride.position < position]
        later = self.strides[len(earlier) :]
        before = later[0].before if later else self.form
        there = later[0].after if later and later[0].position == position else before
        fates = []
        for each in self.origin.present:
            holders = [other.part for other in there.present if not other.holds.isdisjoint(each.holds)] or [each.part]
            fates.append((each, list(dict.fromkeys(found for part in holders for found in successors_of(part, move)))))
        after = self._form_of(fates, move)
        self.strides = [*earlier, Stride(start, position, before, after)]
        self.start_at(after, position)

    def moved(self, form: Form, move: Move) -> Form:
        """What one of its forms becomes in a move."""
        fates = [(each, self._successors(each.part, move)) for each in form.present if each.holds]
        fates += [(each, returns_of(each.part, sorted(self._homes_of(each)), move)) for each in form.removed]
        return self._form_of(fates, move)

    def _form_of(self, fates: Sequence[tuple[Followed, Sequence[Part]]], move: Move) -> Form:
        """The form after a move, given what each earlier part has become."""
        parts = merged(new for old, successors in fates if successors for new in carried(old, successors))
        parts = with_returned_lines(parts, self.origin)
        removed = [old for old, successors in fates if not successors]
        if removed:  # lines that came back elsewhere are no longer theirs
            held = frozenset().union(*(each.holds for each in parts))
            removed = [each._replace(holds=each.holds - held) for each in removed if not each.holds <= held]
        return Form(in_passages(parts, lambda path: move.file("new", path)), removed)

    def _successors(self, part: Part, move: Move) -> list[Part]:
        """What a part becomes in a move. Without the older commit, nothing tells a move from a copy but its name."""
        found = successors_of(part, move)
        if move.old:
            return found
        sure = [each for each in found if is_known_by_name(part, each)]
        self.has_lost_track |= sure != found
        return sure

    def _homes_of(self, removed: Followed) -> frozenset[str]:
        """Where a removed part may come back: its file, and any file of its package that has its name at the tip."""
        part = removed.part
        if part.body not in self._homes:
            self._homes[part.body] = frozenset(namesake_files(removed, self._outlines))
        return self._homes[part.body] | {part.path}


def namesake_files(followed: Followed, outlines: Outlines) -> Iterable[str]:
    """The files of a declaration's package that declare one of its names at the tip."""
    part, tip = followed.part, outlines.checkout
    if part.body.kind == "header" or not part.body.names:
        return
    folder = posixpath.dirname(part.path)
    for name, blob in tip.folder(folder).files.items():
        path = posixpath.join(folder, name)
        with suppress(TooLarge):
            if may_hold_code_of(path, part.path) and outlines.of_blob(path, blob).parts_named(part.body.names):
                yield path


def walk_to_tip(walks: Sequence[Walk], history: History, outlines: Outlines) -> None:
    """Takes each walk through the steps that are left.

    Git is asked once for the steps that touch any of their files. A walk whose code goes to another file waits for the
    next round, in which git is asked about that one.
    """
    waiting = list(walks)
    while waiting:
        paths = frozenset().union(*(walk.paths for walk in waiting))
        steps = history.changes_after(min(walk.position for walk in waiting), paths)
        by_path: dict[str, list[Walk]] = defaultdict(list)
        for walk in waiting:
            for path in walk.paths:
                by_path[path].append(walk)
        watched = {walk: walk.paths for walk in waiting}
        waiting = []
        for position, changes in with_progress(steps.items(), "Reading history", len(steps)):
            move = Move(outlines, history.line[position - 1], history.line[position], changes)
            for walk in dict.fromkeys(walk for path in changes for walk in by_path[path]):
                if walk in watched and walk.position < position and not walk.paths.isdisjoint(changes):
                    walk.take(move, position)
                    if not walk.paths <= watched[walk]:
                        del watched[walk]
                        waiting.append(walk)
