"""A title for an excerpt that has none: what it declares, else what stands out in it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from seedbook.annotate.labels import TEST_CASE, is_mostly_a_tail, subjects
from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.annotate.prose_titles import clipped, listed, title_of_prose
from seedbook.core.model import Excerpt
from seedbook.core.tokens import NAMES, SYMBOL, TokenLine
from seedbook.golang.blocks import Block
from seedbook.golang.declarations import Declaration, parse_declaration
from seedbook.golang.outline import Outline
from seedbook.golang.packages import shown_name

_ASSERTION = re.compile(r"^var _ +([\w.]+) += +(?:&|\(\*|new\()?([\w.]+)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^// ([A-Za-z][a-z0-9]*+[A-Z]\w*) [a-z]", re.MULTILINE)
_QUOTED_KEY = re.compile(r'^[ \t]*("[^"\n]{1,50}"): +\{', re.MULTILINE)
_WORD = re.compile(r"[^\W\d]\w{1,40}")
_REFERENCE = re.compile(r"((?:\w++\.){0,2}\w{2,}+)(\(?)")


def derive_title(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None) -> str:
    """A title for anything but a diff. Where grep marked lines, it is about those."""
    if excerpt.language != "go":
        return title_of_prose(excerpt, kind)
    found = subjects(outline, len(tokens))
    holders = [_holder(excerpt, outline, line) for line in excerpt.matched]
    if holders and holders[0]:
        return listed("", (each.label for each in holders if each))
    if holders and found:
        # What matched stands above the first declaration, which the hunk only runs into.
        tokens, found = tokens[: found[0].line - 1], []
        outline = replace(outline, declarations=tuple(d for d in outline.declarations if d.line <= len(tokens)))
    declared = listed("", (each.label for each in found)) if found else _header_or_assertion(excerpt, outline)
    is_tail = is_mostly_a_tail(outline, len(tokens))
    enclosing = excerpt.facts.enclosing if excerpt.facts else None
    if enclosing and enclosing not in (each.label for each in outline.declarations):
        return f"End of {enclosing}, then {declared}" if declared and not is_tail else f"In {enclosing}"
    if is_tail and (uses := _references(tokens[: found[0].line - 1], outline, term)):
        return f"{uses[0]} {clipped(uses[1][0])}, above {found[0].label}"
    return declared or _title_of_code(excerpt, tokens, outline, kind, term) or title_of_prose(excerpt, kind)


def title_of_change(excerpt: Excerpt, old: Outline, new: Outline) -> str:
    """A title for a hunk: the declarations that it adds, removes or edits, else its file."""
    were, are = ({each.label for each in side.declarations} for side in (old, new))
    edits: dict[str, list[str]] = defaultdict(list)
    heading = _heading(excerpt)
    code_end = max((n for n, text in enumerate(excerpt.lines, 1) if text[1:].strip() and text[1:3] != "//"), default=0)
    for line, text in enumerate(excerpt.lines, 1):
        # A comment that runs to the hunk's end belongs to a declaration that is out of sight.
        is_ahead = line > code_end and text.startswith("//", 1)
        if text.rstrip() in (" }", " )") or is_ahead:
            heading = None
        if text[:1] in ("+", "-") and text[1:].strip():
            side = new if text[0] == "+" else old
            holder = None if is_ahead else _holder(excerpt, side, line)
            label = holder.label if holder else _part_of_file(text[1:], line in side.import_lines) or heading
            verb = "Changes" if not holder or label in were & are else "Adds" if text[0] == "+" else "Removes"
            edits[verb] += [label] if label else []
    verbs = [verb for verb in ("Adds", "Removes", "Changes") if edits[verb]]
    if verbs[:2] == ["Adds", "Removes"]:
        return f"Replaces {clipped(edits['Removes'][0])} with {clipped(edits['Adds'][0])}"
    if verbs:
        return listed(verbs[0], edits[verbs[0]])
    verb = {"+": "Adds", "-": "Removes"}.get("".join({text[:1] for text in excerpt.lines}), "Changes")
    if excerpt.origin:
        return f"{verb} {PurePosixPath(excerpt.origin.path).name}"
    changed = [text for text in excerpt.lines if text[:1] in ("+", "-") and text[1:].strip()]
    verb = {"+": "Adds", "-": "Removes"}.get("".join({text[0] for text in changed}), "Changes")
    return f"{verb} “{clipped(changed[0][1:].strip())}”" if changed else "Changes only blank lines"


def _part_of_file(code: str, is_import: bool) -> str | None:
    return "imports" if is_import else "the package clause" if code.startswith("package ") else None


def _heading(excerpt: Excerpt) -> str | None:
    """The declaration that a hunk starts in. git names the last one above, which may have ended."""
    if excerpt.facts:
        return excerpt.facts.enclosing
    heading = excerpt.hunk.heading if excerpt.hunk and excerpt.side_language == "go" else ""
    if heading == "import (":
        return "imports"
    return next((each.label for each in parse_declaration(heading)), None)


def _holder(excerpt: Excerpt, outline: Outline, line: int) -> Declaration | None:
    """The top-level declaration that a line is part of, or is the comment of."""
    signed = excerpt.language == "diff"
    declared = [each for each in outline.declarations if not each.is_member]
    while line < len(excerpt.lines) and excerpt.lines[line - 1][signed:].startswith("//"):
        line += 1
    return next((each for each in reversed(declared) if each.line <= line), None)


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
    code = " ".join("".join(text if kind in NAMES or kind == SYMBOL else " " for kind, text in line) for line in tokens)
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


def with_distinct_titles(excerpts: Sequence[AnnotatedExcerpt]) -> tuple[AnnotatedExcerpt, ...]:
    """The excerpts of a seed, with a mark after each derived title that another has too."""
    namesakes = defaultdict(list)
    for place, each in enumerate(excerpts):
        if not each.excerpt.title:
            namesakes[each.title].append(place)
    marked = list(excerpts)
    for places in (places for places in namesakes.values() if len(places) > 1):
        candidates = [list(dict.fromkeys(_marks(excerpts[place]))) for place in places]
        holders = Counter(mark for marks in candidates for mark in marks)
        for place, marks in zip(places, candidates, strict=True):
            mark = next(mark for mark in marks if holders[mark] == 1)
            marked[place] = replace(excerpts[place], title=f"{excerpts[place].title} ({mark})")
    return tuple(marked)


def _marks(each: AnnotatedExcerpt) -> Iterator[str]:
    """What could tell an excerpt from its namesakes, best first. The last is sure to."""
    origin, outline = each.excerpt.origin, each.outline
    if origin:
        parts = PurePosixPath(origin.path).parts
        paths = ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]
        if origin.lines and each.title.endswith(f" {PurePosixPath(origin.path).name}"):
            yield f"line {origin.lines[0]}"
        for path in paths:
            yield from (path, f"{path}:{origin.lines[0]}") if origin.lines else (path,)
        yield from [origin.commit[:10]] if origin.commit else ()
    imported = outline.import_lines
    body = (line for number, line in enumerate(each.tokens, 1) if number not in imported)
    yield from (clipped(text) for line in body for kind, text in line if kind in NAMES and len(text) > 1)
    if outline.declarations and outline.declarations[0].line > 1:
        yield from reversed(_WORD.findall(each.excerpt.lines[outline.declarations[0].line - 2]))
    yield from map(shown_name, outline.imports)
    yield f"at line {each.excerpt.seed_lines[0]}"
