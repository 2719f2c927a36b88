"""Asks git which lines some commits removed and added."""

import re
import subprocess
import threading
from collections import defaultdict
from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from seedbook.base.git.command import start_git

_HASH = re.compile(rb"[0-9a-f]{40,64}")
_OPTIONS = ("--stdin", "-p", "-M", "--no-ext-diff", "--no-textconv", "--text", "--no-relative")


def signed_lines(
    folder: Path, pairs: Sequence[tuple[str, str]], paths: Collection[str], wanted: Container[str]
) -> Mapping[str, set[str]]:
    """By commit, the `wanted` lines of its diff against the parent given with it, each behind its `-` or `+`."""
    found: dict[str, set[str]] = defaultdict(set)
    arguments = ("diff-tree", *_OPTIONS, "--", *(f":(top,literal){path}" for path in sorted(paths)))
    with start_git(folder, arguments, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        # In a thread, since git stops reading while nobody takes its answers.
        asking = threading.Thread(target=_ask_for, args=(pairs, process.stdin))
        asking.start()
        commit = ""
        for line in process.stdout:
            if line.startswith((b"-", b"+")):
                if (text := line.rstrip().decode(errors="replace")) in wanted:
                    found[commit].add(text)
            elif _HASH.match(line):
                commit = line.split()[0].decode()
        asking.join()
    return found


def _ask_for(pairs: Sequence[tuple[str, str]], requests: IO[bytes]) -> None:
    with suppress(BrokenPipeError), requests:
        requests.write("".join(f"{commit} {parent}\n" for commit, parent in pairs).encode())
