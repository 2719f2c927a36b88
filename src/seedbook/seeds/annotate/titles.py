"""A title for an excerpt that has none: what it does with a search's term, or else what it is."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from seedbook.base.core.model import Excerpt
from seedbook.base.core.tokens import COMMENT, STRING
from seedbook.base.golang.boilerplate import words
from seedbook.base.golang.holders import Holder, Holders
from seedbook.base.golang.indent import TAB, indent_of
from seedbook.base.golang.packages import shown_name
from seedbook.base.golang.roles import Role
from seedbook.seeds.annotate.enclosing import holders_of
from seedbook.seeds.annotate.labels import case_names, is_mostly_a_tail, subjects
from seedbook.seeds.annotate.model import AnnotatedExcerpt, Use
from seedbook.seeds.annotate.prose_titles import clipped, heading_above, listed, title_of_prose

_ASSERTION = re.compile(r"^var _ +([\w.]+) += +(?:&|\(\*|new\()?([\w.]+)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^// ([A-Za-z][a-z0-9]*+[A-Z]\w*) [a-z]", re.MULTILINE)
_QUOTED_KEY = re.compile(r'^[ \t]*("[^"\n]{1,50}"): +\{', re.MULTILINE)
_MEMBER = re.compile(r"\.\w+")
_VERBS = {
    Role.DECLARED: "Declares",
    Role.GIVEN_A_VALUE: "Gives a value to",
    Role.SET: "Sets",
    Role.CALLED: "Calls",
    Role.READ: "Reads",
    Role.USED: "Uses",
    Role.IMPORTED: "Imports",
    Role.MENTIONED: "Mentions",
}


def title_of_use(annotated: AnnotatedExcerpt, use: Use) -> str:
    """What an excerpt does with a search's term and where, as in `Sets Limit in func refill`."""
    action = f"{_VERBS[use.role]} {clipped(_name_in_full(annotated, use))}"
    if not use.holders:
        return action + (_place_of_mention(annotated, use) if use.role is Role.MENTIONED else "")
    holder = use.holders[-1]
    is_its_own = re.search(rf"[ .]{re.escape(use.name)}$", holder.label)
    if is_its_own and use.role is Role.DECLARED and holder.line == use.line:
        return f"Declares {clipped(holder.label)}"
    return f"{action} {'above' if use.line < holder.line else 'in'} {clipped(holder.label)}"


def _name_in_full(annotated: AnnotatedExcerpt, use: Use) -> str:
    """A use's name, with `package` before it in a package clause, and with the member that is selected from it."""
    line = annotated.excerpt.lines[use.line - 1]
    if line.startswith(f"package {use.name}"):
        return f"package {use.name}"
    member = _MEMBER.match(line, use.start + len(use.name)) if use.role is Role.USED else None
    return use.name + member[0] if member else use.name


def _place_of_mention(annotated: AnnotatedExcerpt, use: Use) -> str:
    """Words that say what mentions the term, such as ` in a comment`; or "" if nothing tells."""
    excerpt = annotated.excerpt
    if heading := heading_above(excerpt, use.line):
        return f" under “{title_of_prose(_with_only(excerpt, heading), annotated.kind)}”"
    if annotated.kind == "changelog":
        return " in a changelog"
    if excerpt.language != "go":
        return ""
    kinds = "".join(kind * len(text) for kind, text in annotated.tokens[use.line - 1])
    return {COMMENT: " in a comment", STRING: " in a string"}.get(kinds[use.start], "")


def title_without_term(annotated: AnnotatedExcerpt, holders: Mapping[int, Holders] | None = None) -> str:
    """What an excerpt is, or what holds it. Where grep marked some of its lines, the title is about those."""
    excerpt = annotated.excerpt
    if holders is None:
        holders = holders_of(annotated)
    if 0 < len(excerpt.matched) < len(excerpt.lines):
        return _title_of_matches(annotated, holders)
    if excerpt.language != "go":
        return title_of_prose(excerpt, annotated.kind)
    return (
        _title_by_place(annotated, holders)
        or _title_by_declarations(annotated)
        or _title_of_code(annotated)
        or title_of_prose(excerpt, annotated.kind)
    )


def _title_of_matches(annotated: AnnotatedExcerpt, holders: Mapping[int, Holders]) -> str:
    """The declarations that hold the lines which grep marked, or else the first words of those lines."""
    excerpt, matched = annotated.excerpt, annotated.excerpt.matched
    if nearest := [_nearest(holders[line], matched) for line in matched if line in holders]:
        return listed("In" if nearest[0].line < 1 else "", (each.label for each in nearest))
    if excerpt.language == "go" and (quote := _first_telling_code(annotated, matched)):
        return quote
    return title_of_prose(_with_only(excerpt, {*matched, *heading_above(excerpt, matched[0])}), annotated.kind)


def _nearest(holders: Holders, lines: Collection[int]) -> Holder:
    """The outermost holder that starts on one of these lines, else the innermost."""
    return next((each for each in holders if each.line in lines), holders[-1])


def _title_by_place(annotated: AnnotatedExcerpt, holders: Mapping[int, Holders]) -> str | None:
    """A title from the declaration that the excerpt starts inside, or from the test blocks that it consists of."""
    if not holders:
        return None
    declared = [each.label for each in subjects(annotated.outline, len(annotated.excerpt.lines))]
    first = holders[min(holders)]
    if declared and first[0].line >= 1:
        return None
    around_all = tuple(each for each in first if all(each in some for some in holders.values()))
    nearest = _nearest(around_all, holders) if around_all else first[0]
    starting_here = (some for some in holders.values() if around_all or some[0].line >= 1)
    labels = declared or [_nearest(some, holders).label for some in starting_here]
    if nearest.line >= 1:
        return listed("", labels)
    if labels and not around_all:
        return f"End of {clipped(nearest.label)}, then {listed('', labels)}"
    return _only_member(annotated, nearest) or listed("In", [nearest.label])


def _only_member(annotated: AnnotatedExcerpt, holder: Holder) -> str | None:
    """`Type.Member`, if the holder is a type and the excerpt declares just one of its members."""
    declarations = annotated.outline.declarations
    if not holder.label.startswith("type ") or len(declarations) != 1:
        return None
    # A field that is indented further may belong to a nested struct.
    if indent_of(annotated.excerpt.lines[declarations[0].line - 1]) != TAB:
        return None
    return clipped(f"{holder.label.removeprefix('type ')}.{declarations[0].name}")


def _title_by_declarations(annotated: AnnotatedExcerpt) -> str | None:
    """A title from what the excerpt declares or asserts at the top level of its file."""
    excerpt, outline = annotated.excerpt, annotated.outline
    if declared := subjects(outline, len(excerpt.lines)):
        labels = listed("", (each.label for each in declared))
        if is_mostly_a_tail(outline, len(excerpt.lines)):
            return f"End of the {outline.starts_in} above {labels}"
        return labels
    if outline.package:
        return f"package {outline.package}"
    assertion = _ASSERTION.search(excerpt.text)
    return f"{assertion[2]} implements {assertion[1]}" if assertion else None


def _title_of_code(annotated: AnnotatedExcerpt) -> str | None:
    """A title for code from the middle of a block: its imports, its members, its first case, or a line of it."""
    text, outline = annotated.excerpt.text, annotated.outline
    if outline.imports:
        documented = _DOC_COMMENT.search(text)
        return f"Imports above {documented[1]}" if documented else listed("Imports", map(shown_name, outline.imports))
    names = [each.name for each in outline.declarations]
    if len(names) == 1:
        return listed("Declares", names)
    if names:
        return listed("Methods" if annotated.kind == "methods" else "Fields", names)
    if annotated.kind == "test table" and (cases := case_names(text)):
        return f"Test case “{clipped(cases[0])}”"
    if key := _QUOTED_KEY.search(text):
        return f"Entry {key[1]}"
    return _first_telling_code(annotated, range(1, len(annotated.tokens) + 1))


def _first_telling_code(annotated: AnnotatedExcerpt, lines: Collection[int]) -> str | None:
    """The code on the first of these lines that has more than brackets and Go's commonest words."""
    for line in lines:
        tokens = annotated.tokens[line - 1]
        if words(text for kind, text in tokens if kind not in (COMMENT, STRING)):
            return clipped("".join(text for kind, text in tokens if kind != COMMENT).strip().rstrip(" {,"))
    return None


def _with_only(excerpt: Excerpt, lines: Collection[int]) -> Excerpt:
    """The excerpt without its other lines."""
    return replace(excerpt, lines=tuple(text for line, text in enumerate(excerpt.lines, 1) if line in lines))
