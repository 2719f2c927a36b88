"""Where a hunk ends, and what its lines are.

A header's counts are believed if the lines bear them out. Otherwise the hunk was typed or edited by hand, and runs on
to the next header or to prose. Libraries that parse diffs refuse such hunks.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from seedbook.base.core.identity import canonical
from seedbook.base.core.model import Hunk
from seedbook.base.golang.masking import blanked
from seedbook.seeds.reading.diff.commits import starts_commit
from seedbook.seeds.reading.diff.files import starts_file
from seedbook.seeds.reading.pieces import Piece
from seedbook.seeds.reading.spaces import ODD_SPACE
from seedbook.seeds.splitting.language import language_of

_RANGE = r"(\d{1,9})(?:, ?(\d{1,9}))?"
_HEADER = re.compile(rf"(@@+) *-{_RANGE}(?: -[\d,]+)* +\+{_RANGE} *(?:@@+|$) ?(.*)")
_TYPED_HEADER = re.compile(r"@@(?:(?: .*?)?@@|(?= |$)) ?(.*)")
_SIGNATURE = re.compile(r"--\s*")
_NO_NEWLINE = "\\ "
_SENTENCE = re.compile(r"[A-Z][a-z]*,? [^=({]*[\w.,:?!]$")
_CHANGED = re.compile(r"[+-](?![-+=>|]|\w[\w-]*(?:[:=]\S.*)?$|[rwx-]{9})")
"""A mark, and not a rule, an arrow, a flag, a generator's `+tag` or a file's mode."""
_LIST_ITEM = re.compile(r"[+-] \S")
_CODE = re.compile(r"[{}]\s*$|:?= |\w\(.*\)|^\s*(?:return|defer|break|continue|import|var|type)\b|^\t")
_LEAST_CHANGED = 0.1
"""Where nothing else says that lines are a diff, the share of them that must be added or removed."""


class _Header(NamedTuple):
    hunk: Hunk
    counts: tuple[int, int] | None = None
    columns: int = 1
    """A merge has a column of marks for each parent."""


def starts_hunk(line: str) -> bool:
    """Whether it is a line of `@@`, with or without numbers."""
    return line.startswith("@@") and _header(line) is not None


def starts_part(lines: Sequence[str], at: int) -> bool:
    """Whether a hunk, a file, a commit or a patch's signature starts at this index."""
    return starts_hunk(lines[at]) or starts_file(lines, at) or starts_commit(lines, at) or is_signature(lines, at)


def prose_end(lines: Sequence[str], start: int) -> int:
    """The index after the prose that a paragraph among typed hunks starts with, which is `start` if it has none."""
    end = next((at for at in range(start, len(lines)) if lines[at][:1] in " \t+-@"), len(lines))
    if end == start:
        return start
    stop = next((at for at in range(end, len(lines)) if not _is_bullet(lines[at])), len(lines))
    ends_paragraph = stop == len(lines) or not lines[stop].strip()
    first, last = (ODD_SPACE.sub(" ", canonical(lines[at])) for at in (start, end - 1))
    if last.endswith((":", "?")) and end < stop and ends_paragraph:
        return stop
    # `Name string` above a marked line is context that lacks its space.
    is_finished = last.endswith(tuple(".:?!")) or (end == stop and (ends_paragraph or starts_part(lines, end)))
    return end if is_finished and _SENTENCE.match(first) else start


def _is_bullet(line: str) -> bool:
    """Whether a line is an item of a list in prose, and no removed line of code."""
    return line.startswith("- ") and not _CODE.search(line[2:])


def read_hunk(lines: Sequence[str], start: int) -> tuple[Piece, int]:
    """The hunk at this index, which may lack its header, and the index after it. Every line of it has a mark."""
    header = _header(lines[start])
    start += header is not None
    header = header or _Header(Hunk())
    stop = _counted_end(lines, start, header)
    if stop is None or _goes_on(lines, stop):
        stop = _typed_end(lines, start)
        while start < stop and not header.counts and not lines[start].strip():
            start += 1
        if any(line.strip() in ("...", "…") for line in lines[start:stop]):  # it stands for any number of lines
            header = _Header(Hunk(heading=header.hunk.heading))
    rows = [(at + 1, line) for at in range(start, stop) if (line := _marked(lines[at], header.columns))]
    return Piece([line for _, line in rows], [place for place, _ in rows], "diff", hunk=header.hunk), stop


def is_bare_hunk(lines: Sequence[str]) -> bool:
    """Whether lines with no header are evidently a change, and not a list, YAML, or Go with such marks in a string."""
    filled = [line for line in lines if line.strip()]
    changed = [line for line in filled if _CHANGED.match(line)]
    if not changed or len(changed) < _LEAST_CHANGED * len(filled) or not _has_marks_in_code(filled):
        return False
    has_both = len({line[0] for line in changed}) == 2
    is_list = all(map(_LIST_ITEM.match, changed))
    if has_both and not is_list and all(line[0] in "+- " for line in filled):
        return True
    may_be_bullets = is_list and not has_both and changed[0][0] == "-"
    return not may_be_bullets and _is_mostly_code(changed) and side_language(filled) == "go"


def _has_marks_in_code(lines: Sequence[str]) -> bool:
    """Whether any line starts with `+` or `-` that is surely outside Go's raw strings and comments."""
    has_lone_backtick = "".join(lines).count("`") % 2
    return not has_lone_backtick and any(line.startswith(("+", "-")) for line in blanked(lines))


def _is_mostly_code(changed: Sequence[str]) -> bool:
    """Whether at least half of these marked lines look like code after their marks."""
    return 2 * sum(bool(_CODE.search(line[1:])) for line in changed) >= len(changed)


def side_language(lines: Sequence[str]) -> str:
    """What a hunk's code seems to be written in."""
    code = [line[1:] if line[:1] in "+-" else line.removeprefix(" ") for line in lines]
    return language_of(code) if any(map(str.strip, code)) else "text"


def _header(line: str) -> _Header | None:
    """What a line of `@@` says. None if it is no such line."""
    if match := _HEADER.match(line):
        ats, old, old_count, new, new_count, heading = match.groups()
        counts = int(old_count or 1), int(new_count or 1)
        # An empty side is numbered by the line above it.
        starts = max(1, int(old) + (not counts[0])), max(1, int(new) + (not counts[1]))
        return _Header(Hunk("go", *starts, heading=heading.strip()), counts, len(ats) - 1)
    match = _TYPED_HEADER.match(line)
    return match and _Header(Hunk(heading=match[1].strip()))


def _marked(line: str, columns: int) -> str | None:
    """The line with one mark, which in a merge is that against the first parent. None if neither side holds it."""
    marks = line[:columns].ljust(columns)
    if line.startswith(_NO_NEWLINE) or (marks[0] == " " and "-" in marks):
        return None
    return " " + line if marks.strip("+- ") else marks[0] + line[columns:].removeprefix("\ufeff")


def _counted_end(lines: Sequence[str], at: int, header: _Header) -> int | None:
    """The index after as many lines as the header counts. None if they are not there."""
    if not header.counts:
        return None
    old, new = header.counts
    while at < len(lines) and (old > 0 or new > 0 or lines[at].startswith(_NO_NEWLINE)):
        if lines[at][:1] not in " +-\\" or (starts_file(lines, at) and _header("".join(lines[at + 2 : at + 3]))):
            break
        if line := _marked(lines[at], header.columns):
            old, new = old - (line[0] != "+"), new - (line[0] != "-")
        at += 1
    return at if old == new == 0 else None


def _goes_on(lines: Sequence[str], at: int) -> bool:
    """Whether more of a hunk follows the lines that its header counts."""
    end = _typed_end(lines, at)
    if at == end:
        return False
    return lines[at].startswith((" ", "+", "-", "\t", "}", ")")) or is_bare_hunk(lines[at:end])


def _typed_end(lines: Sequence[str], start: int) -> int:
    """The index after a hunk's last line that is not blank, whatever its header says."""
    end = start
    for at in range(start, len(lines)):
        line = lines[at]
        if starts_part(lines, at) or (at > end and prose_end(lines, at) > at):
            break
        if line.strip():
            end = at + 1
    return end


def is_signature(lines: Sequence[str], at: int) -> bool:
    """Whether the `-- ` that ends a mailed patch stands at this index."""
    return bool(_SIGNATURE.fullmatch(lines[at])) and "".join(lines[at + 1 : at + 2])[:1] not in " +-@"
