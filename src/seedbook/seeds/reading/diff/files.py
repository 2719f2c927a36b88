"""The header above a file's hunks: its two paths, and what happened to it besides edits."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seedbook.seeds.reading.markdown.plain import code_span
from seedbook.seeds.reading.terminal import unquoted

_COMMAND = re.compile(r"diff (?:--git|--cc|--combined|-[a-zA-Z]+|--[a-z-]+)[ =\d].*|Index: \S+")
_GIT = re.compile(r'diff --git ("(?:[^"\\]|\\.)*"|\S+) (".*"|\S+)')
_FIELD = re.compile(
    r"(index|(?:old|new|deleted file|new file) mode|mode|(?:dis)?similarity index|(?:rename|copy) (?:from|to)) (.+)"
)
_ALONE = re.compile(
    r"(?:Binary files|Files) .{1,999} and (?P<binary>.{1,999}) differ"
    r"|Only in .+: .+|Submodule \S+ [0-9a-f]+\.\.+[0-9a-f]+.*"
)
_BINARY_PATCH = re.compile(r"GIT binary patch|(?:literal|delta) \d+|[A-Za-z](?:[!-~]{5})+|")
_TIME = re.compile(r"\t.*| +(?:\d{4}-\d\d-\d\d \d\d:|\((?:revision|working) ).*")
_NOWHERE = "/dev/null"


class ChangedFile(NamedTuple):
    """A file that a diff is about."""

    path: str | None = None
    """The new one, unless the file is deleted."""
    old_path: str | None = None
    """The file's earlier path, if it was renamed or copied."""
    summary: str = ""
    """A sentence in Markdown that stands for the change where it has no hunks."""


def starts_file(lines: Sequence[str], at: int) -> bool:
    """Whether a file's header starts at this index."""
    line, below = lines[at], "".join(lines[at + 1 : at + 2])
    if line.startswith(("--- ", "+++ ")):
        return (line[0] == "-" and below.startswith("+++ ")) or (line[4:6] in ("a/", "b/") and below.startswith("@@"))
    if _COMMAND.fullmatch(line):
        return line.startswith("diff --git ") or below.startswith(("--- ", "index ", "====", "Binary "))
    return bool(_ALONE.fullmatch(line))


def read_file_header(lines: Sequence[str], at: int) -> tuple[ChangedFile, int]:
    """The file whose header starts at this index, and the index after the header."""
    if alone := _ALONE.fullmatch(lines[at].rstrip()):
        binary = alone["binary"] and f"Changes the binary file {code_span(alone['binary'].removeprefix('b/'))}."
        return ChangedFile(summary=binary or code_span(alone[0])), at + 1
    command = lines[at].rstrip() if _COMMAND.fullmatch(lines[at]) else ""
    fields, header_stop = _read_fields(lines, at + 1 if command else at)
    stop = _after_binary_change(lines, header_stop)
    path = fields.get("rename to") or fields.get("copy to") or _git_path(command) or _marked_path(fields)
    old_path = fields.get("rename from") or fields.get("copy from")
    summary = _summary(path, old_path, fields, is_binary=stop > header_stop) if path else ""
    return ChangedFile(path, old_path, summary), stop


def _read_fields(lines: Sequence[str], at: int) -> tuple[dict[str, str], int]:
    """A header's fields from this index on, with its two paths as `-` and `+`; and the index after them."""
    fields = {}
    while at < len(lines) and ((field := _FIELD.fullmatch(lines[at].rstrip())) or lines[at].startswith("====")):
        if field:
            fields[field[1]] = unquoted(field[2])
        at += 1
    for mark in ("--- ", "+++ "):
        if at < len(lines) and lines[at].startswith(mark):
            fields[mark[0]] = unquoted(_TIME.sub("", lines[at][4:]).strip())
            at += 1
    return fields, at


def _after_binary_change(lines: Sequence[str], at: int) -> int:
    """The index after what git prints for a binary file, which is `at` if no such text starts there."""
    if at >= len(lines) or not lines[at].startswith(("Binary files ", "GIT binary patch")):
        return at
    at += 1
    while at < len(lines) and _BINARY_PATCH.fullmatch(lines[at].rstrip()):
        at += 1
    return at


def _git_path(command: str) -> str | None:
    """The path that `diff --git` names twice, less whatever prefixes tell the two apart."""
    if command.startswith(("diff --cc ", "diff --combined ")):
        return unquoted(command.split(" ", 2)[2])
    if not command.startswith("diff --git "):
        return None
    both = command.removeprefix("diff --git ")
    match = _GIT.fullmatch(command)
    old, new = map(unquoted, match.groups() if match else (both[: len(both) // 2], both[len(both) // 2 + 1 :]))
    if old == new:
        return new
    return new.partition("/")[2] if old.partition("/")[2] == new.partition("/")[2] != "" else None


def _marked_path(fields: dict[str, str]) -> str | None:
    """The file's path by the `---` and `+++` lines, without git's prefixes."""
    old, new = fields.get("-", _NOWHERE), fields.get("+", _NOWHERE)
    if new == _NOWHERE:
        return None if old == _NOWHERE else old.removeprefix("a/").removeprefix("./")
    return (new.removeprefix("b/") if old.startswith(("a/", _NOWHERE)) else new).removeprefix("./") or None


def _summary(path: str, old_path: str | None, fields: dict[str, str], *, is_binary: bool) -> str:
    """A sentence in Markdown that says what a header tells of its file, such as that it was renamed."""
    file = f"the binary file {code_span(path)}" if is_binary else code_span(path)
    if old_path:
        return f"{'Renames' if 'rename to' in fields else 'Copies'} {code_span(old_path)} to {file}."
    if "new mode" in fields and not is_binary:
        return f"Changes the mode of {file} to {code_span(fields['new mode'])}."
    if "new file mode" in fields:
        return f"Adds {file}."
    return f"Deletes {file}." if "deleted file mode" in fields else f"Changes {file}."
