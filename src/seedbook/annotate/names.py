"""The names in an excerpt: which belong to a known package, and which are worth following through the book."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from seedbook.annotate.model import QualifiedName
from seedbook.core.tokens import NAME, TokenLine
from seedbook.golang.outline import Outline
from seedbook.golang.packages import packages_by_name

_COMPOUND = re.compile(r"[a-z0-9][A-Z_]")
_SHORTEST_COMPOUND = 7
_NAME_LENGTHS = range(3, 200)


def qualified_names(
    tokens: tuple[TokenLine, ...], outline: Outline, of_file: Mapping[str, str]
) -> Iterator[QualifiedName]:
    """Only an import in the excerpt or its file settles a package: aliases differ from one file to the next."""
    packages = packages_by_name(outline.imports) | dict(of_file)
    if not packages:
        return
    imported = outline.import_lines
    shadowed: set[str] = set()
    for number, line in enumerate(tokens, 1):
        texts = [token.text for token in line]
        # A package's name never stands alone, so one that does is a variable. Its scope starts at the next `{` or `;`
        # or on the next line, and is taken to last to the end of the top-level declaration.
        variables: set[str] = set()
        for place, (kind, text) in enumerate(line):
            if text in ("{", ";"):
                shadowed |= variables
            if kind != NAME or text not in packages or texts[place - 1 : place] == ["."]:
                continue
            after, member, *_ = [*texts[place + 1 : place + 3], "", ""]
            if after == "." and member[:1].isupper() and text not in shadowed:
                yield QualifiedName(number, place, packages[text], member)
            elif after not in (".", ":") and number not in imported and texts[0] != "package":
                variables.add(text)
        shadowed = set() if texts[:1] in (["}"], [")"]) else shadowed | variables


def names_used(tokens: tuple[TokenLine, ...]) -> dict[str, int]:
    """The first line of each name that is long enough to mean the same thing in another excerpt."""
    first_lines: dict[str, int] = {}
    for number, line in enumerate(tokens, 1):
        for kind, text in line:
            if kind == NAME and len(text) in _NAME_LENGTHS:
                first_lines.setdefault(text, number)
    return first_lines


@lru_cache(maxsize=1 << 16)
def is_compound(name: str) -> bool:
    """Two excerpts that share `podLister` are likely related; two that share `name` are not."""
    return len(name) >= _SHORTEST_COMPOUND and _COMPOUND.search(name) is not None
