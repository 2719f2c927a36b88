"""What a pack of repomix says about itself: that it has dropped lines, or escaped its code."""

import re
from collections.abc import Iterable, Sequence

from seedbook.seeds.reading.pieces import Doubt

_HEAD = "combined into a single document by Repomix"
_DROPPED_LINES = re.compile(r"(?:comments|empty lines) have been removed|content has been compressed", re.IGNORECASE)
_NOT_AS_GOFMT = re.compile(r"^package \w+\n\S|\n\n\n(?:func|type|var|const|import) |^⋮----$", re.MULTILINE)
"""What is left of Go without its empty lines, without its comments, and compressed."""
_ESCAPED_FORMS = {
    "--parsable-style": re.compile(r"\s*<repomix>"),
    "--style json": re.compile(r'\s*\{\s*"(?:fileSummary|userProvidedHeader|directoryStructure)":'),
}


def has_dropped_lines(head: str, go_files: Iterable[str]) -> bool:
    """Whether a pack's files have lost lines, so that the rest cannot be numbered. Without a head, its Go tells."""
    if _HEAD in head:
        return _DROPPED_LINES.search(head) is not None
    return any(map(_NOT_AS_GOFMT.search, go_files))


def escaped_pack(lines: Sequence[str]) -> list[Doubt]:
    """A warning if the lines are a pack whose code is escaped, as XML or JSON."""
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    top = "\n".join(line[:100] for line in lines[first : first + 2])
    return [
        Doubt(f"this is the output of `repomix {option}`, whose code is escaped; pack it without that", first + 1)
        for option, start in _ESCAPED_FORMS.items()
        if start.match(top)
    ]
