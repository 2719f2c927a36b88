"""Output whose lines do not name their file: it stands above them as a heading, or there was only one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from seedbook.seeds.reading.grep.hits import (
    NUMBERED,
    PATH,
    SEPARATOR,
    Hit,
    Row,
    has_separator,
    is_file_name,
    is_like_path,
    is_separator,
)
from seedbook.seeds.reading.languages import language_of_path

_TIME_OF_DAY = re.compile(r"[012]?[0-9]:[0-5][0-9]:[0-5][0-9][ .,]")
_BARE_PATH = re.compile(r"[\w.:-]+(?:/[\w.-]+)+")
_LONGEST_LIKELY_HUNK = 21
"""A match with ten lines of context on each side."""


def parse_numbered_hits(rows: Sequence[Row]) -> tuple[list[Hit], set[int]]:
    """The hits among lines such as `3:text` and `2-context`, and the places of their headings."""
    filled = [(place, line) for place, line in rows if not is_separator(line)]
    if all(_TIME_OF_DAY.match(line) for _, line in filled):
        return [], set()
    found = [NUMBERED.fullmatch(line) for _, line in filled]
    numbers = [0, *(int(match[1]) if match else 0 for match in found), 0]
    hits, headings, label = [], set(), None
    for index, ((place, line), match) in enumerate(zip(filled, found, strict=True)):
        before, own, after = numbers[index : index + 3]
        if after and (_is_numbered_name(line, before, own, after) if match else PATH.fullmatch(line)):
            label = line.rstrip()
            headings.add(place)
        elif match:
            hits.append(Hit(place, label, own, match[3], match[2] in ":\0"))
    labels = {hit.label for hit in hits if hit.label}
    return (hits, headings) if not labels or any(map(is_like_path, labels)) else ([], set())


def _is_numbered_name(line: str, before: int, own: int, after: int) -> bool:
    """Whether a line such as `01-intro.md` or `1234567:a.go` is a heading: its number fits no hunk."""
    in_a_hunk = after == own + 1 or 0 < before == own - 1
    return not in_a_hunk and is_file_name(line.rstrip()) and (own > after or line[len(str(own))] == "-")


def parse_headed_hunks(rows: Sequence[Row]) -> list[list[Hit]]:
    """The hunks under headings, where only the headings and separators tell this from a dump."""
    names = [index for index, (_, line) in enumerate(rows) if is_heading(line)]
    if names[:1] != [0]:
        return []
    # Where a break stands between files, a name without one is a line of its file.
    after_break = [index for index in names[1:] if rows[index - 1][1].rstrip() in ("", SEPARATOR)]
    starts = [0, *after_break] if after_break or has_separator(rows) else names
    files = [rows[start:stop] for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True)]
    found = [hunks(body, heading.rstrip()) for (_, heading), *body in files]
    if not all(any(hit.text.strip() for hunk in file for hit in hunk) for file in found):
        return []
    every = [hunk for file in found for hunk in file]
    return every if len(every) > 1 or _is_lone_hunk(rows[0][1], every[0]) else []


def _is_lone_hunk(heading: str, hunk: Sequence[Hit]) -> bool:
    """Whether it is one, and not a dump that someone has labelled or that starts with `see main.go`."""
    return " " not in heading.rstrip() and len(hunk) <= _LONGEST_LIKELY_HUNK and bool(hunk[0].text.strip())


def is_heading(line: str) -> bool:
    """Whether the line may name a file: `a.go`, `testdata/a.golden` and `hack/update` can, and `s.mu` cannot."""
    line = line.rstrip()
    if _BARE_PATH.fullmatch(line):
        return True
    return is_file_name(line) and (("/" in line and " " not in line) or language_of_path(line.strip('"')) is not None)


def parse_separated_hunks(rows: Sequence[Row]) -> list[list[Hit]]:
    """The hunks of one file, with only `--` to mark them.

    A dump may hold that line in a string, a comment or prose. So there are none if one of those is open at a `--`, or
    a hunk is unlikely long, unless three or more hunks have one length.
    """
    found = hunks(rows, None)
    if len(found) < 2 or len(found) != 1 + sum(is_separator(line) for _, line in rows):
        return []
    length, times = Counter(map(len, found)).most_common(1)[0]
    if length > 1 and times >= max(3, len(found) / 3):
        return found
    texts = ["\n".join(hit.text for hit in hunk) for hunk in found]
    enclosed = any(text.count("`") % 2 or text.count("/*") != text.count("*/") for text in texts)
    return [] if enclosed or not all(1 < len(hunk) <= _LONGEST_LIKELY_HUNK for hunk in found) else found


def hunks(rows: Sequence[Row], label: str | None) -> list[list[Hit]]:
    """The bare lines between separators, as hunks of this file."""
    groups = groupby(rows, lambda row: is_separator(row[1]))
    return [[Hit(place, label, None, line) for place, line in group] for between, group in groups if not between]
