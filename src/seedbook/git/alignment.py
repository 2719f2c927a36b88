"""Git's diff on texts in memory. It stays quick on huge, repetitive files, where difflib takes minutes."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from seedbook.git.command import GitError, start_git

Sides = tuple[Sequence[str], Sequence[str]]
"""Old lines and new lines."""

_PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--text", "--src-prefix=a/")
_HEADER = re.compile(rb"^diff --git a/old/(\d+) |^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)


def common_lines(pairs: Sequence[Sides]) -> list[dict[int, int]]:
    """For each pair, the index among the new lines of each old line that stays. One process serves them all."""
    edits: list[list[tuple[range, range]]] = [[] for _ in pairs]
    current = edits[0] if pairs else []
    for number, *bounds in _HEADER.findall(_diff(pairs)):
        if number:
            current = edits[int(number)]
        else:
            current.append((_indexes(*bounds[:2]), _indexes(*bounds[2:])))
    return [_between(found, len(old)) for found, (old, _) in zip(edits, pairs, strict=True)]


def _diff(pairs: Sequence[Sides]) -> bytes:
    differing = {number: pair for number, pair in enumerate(pairs) if pair[0] != pair[1]}
    if not differing:
        return b""
    with tempfile.TemporaryDirectory() as folder:
        for side, name in enumerate(("old", "new")):
            Path(folder, name).mkdir()
            for number, pair in differing.items():
                Path(folder, name, str(number)).write_bytes("\n".join([*pair[side], ""]).encode(errors="replace"))
        options = (*_PLAIN_DIFF, "--patience", "-U0", "--inter-hunk-context=0", f"-O{os.devnull}")
        with start_git(Path(folder), ("diff", "--no-index", *options, "old", "new")) as process:
            output, complaints = process.communicate()
    if not output:
        raise GitError(f"git cannot compare files: {' '.join(complaints.decode(errors='replace').split())}")
    return output


def _indexes(first: bytes, count: bytes) -> range:
    """A range in a hunk's header, as indexes. An empty one is written as the line before it."""
    length = int(count or 1)
    start = int(first) - bool(length)
    return range(start, start + length)


def _between(edits: Sequence[tuple[range, range]], length: int) -> dict[int, int]:
    kept: dict[int, int] = {}
    old = new = 0
    for removed, added in [*edits, (range(length, length), range(0))]:
        kept.update(zip(range(old, removed.start), range(new, new + removed.start - old), strict=True))
        old, new = removed.stop, added.stop
    return kept
