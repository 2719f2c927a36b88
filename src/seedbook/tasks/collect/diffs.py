"""A commit or a range as the text of a seed."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.git.checkout import as_text, commit_of
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.diff.commits import without_people
from seedbook.seeds.reading.diff.files import read_file_header
from seedbook.seeds.reading.lines import split_lines
from seedbook.tasks.collect.seed_file import MISREAD

_RANGE = re.compile(r"(?P<old>.*?)\.\.(?P<third_dot>\.?)(?P<new>.*)")


class _Sides(NamedTuple):
    """The commits that a diff compares, and the message above it. A first commit has no old side."""

    old: str | None
    new: str
    message: str


def as_diff(revisions: str, repository: Repository, paths: Sequence[str]) -> tuple[str, str]:
    """A commit or a range as a header and a diff. The header names the last commit, and no author."""
    span = _RANGE.fullmatch(revisions)
    old, new, message = _sides_of_range(span, repository) if span else _sides_of_commit(revisions, repository)
    files = re.split(rb"(?m)^(?=diff --git )", repository.patch(old, new, paths))
    if not any(b"\n@@ " in file for file in files):
        where = f" in {', '.join(paths)}" if paths else ""
        raise SeedbookError(describe(repository.folder, f"{revisions} changes no line of text{where}"))
    texts = [as_text(file).replace("\r\n", "\n") for file in files]
    for text in texts:
        if re.search(r"\r(?!\n)", text):
            path = read_file_header(text.split("\n"), 0)[0].path
            raise SeedbookError(describe(path or revisions, f"{MISREAD}; name the other paths"))
    indented = "".join(f"    {line}".rstrip() + "\n" for line in split_lines(message))
    return f"commit {new}\n\n{indented}\n", "".join(texts)


def _sides_of_range(span: re.Match[str], repository: Repository) -> _Sides:
    """The sides of `A..B`, or of `A...B`, which starts where the two parted."""
    old, new = (commit_of(side or "HEAD", repository) for side in (span["old"], span["new"]))
    start = repository.merge_base(old, new) if span["third_dot"] else old
    if start is None:
        remedy = "fetch more of this shallow clone" if repository.is_shallow else "use two dots"
        raise SeedbookError(describe(repository.folder, f"the sides of {span[0]} have no merge base; {remedy}"))
    return _Sides(start, new, f"Changes from {start[:10]} to {new[:10]}")


def _sides_of_commit(revision: str, repository: Repository) -> _Sides:
    """A commit's first parent and itself, and its message without the names of people."""
    commit = commit_of(revision, repository)
    parent = repository.commit_at(f"{commit}^")
    if parent is None and repository.is_shallow:
        raise SeedbookError(describe(repository.folder, f"is too shallow to show what {revision} changed; fetch more"))
    return _Sides(parent, commit, without_people(split_lines(repository.message(commit))))


def without_hunks(diff: str, unwanted: Container[int]) -> str:
    """The diff less some hunks, each known by the number of its `@@` line, and less the files left with none."""
    lines = diff.split("\n")[:-1]
    file_starts = [index for index, line in enumerate(lines) if line.startswith("diff --git ")]
    kept: list[str] = []
    for start, stop in pairwise([*file_starts, len(lines)]):
        hunk_starts = [index for index in range(start, stop) if lines[index].startswith("@@ ")]
        if not hunk_starts:
            kept += lines[start:stop]
        elif wanted := [(first, end) for first, end in pairwise([*hunk_starts, stop]) if first + 1 not in unwanted]:
            kept += lines[start : hunk_starts[0]]
            for first, end in wanted:
                kept += lines[first:end]
    return "".join(f"{line}\n" for line in kept)
