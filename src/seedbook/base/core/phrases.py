"""Counts and line ranges in words, for pages and the terminal alike."""

import re

from seedbook.base.core.origin import LineRange, Origin

_LONGEST_SUBJECT = 120
_ADDRESS = re.compile(r"(?<![\w.+/-])[\w.+-]+@(?!v\d)(?:[\w-]+\.)+[a-zA-Z]{2,}\b(?!:\w)")


def changed_upstream(changed: int, citations: int) -> str:
    """`3 of 11 citations have changed upstream`."""
    return f"{changed} of {counted(citations, 'citation')} {'has' if changed == 1 else 'have'} changed upstream"


def subject_of(message: str) -> str:
    """A commit's first line, cut short if need be. Git takes the whole first paragraph, signatures and all."""
    line = " ".join(without_addresses(message.strip().partition("\n")[0]).split())
    return line if len(line) <= _LONGEST_SUBJECT else line[: _LONGEST_SUBJECT - 1] + "…"


def counted(number: int, noun: str) -> str:
    """`1 line` or `1,200 lines`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def line_span(lines: LineRange) -> str:
    """`line 3` or `lines 3–7`."""
    first, last = lines
    return f"line {first}" if first == last else f"lines {first}–{last}"


def place_name(place: Origin) -> str:
    """`path:10-20`, as `add` and `Origin:` take it."""
    if place.lines is None:
        return place.path
    first, last = place.lines
    return f"{place.path}:{first}" + ("" if first == last else f"-{last}")


def not_collected(links: int) -> str:
    """Says that some links to lines have no verdict, and what to run."""
    lacking = f"{counted(links, 'link')} to lines of code {'is' if links == 1 else 'are'}"
    remedy = "list the repository under `repos`, or run `seedbook add REPO --cited`"
    return f"{lacking} not in the book, so not judged: {remedy}."


def without_addresses(text: str) -> str:
    """The text with `…` for each e-mail address."""
    return _ADDRESS.sub("…", text)
