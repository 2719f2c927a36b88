"""Quick guesses at what gofmt's output declares, for choosing among thousands of files before any is read."""

import re
from collections.abc import Callable, Iterable, Iterator

from seedbook.base.golang.declarations import parse_declaration

_GROUPED_VALUE = re.compile(r"^\t(\w+) +(?:\S+ +)?= ", re.MULTILINE)
_TOP_LEVEL = re.compile(r"^[ftvc].*", re.MULTILINE)
_GROUP = re.compile(r"\n(?:const|var|type) ?\(")


def may_declare(names: Iterable[str]) -> Callable[[str], bool]:
    """A test of a file's text that fails only if the file declares none of these names at its top level."""
    any_name = rf"(?:\w+, *)*(?:{'|'.join(map(re.escape, names))})\b"
    alone = re.compile(rf"\n[ \t]*(?:func|type|var|const)\s*(?:\([^()]*\)\s*|\(\s*)?{any_name}")
    grouped = re.compile(rf"\n[ \t]+{any_name}(?![(.:])")
    return lambda text: bool(alone.search(text) or (_GROUP.search(text) and grouped.search(text)))


def likely_names(text: str) -> Iterator[str]:
    """Most of the names that a file declares, a method's with its receiver."""
    yield from (each.full_name for line in _TOP_LEVEL.findall(text) for each in parse_declaration(line))
    yield from _GROUPED_VALUE.findall(text)
