"""`rg --json`: one event on each line."""

import base64
import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from seedbook.seeds.reading.grep.hits import Hit, Row
from seedbook.seeds.reading.lines import split_lines


class _Event(NamedTuple):
    hits: list[Hit]
    start: int | None = None
    stop: int | None = None
    """Offsets in its file, which show where a hunk ends even when there are no line numbers."""


def hunks(rows: Sequence[Row]) -> list[list[Hit]]:
    """The hunks; none unless the first line is an event. A damaged line is a hunk of its own."""
    if _event(*rows[0]) is None:
        return []
    found: list[list[Hit]] = []
    stop = None
    for place, line in rows:
        event = _event(place, line) or _Event([Hit(place, None, None, line)])
        if stop is not None and event.start == stop and event.hits and event.hits[0].label == found[-1][0].label:
            found[-1] += event.hits
        elif event.hits:
            found.append(event.hits)
        stop = event.stop if event.hits else None
    return found


def _event(place: int, line: str) -> _Event | None:
    """What one line of `rg --json` reports. None if it is no such line."""
    try:
        event = json.loads(line)
        data = event["data"]
        if event["type"] in ("begin", "end", "summary") and ("path" in data or "stats" in data):
            return _Event([])
        path, text = _bytes(data["path"]), _bytes(data["lines"])
        first, start = int(data["line_number"] or 0), int(data["absolute_offset"])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return None
    label = None if path == b"<stdin>" else path.decode(errors="replace")
    lines = enumerate(split_lines(text.decode(errors="replace")), first)
    return _Event(
        [Hit(place, label, number if first else None, each, event["type"] == "match") for number, each in lines],
        start,
        start + len(text),
    )


def _bytes(field: Mapping[str, str]) -> bytes:
    """The bytes of a field of ripgrep's, which gives them as text or in Base64."""
    return field["text"].encode() if "text" in field else base64.b64decode(field["bytes"])
