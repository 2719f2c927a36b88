"""Counts and line ranges in words, for pages and the terminal alike."""

from seedbook.core.origin import LineRange

_LONGEST_SUBJECT = 120


def changed_upstream(changed: int, citations: int) -> str:
    """`3 of 11 citations have changed upstream`."""
    return f"{changed} of {counted(citations, 'citation')} {'has' if changed == 1 else 'have'} changed upstream"


def subject_of(message: str) -> str:
    """A commit's first line, cut short if need be. Git takes the whole first paragraph, signatures and all."""
    line = " ".join(message.strip().partition("\n")[0].split())
    return line if len(line) <= _LONGEST_SUBJECT else line[: _LONGEST_SUBJECT - 1] + "…"


def counted(number: int, noun: str) -> str:
    """`1 line` or `1,200 lines`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def line_span(lines: LineRange) -> str:
    """`line 3` or `lines 3–7`."""
    first, last = lines
    return f"line {first}" if first == last else f"lines {first}–{last}"
