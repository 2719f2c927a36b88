"""Output in which every line starts with its file: `a.go:3:text`, `a.go-2-context`, `a.go:text`.

Paths are not escaped, so one line can often be read in several ways. The reading that wins has a path
that looks like a file's and that has a match somewhere in the output, and is the shortest such.
"""

import re
from collections.abc import Sequence
from itertools import islice

from seedbook.seeds.reading.grep.hits import (
    AT_COMMIT,
    NUMBER,
    NUMBERED,
    PATH,
    Hit,
    Row,
    has_separator,
    is_file_name,
    is_like_path,
    is_separator,
)
from seedbook.seeds.reading.languages import language_of_path

_NUMBERED_MARK = re.compile(rf"(?=(([-:=])({NUMBER})\2))")
_LINE_NUMBER = re.compile(f":{NUMBER}:")
_BARE_MARK = re.compile(r"(?=(([-:=])()))")
_LOGGED = re.compile(r"[^:]{0,40}\d[ T][0-2]\d:[0-5]\d:[0-5]\d")
"""In `2026/01/02 16:45:33`, the date is no path and the minute no line."""

_Reading = tuple[str, re.Match[str]]


def numbered(rows: Sequence[Row]) -> list[Hit]:
    """The hits among lines such as `a.go:3:text`."""
    hits = _read(rows, _NUMBERED_MARK)
    return hits if any(map(is_like_path, _labels(hits))) or has_separator(rows) else []


def unnumbered(rows: Sequence[Row]) -> list[Hit]:
    """The hits among lines such as `a.go:text`. That form is common, so it takes separators or source files' names."""
    hits = _read(rows, _BARE_MARK)
    labels = _labels(hits)
    sources = [label for label in labels if language_of_path(label.strip('"'))]
    return hits if 2 * len(sources) >= len(labels) or has_separator(rows) else []


def nul_separated(rows: Sequence[Row]) -> list[Hit]:
    """The hits of `grep -Z`, `git grep -z` and `rg -0`, which end each path with a NUL."""
    parts = [(place, line[:end], line[end + 1 :]) for place, line in rows if (end := line.find("\0")) >= 0]
    labels = {label for _, label, _ in parts}
    if not all(map(PATH.fullmatch, labels)) or not any(map(is_like_path, labels)):
        return []
    found = [match for _, _, rest in parts if (match := NUMBERED.fullmatch(rest))]
    if len(found) < len(parts):
        return [Hit(place, label, None, rest, True) for place, label, rest in parts]
    return [
        Hit(place, label, int(match[1]), match[3], match[2] in ":\0")
        for (place, label, _), match in zip(parts, found, strict=True)
    ]


def _read(rows: Sequence[Row], mark: re.Pattern[str]) -> list[Hit]:
    """A hit for each row that starts with a path and this mark. Of several possible paths it takes the likeliest."""
    readings = [_readings(line, mark) for _, line in rows]
    with_match = {label for each in readings for label, found in each if found[2] == ":"}
    hits = []
    for (place, line), each in zip(rows, readings, strict=True):
        ranked = [
            ((not is_file_name(label), label not in with_match, len(label)), label, found)
            for label, found in each
            if label in with_match or is_file_name(label)
        ]
        if ranked:
            _, label, found = min(ranked)
            number = int(found[3]) if found[3] else None
            hits.append(Hit(place, label, number, line[found.end(1) :], found[2] == ":"))
    return hits


def _readings(line: str, mark: re.Pattern[str]) -> list[_Reading]:
    """Each way to part a line into a path and the mark after it, since a path may hold such marks itself."""
    longest = None if is_separator(line) or _LOGGED.match(line) else PATH.match(line)
    if longest is None:
        return []
    # A quoted path has only one end.
    start = longest.end() if longest[0].endswith('"') else 1
    # After a commit, the first line number ends the path, whatever the text goes on with.
    number = _LINE_NUMBER.search(line, start) if AT_COMMIT.match(line) else None
    end = min(longest.end(), number.start()) if number else longest.end()
    marks = mark.finditer(line, start, end + 12)
    return [(line[: found.start()], found) for found in islice(marks, 30) if found.start() <= end]


def _labels(hits: Sequence[Hit]) -> set[str]:
    return {hit.label for hit in hits if hit.label}
