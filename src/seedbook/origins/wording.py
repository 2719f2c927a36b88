"""How much some lines say about where they come from."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from seedbook.golang.opening import LICENCE

_WORD = re.compile(r"\w+")
_EVERYWHERE = frozenset(
    _WORD.findall(
        """break case const continue default defer else for func go if interface map range return struct switch type
        var bool byte error false int len nil string true err ok i _ 0"""
    )
)
_PREAMBLE = re.compile(r'\s*(?:package \w+|import \(|(?:import )?(?:[\w.]+ )?"[^"]*"|//go:build .*|// \+build .*)\s*')
_DECLARATION = re.compile(r"(?:func|type) (?!main\(|init\()")


def words(lines: Iterable[str]) -> set[str]:
    """The words, less those that nearly all Go has."""
    return set(_WORD.findall("\n".join(lines))) - _EVERYWHERE


def telling_word_count(lines: Sequence[str]) -> int:
    """How many words there are, less the licence, package clause and imports that unrelated files share."""
    paragraphs = (list(paragraph) for _, paragraph in groupby(lines, lambda line: not line.strip()))
    own = (paragraph for paragraph in paragraphs if not any(map(_is_notice, paragraph)))
    return len(words(line for paragraph in own for line in paragraph if not _PREAMBLE.fullmatch(line)))


def _is_notice(line: str) -> bool:
    return bool(LICENCE.search(line)) or "Code generated" in line


def is_whole_declaration(lines: Sequence[str]) -> bool:
    """Whether they are a function or type from its first line to its brace. A one-liner may be anyone's."""
    code = [line for line in map(str.strip, lines) if not line.startswith("//")]
    return len(code) > 1 and _DECLARATION.match(code[0]) is not None and code[-1] == "}"


def share_kept(old: Iterable[str], new: Iterable[str]) -> float:
    """How many of the old lines' words the new ones have, from 0 to 1."""
    before = words(old)
    return len(before & words(new)) / len(before) if before else 0.0
