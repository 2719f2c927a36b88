"""The settings at the top of a notes file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from seedbook.core.problems import Problems, SeedbookError, describe
from seedbook.reading.quotes import Quote
from seedbook.reading.text import encodable

CUT_KEYS = {"cut_before": True, "no_cut_before": False}


@dataclass(frozen=True, slots=True)
class CutRule:
    quote: Quote
    cut: bool
    occurrence: int | None = None
    """Which of the quote's matches is meant, from 1, where no quote can tell them apart."""


@dataclass(frozen=True, slots=True)
class FrontMatter:
    length: int = 0
    """How many lines of the file it takes."""
    by: str | None = None
    rules: tuple[CutRule, ...] = ()


def parse_front_matter(path: Path, lines: Sequence[str], problems: Problems) -> FrontMatter:
    """Raises SeedbookError if it is broken."""
    start = next((index for index, line in enumerate(lines) if line.strip()), None)
    if start is None or lines[start].strip() != "---":
        return FrontMatter()
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() in ("---", "...")), None)
    if end is None:
        raise SeedbookError(describe(path, "the front matter is never closed by a line of ---", start + 1))
    by = None
    rules: list[CutRule] = []
    # Blank lines stand in for those above, so that YAML's line numbers are the file's.
    for key, value in _entries(path, "\n" * (start + 1) + "\n".join(lines[start + 1 : end])):
        name = _text(path, key, "a setting's name must be text")
        if name == "by":
            by = _text(path, value, "by must be one piece of text").strip() or None
        elif name in CUT_KEYS:
            items = value.value if isinstance(value, yaml.SequenceNode) else [value] if value.value else []
            rules += (_rule(path, item, name) for item in items)
        else:
            problems.warn(path, f"{name} is not a setting; there are by, {' and '.join(CUT_KEYS)}", _line(key))
    return FrontMatter(end + 1, by, tuple(rules))


def _entries(path: Path, source: str) -> list[tuple[yaml.Node, yaml.Node]]:
    """Nodes, unlike loaded values, keep their line, their text as it was typed, and a key that is given twice."""
    try:
        root = yaml.compose(source, yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise SeedbookError(describe(path, f"the front matter is not valid YAML: {error.problem}", line)) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        cause = str(error).partition("\n")[0]
        raise SeedbookError(describe(path, f"the front matter is not valid YAML: {cause}")) from error
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise SeedbookError(describe(path, "the front matter must be lines of `name: value`", _line(root)))
    return root.value if root else []


def _rule(path: Path, item: yaml.Node, name: str) -> CutRule:
    usage = f'{name} takes a list of quotes, each "TEXT" or {{text: "TEXT", occurrence: NUMBER}}'
    if not isinstance(item, yaml.MappingNode):
        return CutRule(Quote.of(_text(path, item, usage).split("\n"), _line(item)), CUT_KEYS[name])
    fields = {_text(path, key, usage): _text(path, value, usage) for key, value in item.value}
    if fields.keys() != {"text", "occurrence"} or not re.fullmatch(r"[1-9][0-9]{0,8}", fields["occurrence"]):
        raise SeedbookError(describe(path, usage, _line(item)))
    return CutRule(Quote.of(fields["text"].split("\n"), _line(item)), CUT_KEYS[name], int(fields["occurrence"]))


def _text(path: Path, node: yaml.Node, otherwise: str) -> str:
    if not isinstance(node, yaml.ScalarNode):
        raise SeedbookError(describe(path, otherwise, _line(node)))
    return encodable(node.value)


def _line(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1
