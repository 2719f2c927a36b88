"""The names in an excerpt: which belong to a known package, and which are worth following through the book."""

import re
from collections.abc import Iterator
from functools import lru_cache

from seedbook.annotate.model import QualifiedName
from seedbook.golang.outline import Outline
from seedbook.golang.packages import packages_by_name
from seedbook.model import FileFacts
from seedbook.tokens import NAME, TokenLine

_COMPOUND = re.compile(r"[a-z0-9][A-Z_]")


def qualified_names(
    tokens: tuple[TokenLine, ...], outline: Outline, facts: FileFacts | None
) -> Iterator[QualifiedName]:
    """Only an import in the excerpt or its file settles a package: aliases differ from one file to the next."""
    packages = packages_by_name(outline.imports) | dict(facts.imports if facts else ())
    if not packages:
        return
    imported = {spec.line for spec in outline.imports}
    shadowed: set[str] = set()
    for number, line in enumerate(tokens, 1):
        texts = ["", *(token.text for token in line), "", ""]
        bare = set()
        for place, (kind, text) in enumerate(line):
            if kind != NAME or text not in packages or texts[place] == ".":
                continue
            dot, member = texts[place + 2 : place + 4]
            if dot == "." and member[:1].isupper() and text not in shadowed:
                yield QualifiedName(number, place, packages[text], member)
            elif dot not in (".", ":") and number not in imported and texts[1] != "package":
                bare.add(text)
        # A package's name never stands alone, so this is a variable, from the next line to the end of its declaration.
        shadowed = set() if texts[1] in ("}", ")") else shadowed | bare


def names_used(tokens: tuple[TokenLine, ...]) -> dict[str, int]:
    """The first line of each name that is long enough to mean the same thing in another excerpt."""
    first_lines: dict[str, int] = {}
    for number, line in enumerate(tokens, 1):
        for kind, text in line:
            if kind == NAME and 2 < len(text) < 200:
                first_lines.setdefault(text, number)
    return first_lines


@lru_cache(maxsize=1 << 16)
def is_compound(name: str) -> bool:
    """Two excerpts that share `podLister` are likely related; two that share `name` are not."""
    return len(name) > 6 and _COMPOUND.search(name) is not None
