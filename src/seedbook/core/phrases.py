"""Counts and line ranges in words, for pages and the terminal alike."""

from seedbook.core.model import LineRange


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def line_span(lines: LineRange) -> str:
    first, last = lines
    return f"line {first}" if first == last else f"lines {first}–{last}"
