"""A commit's hash and message, from `git show`, `git log` or `git format-patch`. People's names are left out."""

import re
from collections.abc import Sequence
from email import message_from_string, policy
from typing import NamedTuple

from seedbook.base.core.phrases import without_addresses
from seedbook.seeds.reading.diff.files import starts_file
from seedbook.seeds.reading.lines import encodable

_HASH = r"(?P<hash>[0-9a-f]{7,64})"
_LOGGED = re.compile(rf"commit {_HASH}(?:\s+\(.*\))?\s*|tag \S+")
_MAILED = re.compile(rf"From {_HASH} Mon Sep 17 00:00:00 2001\s*|From: .*@.*")
_ONE_LINE = re.compile(rf"{_HASH} (?:\((?:HEAD|tag: |origin/)[^()]*\) )?(?P<subject>\S.*)")
_AUTHOR = re.compile(r"^[^<>]*<[^<>@ ]+@[^<> ]+> +")
_STATISTICS = re.compile(
    r" \S.* \| +(?:\d+ ?[+-]*|Bin.*)| \d+ files? changed.*| (?:create|delete) mode .*| (?:rename|copy|mode change) .*"
    r"|[\d-]+\t[\d-]+\t.+|:+\d{6} \d{6} .*|---|base-commit: \w+"
)
_PERSON = re.compile(
    r"[\w-]+(?:ed|en|off)-by:.*|[\w-]+-by: (?:.*@|(?-i:[A-Z])).*"
    r"|[\w-]+: .*<[^<>@]+@[^<>]+>.*|(?:cc|from|author): .*@.*",
    re.IGNORECASE,
)
_COVER_LETTER = re.compile(r"\[[^][]*\b0+/\d+\]")
_AUTHOR_IN_SHORTLOG = re.compile(r"[^:()]+ \(\d+\):")
_PATCH_TAG = re.compile(r"\[[^][]*\b(?:PATCH|RFC)\b[^][]*\] *")


class LoggedCommit(NamedTuple):
    """What a diff says about the commit that its next hunks belong to."""

    hash: str | None = None
    subject: str = ""
    body: str = ""


def starts_commit(lines: Sequence[str], at: int) -> bool:
    """Whether a commit's header starts at this index."""
    line, below = lines[at], "".join(lines[at + 1 : at + 2])
    if _ONE_LINE.fullmatch(line):
        if not below:  # after a format of one's own, git leaves a line blank
            return "".join(lines[at + 2 : at + 3]).startswith("diff --git ")
        return bool(starts_file(lines, at + 1) or is_statistics(below) or _ONE_LINE.fullmatch(below))
    if line.startswith("tag "):
        return below.startswith("Tagger: ")
    if line.startswith("From: "):
        is_first = not at or not lines[at - 1].strip()
        return is_first and bool(_MAILED.fullmatch(line)) and below.startswith(("Date: ", "Subject: ", "To: "))
    return bool(_LOGGED.fullmatch(line) or _MAILED.fullmatch(line))


def is_statistics(line: str) -> bool:
    """Whether it is a line of `--stat` or the like, which says nothing that the hunks do not."""
    return bool(_STATISTICS.fullmatch(line.rstrip()))


def read_commit(lines: Sequence[str], start: int) -> tuple[LoggedCommit, int]:
    """The commit whose header starts at this index, and the index after its message."""
    if match := _ONE_LINE.fullmatch(lines[start]):
        subject = match["subject"] if any(lines[start + 1 : start + 2]) else _AUTHOR.sub("", match["subject"])
        return LoggedCommit(match["hash"], subject.rstrip()), start + 1
    header_stop = start + 1
    while header_stop < len(lines) and lines[header_stop].strip() and not starts_file(lines, header_stop):
        header_stop += 1
    stop = header_stop
    while stop < len(lines) and not _ends_message(lines, stop):
        stop += 1
    message = [line.rstrip() for line in lines[header_stop:stop]]
    if mailed := _MAILED.fullmatch(lines[start]):
        return _mailed_commit(mailed["hash"], lines[start:header_stop], message), stop
    return _logged_commit(lines[start], message), stop


def _mailed_commit(hash_: str | None, header: Sequence[str], message: Sequence[str]) -> LoggedCommit:
    """A commit as `git format-patch` prints it, from the mail's header and the text below that."""
    mail = message_from_string("\n".join(header), policy=policy.default)
    tagged = encodable(str(mail["Subject"] or ""))
    subject = _PATCH_TAG.sub("", tagged, count=1)
    if _COVER_LETTER.match(tagged):
        message = [line for line in message if not _AUTHOR_IN_SHORTLOG.fullmatch(line)]
    end = next((at for at, line in enumerate(message) if line in ("---", "--")), None)
    is_named = hash_ and hash_.strip("0")  # with `--zero-commit` it is not
    return LoggedCommit(hash_ if is_named else None, " ".join(subject.split()), without_people(message[:end]))


def _logged_commit(first_line: str, message: Sequence[str]) -> LoggedCommit:
    """A commit as `git log` prints it, from its header's first line and its indented message."""
    text = [line.removeprefix("    ") for line in message if line.startswith("    ") or not is_statistics(line)]
    subject, _, body = "\n".join(text).strip("\n").partition("\n")
    logged = _LOGGED.fullmatch(first_line)
    return LoggedCommit(logged["hash"] if logged else None, " ".join(subject.split()), without_people(body.split("\n")))


def _ends_message(lines: Sequence[str], at: int) -> bool:
    """Whether the line at this index is past a commit's message: it starts a file, a hunk or a commit."""
    if lines[at].startswith(("diff ", "--- ")):
        return starts_file(lines, at)
    return lines[at].startswith("@@ -") or (lines[at].startswith(("commit ", "From ")) and starts_commit(lines, at))


def without_people(message: Sequence[str]) -> str:
    """A commit's message without its trailers that name people, and with no address."""
    return without_addresses("\n".join(line for line in message if not _PERSON.fullmatch(line.strip())).strip("\n"))
