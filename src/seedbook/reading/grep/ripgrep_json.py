"""`rg --json`: one event on each line."""

import base64
import json
from collections.abc import Iterator, Mapping, Sequence

from seedbook.reading.grep.hits import Hit, Row
from seedbook.reading.text import encodable, split_lines


def hunks(rows: Sequence[Row]) -> list[list[Hit]]:
    """Nothing, unless every line is an event."""
    try:
        return list(_hunks(rows))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []


def _hunks(rows: Sequence[Row]) -> Iterator[list[Hit]]:
    hunk: list[Hit] = []
    expected = None
    for place, line in rows:
        if not line.strip():
            continue
        event = json.loads(line)
        if event["type"] in ("begin", "end", "summary"):
            continue
        data = event["data"]
        path, text, first = _bytes(data["path"]), _bytes(data["lines"]), data["line_number"]
        # Offsets show where a hunk ends even when there are no line numbers.
        if hunk and (path, data["absolute_offset"]) != expected:
            yield hunk
            hunk = []
        expected = (path, data["absolute_offset"] + len(text))
        label = None if path == b"<stdin>" else encodable(path.decode(errors="surrogateescape"))
        for offset, part in enumerate(split_lines(text.decode(errors="replace"))):
            hunk.append(Hit(place, label, first and int(first) + offset, part))
    if hunk:
        yield hunk


def _bytes(field: Mapping[str, str]) -> bytes:
    return field["text"].encode() if "text" in field else base64.b64decode(field["bytes"])
