"""A commit or a range as the text of a seed."""

import re
from collections.abc import Container, Sequence
from itertools import pairwise

from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.git.checkout import as_text, commit_of
from seedbook.base.git.repository import Repository
from seedbook.seeds.reading.diff.commits import without_people
from seedbook.seeds.reading.diff.files import read_file_header
from seedbook.seeds.reading.lines import split_lines
from seedbook.tasks.collect.seed_file import MISREAD

_RANGE = re.compile(r"(.*?)\.\.(\.?)(.*)")


def as_diff(revisions: str, repository: Repository, paths: Sequence[str]) -> tuple[str, str]:
    """A commit or a range as a header and a diff. The header names the last commit, and no author."""
    if span := _RANGE.fullmatch(revisions):
        old: str | None
        old, new = (commit_of(side or "HEAD", repository) for side in (span[1], span[3]))
        old = repository.merge_base(old, new) if span[2] else old
        if old is None:
            remedy = "fetch more of this shallow clone" if repository.is_shallow else "use two dots"
            raise SeedbookError(describe(repository.folder, f"the sides of {revisions} have no merge base; {remedy}"))
        message = f"Changes from {old[:10]} to {new[:10]}"
    else:
        new = commit_of(revisions, repository)
        old, message = repository.commit_at(f"{new}^"), without_people(split_lines(repository.message(new)))
        if old is None and repository.is_shallow:
            raise SeedbookError(
                describe(repository.folder, f"is too shallow to show what {revisions} changed; fetch more")
            )
    body = "".join(f"    {line}".rstrip() + "\n" for line in split_lines(message))
    files = re.split(rb"(?m)^(?=diff --git )", repository.patch(old, new, paths))
    if not any(b"\n@@ " in file for file in files):
        where = f" in {', '.join(paths)}" if paths else ""
        raise SeedbookError(describe(repository.folder, f"{revisions} changes no line of text{where}"))
    texts = [as_text(file).replace("\r\n", "\n") for file in files]
    for text in texts:
        if re.search(r"\r(?!\n)", text):
            path = read_file_header(text.split("\n"), 0)[0].path
            raise SeedbookError(describe(path or revisions, f"{MISREAD}; name the other paths"))
    return f"commit {new}\n\n{body}\n", "".join(texts)


def without_hunks(diff: str, unwanted: Container[int]) -> str:
    """The diff less some hunks, each known by the number of its `@@` line, and less the files left with none."""
    lines = diff.split("\n")[:-1]
    starts = [index for index, line in enumerate(lines) if line.startswith("diff --git ")]
    kept: list[str] = []
    for start, stop in pairwise([*starts, len(lines)]):
        edges = [*(index for index in range(start, stop) if lines[index].startswith("@@ ")), stop]
        hunks = [lines[first:end] for first, end in pairwise(edges) if first + 1 not in unwanted]
        if hunks or edges == [stop]:
            kept += [*lines[start : edges[0]], *(line for hunk in hunks for line in hunk)]
    return "".join(f"{line}\n" for line in kept)
