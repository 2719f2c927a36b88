"""Asks git which lines some commits removed and added."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from pathlib import Path

from seedbook.base.git.dialogue import answers_to

_HASH = re.compile(rb"[0-9a-f]{40,64}")
_OPTIONS = ("--stdin", "-p", "-M", "--no-ext-diff", "--no-textconv", "--text", "--no-relative")


def signed_lines(
    folder: Path, pairs: Sequence[tuple[str, str]], paths: Collection[str], wanted: Container[str]
) -> Mapping[str, set[str]]:
    """By commit, the `wanted` lines of its diff against the parent given with it, each behind its `-` or `+`."""
    found: dict[str, set[str]] = defaultdict(set)
    arguments = ("diff-tree", *_OPTIONS, "--", *(f":(top,literal){path}" for path in sorted(paths)))
    with answers_to(map(" ".join, pairs), folder, arguments) as diffs:
        commit = ""
        for line in diffs:
            if line.startswith((b"-", b"+")):
                if (text := line.rstrip().decode(errors="replace")) in wanted:
                    found[commit].add(text)
            elif _HASH.match(line):
                commit = line.split()[0].decode()
    return found
