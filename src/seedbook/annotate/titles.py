"""A title for an excerpt that has none: what it declares, else what stands out in it."""

import re
from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime
from textwrap import shorten

from seedbook.annotate.kinds import GIT_SIGNATURE, LICENCE, TEST_CASE
from seedbook.golang.blocks import Block
from seedbook.golang.outline import Outline
from seedbook.golang.packages import default_names
from seedbook.model import Excerpt
from seedbook.tokens import COMMENT, NAME, STRING, TokenLine

WIDTH = 64

_ASSERTION = re.compile(r"^var _ +([\w.]+) += +(?:&|\(\*|new\()?([\w.]+)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^// ([A-Za-z][a-z0-9]*+[A-Z]\w*) [a-z]", re.MULTILINE)
_QUOTED_KEY = re.compile(r'^[ \t]*("[^"\n]{1,50}"): +\{', re.MULTILINE)
_CALL = re.compile(r"(?<![\w.)\]])((?:\w++\.){0,2}\w++)\(")
_COMPOUND = re.compile(r"[a-z0-9][A-Z]")
_MARKUP = re.compile(r"\]\([^()\s]*\)|https?://\S+|<[^<>]*>|[\[\]`*]")
_LEADER = re.compile(r"^[\s/*#>|+=-]+|^\s*\d+\.\s")
_PERSONAL = re.compile(
    r"copyright|©|\(c\) |authors?\b|maintainer|(?:written|contributed|created|off|reviewed)[ -]by|thanks|\w@\w",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"(?<=TODO)\([^()]*\)|(?<=NOTE)\([^()]*\)|(?<=BUG)\([^()]*\)|(?:\bby )?@[\w-]+")


def derive_title(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str) -> str:
    if excerpt.language != "go":
        return _title_of_text(excerpt, kind)
    declared = _declared(excerpt, outline)
    enclosing = excerpt.facts.enclosing if excerpt.facts else None
    if enclosing and enclosing not in (found.label for found in outline.declarations):
        return f"End of {enclosing}, then {declared}" if declared else f"In {enclosing}"
    return declared or _title_of_code(excerpt, tokens, outline, kind) or _title_of_text(excerpt, kind)


def _declared(excerpt: Excerpt, outline: Outline) -> str | None:
    for keywords in (("func", "method", "type"), ("var", "const", "value")):
        if found := [each.label for each in outline.declarations if each.keyword in keywords]:
            return _listed("", found).lstrip()
    if outline.package:
        return f"package {outline.package}"
    assertion = _ASSERTION.search(excerpt.text)
    return f"{assertion[2]} implements {assertion[1]}" if assertion else None


def _title_of_code(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str) -> str | None:
    if not outline.has_code:
        return None
    text = excerpt.text
    documented = _DOC_COMMENT.search(text)
    if outline.imports:
        names = (spec.alias or default_names(spec.path)[0] for spec in outline.imports)
        return f"Imports above {documented[1]}" if documented else _listed("Imports", names)
    if outline.declarations:
        return _listed("Methods" if kind == "methods" else "Fields", (found.name for found in outline.declarations))
    if kind == "test table" and (case := TEST_CASE.search(text)):
        return f"Test case “{_clipped(case[1])}”"
    if key := _QUOTED_KEY.search(text):
        return f"Entry {key[1]}"
    code = "\n".join("".join(text for kind, text in line if kind not in (COMMENT, STRING)) for line in tokens)
    names_used = [text for line in tokens for kind, text in line if kind == NAME]
    known = set(names_used)
    calls = [call for call in _CALL.findall(code) if call.rpartition(".")[2] in known and len(call) > 3]
    lead, items = (
        ("Calls", calls) if calls else ("Literal with" if outline.starts_in is Block.LITERAL else "Uses", names_used)
    )
    counts = Counter(items)
    return _listed(lead, sorted(counts, key=lambda item: -len(item) * counts[item] ** 0.5)) if counts else None


def _title_of_text(excerpt: Excerpt, kind: str) -> str:
    if kind == "git author line" and (signature := GIT_SIGNATURE.search(excerpt.text)):
        return f"Git author line, {datetime.fromtimestamp(int(signature[1]), UTC):%Y-%m-%d}"
    if LICENCE.search(excerpt.text):
        return "Licence text"
    lines = [line[:400] for line in excerpt.lines[:40] if not _PERSONAL.search(_MARKUP.sub("", line[:400]))]
    if kind == "comment":
        counts = Counter(word for line in lines for word in re.findall(r"\w+", line) if _COMPOUND.search(word))
        if counts:
            return _listed("Comment on", (word for word, _ in counts.most_common(2)))
    headings = [line for line in lines if excerpt.language == "markdown" and line.startswith("#")]
    # An entry with a link is whole; the lines above it may be the tail of another.
    entries = [line for line in lines if kind == "changelog" and line.startswith(("-", "*", "+"))]
    for line in headings + entries + lines:
        words = _HANDLE.sub("", _MARKUP.sub("", _LEADER.sub("", line))).strip()
        if re.search(r"\w\w", words):
            return _clipped(re.split(r"(?<=\w\w|\.\d)\. ", words)[0])
    return f"{kind.capitalize()} “{_clipped(excerpt.text)}”" if lines and len(excerpt.text) < 20 else kind.capitalize()


def _listed(lead: str, items: Iterable[str]) -> str:
    first, *rest = list(dict.fromkeys(items))[:3]
    title = f"{lead} {_clipped(first)}"
    for item in rest:
        if len(title) + len(item) + 2 <= WIDTH:
            title += f", {item}"
    return title


def _clipped(text: str) -> str:
    by_word = shorten(text, WIDTH, placeholder="…")
    return by_word if by_word != "…" else text[: WIDTH - 1] + "…"
