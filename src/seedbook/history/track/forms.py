"""Compares what some lines and their declarations read like at two commits."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from sys import intern

from seedbook.base.core.alignment import gaps_between
from seedbook.base.core.origin import LineRange
from seedbook.base.core.verdicts import Patch, Reach
from seedbook.base.git.checkout import SourceFile
from seedbook.history.track.blocks import Code, depths_at
from seedbook.history.track.line_pairs import Pairing, alike_lines


@dataclass(frozen=True, eq=False)
class Form:
    """The text that some lines, with the rest of their declarations, have at one commit."""

    pieces: Sequence[tuple[str, str]]
    """Each path that it stands in, with the text there."""
    is_declared: bool
    """Whether that is whole Go declarations, which cannot stand twice in a file."""
    lines: Sequence[str]
    comparable: Sequence[str]
    code: Code
    original: "Form | None" = None
    """The form at the origin, unless this is that one."""
    first: int = 0
    """The original's first line."""
    name: str | None = None
    """That of the original's declaration, if it is just one."""

    @classmethod
    def of(cls, parts: Sequence[tuple[SourceFile, LineRange]], original: "Form | None" = None) -> "Form":
        """The form that these parts of files make together."""
        pieces = [(file.path, "\n".join(file.at(lines))) for file, lines in parts]
        # A history keeps hundreds of forms, which share most of their lines.
        text = [line for file, lines in parts for line in map(intern, file.at(lines))]
        comparable = [line for file, lines in parts for line in map(intern, file.comparable_at(lines))]
        is_declared = bool(parts) and all(_is_declared(*part) for part in parts)
        first = original.first if original else parts[0][1][0]
        only = None if original else parts[0][0].go.declaration_at(parts[0][1][0])
        name = only.full_name if only and only.extent == parts[0][1] else None
        code = Code(comparable, [depth for part in parts for depth in depths_at(*part)])
        return cls(pieces, is_declared, text, comparable, code, original, first, name)

    @cached_property
    def differences(self) -> list[Patch]:
        """Where it differs from the original."""
        return self.patches_since(self.original or self)

    def patches_since(self, earlier: "Form") -> list[Patch]:
        """What turns an earlier form into this one, each with a line of context on both sides."""
        patches = []
        for removed, added in self._gaps if earlier is self.original else self._gaps_since(earlier):
            reaches = [*(earlier._reaches[index] for index in removed), *(self._reaches[index] for index in added)]
            lines = (
                *(f" {line}" for line in self.lines[max(added.start - 1, 0) : added.start]),
                *(f"-{earlier.lines[index]}" for index in removed),
                *(f"+{self.lines[index]}" for index in added),
                *(f" {line}" for line in self.lines[added.stop : added.stop + 1]),
            )
            patches.append(Patch((min(first for first, _ in reaches), max(last for _, last in reaches)), lines))
        return patches

    def continues(self, lines: LineRange) -> bool:
        """Whether each of these lines of the original has a line here, as it was or edited."""
        old, wanted = (self.original or self).comparable, range(lines[0] - self.first, lines[1] - self.first + 1)
        for removed, added in self._gaps:
            if missing := set(removed).intersection(wanted):
                missing.difference_update(i for i, _ in alike_lines(old, removed, self.comparable, added))
            if any(old[index] for index in missing):
                return False
        return True

    def _gaps_since(self, earlier: "Form") -> list[tuple[range, range]]:
        return list(gaps_between(Pairing(earlier.code, self.code).runs(), len(earlier.lines), len(self.lines)))

    @cached_property
    def _pairing(self) -> Pairing:
        return Pairing((self.original or self).code, self.code)

    @cached_property
    def _gaps(self) -> list[tuple[range, range]]:
        """The indexes of the original's lines and of its own, wherever they differ."""
        return list(gaps_between(self._pairing.runs(), len((self.original or self).lines), len(self.lines)))

    @cached_property
    def _reaches(self) -> list[Reach]:
        """For each line, those of the original that it stands for, or the gap that it was put into."""
        if not self.original:
            return [(number, number) for number in range(self.first, self.first + len(self.lines))]
        old, reaches, done = self.original.comparable, list[Reach](), 0
        end = self.first + len(old) - 1
        for removed, added in [*self._gaps, (range(len(old), 0), range(0))]:
            reaches += self.original._reaches[done : removed.start]
            pairs = [(removed.start - 1, added.start - 1), *alike_lines(old, removed, self.comparable, added)]
            for (above, new), (below, next_new) in pairwise([*pairs, (removed.stop, added.stop)]) if added else ():
                above, below = above + self.first, below + self.first
                if self.original.is_declared and above == end:  # what stands after a declaration was taken out of it
                    above, below = above - 1, below - 1
                reaches += [(above + 1, below - 1) if below > above + 1 else (above + 0.5,) * 2] * (next_new - new - 1)
                reaches += [(below, below)] * (next_new < added.stop)
            done = removed.stop
        olds, news = ([index for gap in self._gaps for index in gap[side]] for side in (0, 1))
        for new, index in self._pairing.moved(olds, news).items():
            reaches[new] = self.original._reaches[index]
        return reaches


def _is_declared(file: SourceFile, lines: LineRange) -> bool:
    top, bottom = map(file.go.extent_at, lines)
    return bool(top and bottom and (top[0], bottom[1]) == lines)
