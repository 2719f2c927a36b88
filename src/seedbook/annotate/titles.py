"""A title for an excerpt that has none: what it declares, else what stands out in it."""

import re
from collections import Counter

from seedbook.annotate.kinds import TEST_CASE
from seedbook.annotate.prose_titles import clipped, listed, title_of_prose
from seedbook.annotate.subjects import is_mostly_a_tail, subjects
from seedbook.core.model import Excerpt
from seedbook.core.tokens import NAME, SYMBOL, TokenLine
from seedbook.golang.blocks import Block
from seedbook.golang.outline import Outline
from seedbook.golang.packages import shown_name

_ASSERTION = re.compile(r"^var _ +([\w.]+) += +(?:&|\(\*|new\()?([\w.]+)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^// ([A-Za-z][a-z0-9]*+[A-Z]\w*) [a-z]", re.MULTILINE)
_QUOTED_KEY = re.compile(r'^[ \t]*("[^"\n]{1,50}"): +\{', re.MULTILINE)
_REFERENCE = re.compile(r"((?:\w++\.){0,2}\w{2,}+)(\(?)")


def derive_title(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None) -> str:
    if excerpt.language != "go":
        return title_of_prose(excerpt, kind)
    found = subjects(outline, len(tokens))
    declared = listed("", (each.label for each in found)) if found else _header_or_assertion(excerpt, outline)
    is_tail = is_mostly_a_tail(outline, len(tokens))
    enclosing = excerpt.facts.enclosing if excerpt.facts else None
    if enclosing and enclosing not in (each.label for each in outline.declarations):
        return f"End of {enclosing}, then {declared}" if declared and not is_tail else f"In {enclosing}"
    if is_tail and (uses := _references(tokens[: found[0].line - 1], outline, term)):
        return f"{uses[0]} {clipped(uses[1][0])}, above {found[0].label}"
    return declared or _title_of_code(excerpt, tokens, outline, kind, term) or title_of_prose(excerpt, kind)


def _header_or_assertion(excerpt: Excerpt, outline: Outline) -> str | None:
    if outline.package:
        return f"package {outline.package}"
    assertion = _ASSERTION.search(excerpt.text)
    return f"{assertion[2]} implements {assertion[1]}" if assertion else None


def _title_of_code(
    excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None
) -> str | None:
    if not outline.has_code:
        return None
    if outline.imports:
        documented = _DOC_COMMENT.search(excerpt.text)
        return f"Imports above {documented[1]}" if documented else listed("Imports", map(shown_name, outline.imports))
    if names := [each.name for each in outline.declarations]:
        lead = "Declares" if len(names) == 1 else "Methods" if kind == "methods" else "Fields"
        return listed(lead, sorted(names, key=lambda name: not _holds(name, term)))
    if kind == "test table" and (case := TEST_CASE.search(excerpt.text)):
        return f"Test case “{clipped(case[1])}”"
    if key := _QUOTED_KEY.search(excerpt.text):
        return f"Entry {key[1]}"
    if uses := _references(tokens, outline, term):
        return listed(*uses)
    return f"Values from {clipped(excerpt.lines[0].strip(', '))}" if kind == "literal" else None


def _references(tokens: tuple[TokenLine, ...], outline: Outline, term: str | None) -> tuple[str, list[str]] | None:
    """A verb, and the names that stand out: those with the search term first, then long and frequent ones."""
    code = " ".join("".join(text if kind in (NAME, SYMBOL) else " " for kind, text in line) for line in tokens)
    found = _REFERENCE.findall(code)
    calls = [name for name, bracket in found if bracket]
    wanted = [name for name, _ in found if _holds(name, term)]
    if outline.starts_in is Block.LITERAL:
        verb, names = "Literal with", [name for name, _ in found]
    elif calls and set(wanted) <= set(calls):
        verb, names = "Calls", calls
    else:
        verb, names = "Uses", [name for name, _ in found]
    counts = Counter(names)
    ranked = sorted(counts, key=lambda name: (not _holds(name, term), -(len(name) ** 2) * counts[name]))
    return (verb, ranked) if ranked else None


def _holds(name: str, term: str | None) -> bool:
    return term is not None and term.lower() in name.lower()
