"""What an excerpt is written in."""

from collections.abc import Sequence


def language_of(lines: Sequence[str]) -> str:
    return "markdown" if any("](http" in line and "//" not in line[:8] for line in lines) else "go"
