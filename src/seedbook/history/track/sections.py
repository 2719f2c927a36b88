"""What each line stands under in a file that is not Go: its keys, section, YAML document, target or message.

A *key* is part of what a line means, so a line under a renamed key is another line. A *heading* only tells which of
several like things the line belongs to, and may be reworded: a heading in Markdown, an item of a list, a YAML document.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from seedbook.base.core.files import is_markdown
from seedbook.base.golang.indent import indent_of

Section = tuple[str, tuple[str, ...]]
"""A line's keys as one text, and its headings from the outermost."""

_KEY = re.compile(r"""(?:- +)*+("[^"]*"|'[^']*'|[^\s:=({\[#][^:=({\[]*?) *(?:[:=({\[]|$)""")
_CONTROL = re.compile(r"[})\]]|(?:if|elif|else|for|while|do|then|try|except|catch|finally|with|switch|case)\b")
_ASIDE = ("#", "//", "/*", "*", ";", "-- ")
_INI_SECTION = re.compile(r"\[\[?[^\]]+\]\]?(?=\s*(?:[#;]|$))")
_MARKDOWN_HEADING = re.compile(r"(#{1,6}) ")
_YAML_IDENTITY = re.compile(r"kind: |  name: ")
_YAML_SUFFIXES = (".yaml", ".yml")


def sections_of(path: str, lines: Sequence[str]) -> list[Section]:
    """The keys and headings that each line stands under."""
    if is_markdown(path):
        return [("", headings) for headings in _markdown_headings(lines)]
    if not path.lower().endswith(_YAML_SUFFIXES):
        return _by_indentation(lines, is_yaml=False)
    sections: list[Section] = []
    for name, document in _yaml_documents(lines):
        sections += [(keys, (name, *headings)) for keys, headings in _by_indentation(document, is_yaml=True)]
    return sections


def _by_indentation(lines: Sequence[str], *, is_yaml: bool) -> list[Section]:
    """A line stands under each line above it that is indented less, and under the last `[section]`."""
    sections: list[Section] = []
    around: list[tuple[int, Section]] = [(-1, ("", ()))]
    for line in lines:
        depth, item, key, section = _line_of(line, is_yaml)
        if depth is None:
            sections.append(("", ()))
            continue
        if section:
            around = [(-1, (section, ()))]
        while around[-1][0] >= depth:
            around.pop()
        keys, headings = around[-1][1]
        sections.append(around[-1][1])
        if item:
            headings = (*headings, item)
            around.append((depth, (keys, headings)))
            depth += 1
        if key:
            around.append((depth, (f"{keys}/{key}", headings)))
    return sections


class _Line(NamedTuple):
    """What a line opens for those below it. Each text is empty if it opens no such thing."""

    depth: int | None
    """The line's indentation, or None for a blank line and a comment."""
    item: str = ""
    key: str = ""
    section: str = ""


@lru_cache(maxsize=32768)
def _line_of(line: str, is_yaml: bool) -> _Line:
    """How deep a line of a file that is not Go stands, and the item, key or section that it opens."""
    text, depth = line.strip(), indent_of(line)
    if depth is None or text.startswith(_ASIDE):
        return _Line(None)
    item = text if text.startswith("- ") else ""
    key = _KEY.match(text) if is_yaml or not _CONTROL.match(text) else None
    section = None if is_yaml else _INI_SECTION.match(line)
    if is_yaml and item:
        depth += 1  # a list may stand at the depth of its key
    return _Line(depth, item, key[1] if key else "", section[0] if section else "")


def _yaml_documents(lines: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """The documents of a YAML file, each named by its `kind` and `name`, and by a number where those are alike."""
    starts = [index for index, line in enumerate(lines) if index and line.startswith("---")]
    documents, seen = [], Counter[str]()
    for start, stop in pairwise([0, *starts, len(lines)]):
        name = " ".join([line for line in lines[start:stop] if _YAML_IDENTITY.match(line)][:2])
        seen[name] += 1
        documents.append((f"--- {name} {seen[name]}", lines[start:stop]))
    return documents


def _markdown_headings(lines: Sequence[str]) -> list[tuple[str, ...]]:
    """For each line of Markdown, the headings that it stands under, outermost first."""
    found = []
    by_level: dict[int, str] = {}
    is_in_code = False
    for line in lines:
        if line.lstrip().startswith(("```", "~~~")):
            is_in_code = not is_in_code
        heading = None if is_in_code else _MARKDOWN_HEADING.match(line)
        if heading:
            by_level = {level: text for level, text in by_level.items() if level < len(heading[1])}
        found.append(tuple(by_level.values()))
        if heading:
            by_level[len(heading[1])] = line.strip()
    return found
