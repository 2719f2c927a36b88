"""The lines and words that unrelated Go files share, and that therefore say nothing of where code came from."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby

from seedbook.base.golang.declarations import parse_declaration

LICENCE = re.compile(
    r"\b(?:[Cc]opyright|COPYRIGHT|Licensed|License\b|LICENSE|SPDX-|WARRANT|SOFTWARE|[Aa]ll rights reserved"
    r"|[Rr]edistribut|BSD-style|Permission is hereby|applicable law)"
)
"""A word that some line of a licence has."""

_NOTICE = re.compile(
    r"Copyright (?:\([cC]\)|©|\d)|(?:under|See) the License|SPDX-License|WARRANT(?:Y|IES)|LICENSE file"
)
_LINES_KEPT = 8192
_WORD = re.compile(r"\w+")
_EVERYWHERE = frozenset(
    _WORD.findall(
        """break case const continue default defer else for func go if import interface map range return select struct
        switch type var bool byte error false int len nil string true err ok i _ 0"""
    )
)
_BOILERPLATE = re.compile(
    r"""\s*(?:
      package\ \w+ | import\ \( | (?:import\ +)?(?:[\w.]+\ +)?"[\w./~-]+"\ *(?://.*)?$   # a file's header
    | //\ ?(?:\+|go:) | //\ Code\ generated                                              # directives
    | func\ (?:main|init)\(\) | defer\ [\w.]+\(\)$ | [\w.]+\.(?:R?Lock|R?Unlock|Helper|Parallel)\(\)$
    )""",
    re.VERBOSE,
)


def is_licence(text: str) -> bool:
    """Whether the text is surely part of a licence, and does not just mention one."""
    return _NOTICE.search(text) is not None


def is_boilerplate(line: str) -> bool:
    """Whether the line is part of a licence or a file's header, or an idiom such as `defer mu.Unlock()`."""
    return bool(_BOILERPLATE.match(line) or LICENCE.search(line))


def own_lines(lines: Iterable[str]) -> list[str]:
    """The lines without boilerplate: file headers, idioms, and each paragraph that has part of a licence."""
    paragraphs = (list(paragraph) for _, paragraph in groupby(lines, lambda line: not line.strip()))
    own = (paragraph for paragraph in paragraphs if not LICENCE.search("\n".join(paragraph)))
    return [line for paragraph in own for line in paragraph if not _BOILERPLATE.match(line)]


@lru_cache(maxsize=_LINES_KEPT)
def words_of(line: str) -> frozenset[str]:
    """All the words of one line. Most lines are asked about again in the next version of their file."""
    return frozenset(_WORD.findall(line))


def words(lines: Iterable[str]) -> set[str]:
    """The words, less those that nearly all Go has."""
    return set[str]().union(*map(words_of, lines)) - _EVERYWHERE


def telling_word_count(lines: Sequence[str]) -> int:
    """How many distinct words the lines have, without those of licences, headers and Go itself."""
    return len(words(own_lines(lines)))


def share_kept(old: Iterable[str], new: Iterable[str]) -> float:
    """How many of the old lines' words the new ones have, from 0 to 1."""
    before = words(old)
    return len(before & words(new)) / len(before) if before else 0.0


def is_signature(line: str) -> bool:
    """Whether the line starts a function or a type that is not in every program."""
    declared = parse_declaration(line.lstrip())
    return any(
        each.keyword not in ("var", "const") and each.label not in ("func main", "func init") for each in declared
    )


def is_whole_declaration(lines: Sequence[str]) -> bool:
    """Whether they are a function or type from its first line to its brace. A one-liner may be anyone's."""
    code = [line for line in map(str.strip, lines) if not line.startswith("//")]
    return len(code) > 1 and is_signature(code[0]) and code[-1] == "}"
