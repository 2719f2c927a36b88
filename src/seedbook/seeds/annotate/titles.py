"""A title for an excerpt that has none: what holds its match or its change, what it declares, or what stands out."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from seedbook.base.core.model import Excerpt, Hunk
from seedbook.base.core.origin import Opening
from seedbook.base.core.phrases import line_span
from seedbook.base.core.tokens import NAMES, SYMBOL, TokenLine
from seedbook.base.core.upstream import Context
from seedbook.base.golang.blocks import Block, code_lines
from seedbook.base.golang.declarations import parse_declaration
from seedbook.base.golang.holders import IMPORTS, PACKAGE_CLAUSE, Holder, Holders, holders_by_line
from seedbook.base.golang.indent import TAB, indent_of
from seedbook.base.golang.outline import Outline
from seedbook.base.golang.packages import shown_name
from seedbook.seeds.annotate.labels import case_names, is_mostly_a_tail, subjects
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.seeds.annotate.prose_titles import clipped, heading_above, listed, title_of_prose

_ASSERTION = re.compile(r"^var _ +([\w.]+) += +(?:&|\(\*|new\()?([\w.]+)", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^// ([A-Za-z][a-z0-9]*+[A-Z]\w*) [a-z]", re.MULTILINE)
_QUOTED_KEY = re.compile(r'^[ \t]*("[^"\n]{1,50}"): +\{', re.MULTILINE)
_VERBS = {"+": "Adds", "-": "Removes"}
_WORD = re.compile(r"[^\W\d]\w{1,40}")
_REFERENCE = re.compile(r"((?:\w++\.){0,2}\w{2,}+)(\(?)")


def derive_title(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None) -> str:
    """A title for anything but a diff. Where grep marked some of the lines, it is about those."""
    matched = set(excerpt.matched) if len(excerpt.matched) < len(excerpt.lines) else set()
    if excerpt.language != "go":
        return title_of_prose(
            _with_only(excerpt, {*matched, *heading_above(excerpt, min(matched))}) if matched else excerpt, kind
        )
    holders = {
        line: some
        for line, some in _holders(excerpt, excerpt.lines, outline.opening).items()
        if some and some[0].label not in (IMPORTS, PACKAGE_CLAUSE)
    }
    if not matched:
        return _title_by_place(excerpt, outline, holders) or _title_by_content(excerpt, tokens, outline, kind, term)
    if nearest := [_nearest(holders[line], matched) for line in sorted(matched) if line in holders]:
        return listed("In" if nearest[0].line < 1 else "", (each.label for each in nearest))
    return _title_of_match(excerpt, tokens, outline, kind, term)


def title_of_change(excerpt: Excerpt, old: Outline, new: Outline) -> str:
    """A title for a hunk: the declarations or test blocks that it adds, removes or edits, else its file."""
    before, after = _holders_of_side(excerpt, "-", old.opening), _holders_of_side(excerpt, "+", new.opening)
    changed = {line: text for line, text in enumerate(excerpt.lines, 1) if text[:1] in "+-" and text[1:].strip()}
    edits: dict[str, dict[str, Holder]] = {"Adds": {}, "Removes": {}, "Changes": {}}
    hunk = excerpt.hunk or Hunk()
    # The synced context is of the new side. Only git's heading tells what the old side started in.
    standing = {IMPORTS, PACKAGE_CLAUSE, *(each.label for each in parse_declaration(hunk.heading))}
    for verb, side, other in (("Adds", after, before), ("Removes", before, after)):
        kept = {each.label for some in other.values() for each in some} | standing
        for some in filter(None, map(side.get, changed)):
            whole = next((each for each in some if each.line in changed and each.label not in kept), None)
            edits[verb if whole else "Changes"].setdefault((whole or some[-1]).label, whole or some[-1])
    added, removed = list(edits["Adds"].values()), list(edits["Removes"].values())
    if len(added) == len(removed) == 1 and _is_replaced(removed[0], added[0], excerpt.lines):
        return f"Replaces {clipped(removed[0].label)} with {clipped(added[0].label)}"
    if _reorders(before, after, changed) or (added and removed):
        return listed("Changes", [*edits["Adds"], *edits["Removes"], *edits["Changes"]])
    if verbs := [verb for verb, labels in edits.items() if labels]:
        return listed(verbs[0], edits[verbs[0]])
    if excerpt.origin:
        marks = {text[:1] for text in excerpt.lines} if hunk.old_start == hunk.new_start == 1 else ()
        return f"{_VERBS.get(''.join(marks), 'Changes')} {PurePosixPath(excerpt.origin.path).name}"
    verb = _VERBS.get("".join({text[0] for text in changed.values()}), "Changes")
    return f"{verb} “{clipped(changed[min(changed)][1:].strip())}”" if changed else "Changes only blank lines"


def _reorders(before: dict[int, Holders], after: dict[int, Holders], changed: dict[int, str]) -> bool:
    """Whether a declaration's first line is both removed and added. Then what seems new may have moved too."""
    old, new = (
        {changed[each.line][1:] for some in side.values() for each in some if each.line in changed}
        for side in (before, after)
    )
    return not old.isdisjoint(new)


def _is_replaced(old: Holder, new: Holder, lines: Sequence[str]) -> bool:
    """Whether the two are of one sort, and start in one run of changed lines."""
    sorts = {each.label.partition(" ")[0] if " " in each.label else "func" for each in (old, new)}
    first, last = sorted((old.line, new.line))
    return len(sorts) == 1 and all(line[:1] in "+-" for line in lines[first:last])


def _holders(excerpt: Excerpt, lines: Sequence[str], opening: Opening) -> dict[int, Holders]:
    """The holders of the excerpt's lines, or of one side's. They are read within the context that a sync stored."""
    context = excerpt.synced.context if excerpt.synced else Context()
    enclosing = excerpt.facts.enclosing if excerpt.facts else None
    found = holders_by_line(
        [*context.above, *lines, *context.below],
        context.opening if context.above else opening,
        first=1 - len(context.above),
        enclosing=None if enclosing and enclosing.endswith(" _") else enclosing,
        heading=excerpt.hunk.heading if excerpt.hunk else "",
    )
    return {line: found[line] for line in range(1, len(lines) + 1) if line in found}


def _holders_of_side(excerpt: Excerpt, mark: str, opening: Opening) -> dict[int, Holders]:
    """The holders on a hunk's old (`-`) or new (`+`) side, with all lines numbered as in the hunk."""
    if excerpt.side_language != "go":
        return {}
    places = dict(enumerate((line for line, text in enumerate(excerpt.lines, 1) if text[:1] in (mark, " ")), 1))
    found = _holders(excerpt, [excerpt.lines[line - 1][1:] for line in places.values()], opening)
    return {
        places[line]: tuple(each._replace(line=places.get(each.line, 0)) for each in some)
        for line, some in found.items()
    }


def _nearest(holders: Holders, lines: Collection[int]) -> Holder:
    """The outermost holder that starts on one of these lines, else the innermost."""
    return next((each for each in holders if each.line in lines), holders[-1])


def _title_by_place(excerpt: Excerpt, outline: Outline, holders: dict[int, Holders]) -> str | None:
    """A title from the declaration that the excerpt starts inside, or from the test blocks that it consists of."""
    declared = [each.label for each in subjects(outline, len(excerpt.lines))]
    top = holders[min(holders)] if holders else ()
    if not top or (declared and top[0].line >= 1):
        return None
    shared = tuple(each for each in top if all(each in some for some in holders.values()))
    nearest = _nearest(shared, holders) if shared else top[0]
    labels = declared or [_nearest(some, holders).label for some in holders.values() if some[0].line >= 1 or shared]
    if nearest.line >= 1:
        return listed("", labels)
    if labels and not shared:
        return f"End of {clipped(nearest.label)}, then {listed('', labels)}"
    # A field that is indented further may belong to a nested struct.
    members = [each for each in outline.declarations if indent_of(excerpt.lines[each.line - 1]) == TAB]
    if nearest.label.startswith("type ") and len(members) == len(outline.declarations) == 1:
        return clipped(f"{nearest.label.removeprefix('type ')}.{members[0].name}")
    return listed("In", [nearest.label])


def _title_by_content(
    excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None
) -> str:
    found = subjects(outline, len(tokens))
    if is_mostly_a_tail(outline, len(tokens)) and (uses := _salient_names(tokens[: found[0].line - 1], outline, term)):
        return f"{uses[0]} {clipped(uses[1][0])}, above {found[0].label}"
    declared = listed("", (each.label for each in found)) if found else _header_or_assertion(excerpt, outline)
    return declared or _title_of_code(excerpt, tokens, outline, kind, term) or title_of_prose(excerpt, kind)


def _title_of_match(
    excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline, kind: str, term: str | None
) -> str:
    """A title from the matched lines alone, and from any field or constant whose comment they are in."""
    lines = set(excerpt.matched)
    documented = set(lines)
    for line, text in enumerate(excerpt.lines, 1):
        if line in documented and text.lstrip().startswith("//"):
            documented.add(line + 1)
    tokens = tuple(row for line, row in enumerate(tokens, 1) if line in lines)
    declarations = tuple(replace(each, line=1) for each in outline.declarations if each.line in documented)
    has_code = bool(declarations or code_lines(tokens))
    imports = tuple(each for each in outline.imports if each.line in lines)
    outline = replace(outline, declarations=declarations, imports=imports, package=None, has_code=has_code)
    return _title_by_content(_with_only(excerpt, lines), tokens, outline, kind if has_code else "comment", term)


def _with_only(excerpt: Excerpt, lines: Collection[int]) -> Excerpt:
    return replace(excerpt, lines=tuple(text for line, text in enumerate(excerpt.lines, 1) if line in lines))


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
        return listed(lead, sorted(names, key=lambda name: not _has_term(name, term)))
    if kind == "test table" and (cases := case_names(excerpt.text)):
        return f"Test case “{clipped(cases[0])}”"
    if key := _QUOTED_KEY.search(excerpt.text):
        return f"Entry {key[1]}"
    if uses := _salient_names(tokens, outline, term):
        return listed(*uses)
    return f"Values from {clipped(excerpt.lines[0].strip(', '))}" if kind == "literal" else None


def _salient_names(tokens: tuple[TokenLine, ...], outline: Outline, term: str | None) -> tuple[str, list[str]] | None:
    """A verb, and the names that stand out: those with the search term first, then long and frequent ones."""
    code = " ".join("".join(text if kind in NAMES or kind == SYMBOL else " " for kind, text in line) for line in tokens)
    found = _REFERENCE.findall(code)
    calls = [name for name, bracket in found if bracket]
    wanted = [name for name, _ in found if _has_term(name, term)]
    if outline.starts_in is Block.LITERAL:
        verb, names = "Literal with", [name for name, _ in found]
    elif calls and set(wanted) <= set(calls):
        verb, names = "Calls", calls
    else:
        verb, names = "Uses", [name for name, _ in found]
    counts = Counter(names)
    ranked = sorted(counts, key=lambda name: (not _has_term(name, term), -(len(name) ** 2) * counts[name]))
    return (verb, ranked) if ranked else None


def _has_term(name: str, term: str | None) -> bool:
    return term is not None and term.lower() in name.lower()


def with_distinct_titles(excerpts: Sequence[AnnotatedExcerpt]) -> tuple[AnnotatedExcerpt, ...]:
    """The excerpts of a seed, with a suffix in brackets after each derived title that another has too."""
    by_title = defaultdict(list)
    for place, each in enumerate(excerpts):
        if not each.excerpt.title:
            by_title[each.title].append(place)
    marked = list(excerpts)
    for places in (places for places in by_title.values() if len(places) > 1):
        candidates = [list(dict.fromkeys(_suffixes(excerpts[place]))) for place in places]
        counts = Counter(suffix for suffixes in candidates for suffix in suffixes)
        for place, suffixes in zip(places, candidates, strict=True):
            suffix = next(suffix for suffix in suffixes if counts[suffix] == 1)
            marked[place] = replace(excerpts[place], title=f"{excerpts[place].title} ({suffix})")
    return tuple(marked)


def _suffixes(each: AnnotatedExcerpt) -> Iterator[str]:
    """What could tell an excerpt from others of the same title, best first. The last is sure to."""
    origin, outline = each.excerpt.origin, each.outline
    if origin:
        parts = PurePosixPath(origin.path).parts
        paths = ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]
        if origin.lines and each.title.endswith(f" {PurePosixPath(origin.path).name}"):
            yield f"line {origin.lines[0]}"
        for path in paths:
            yield from (path, f"{path}:{origin.lines[0]}") if origin.lines else (path,)
        yield from [origin.commit[:10]] if origin.commit else ()
        yield from [line_span(origin.lines)] if origin.lines else ()
    imported = outline.import_lines
    body = (line for number, line in enumerate(each.tokens, 1) if number not in imported)
    yield from (clipped(text) for line in body for kind, text in line if kind in NAMES and len(text) > 1)
    if outline.declarations and outline.declarations[0].line > 1:
        yield from reversed(_WORD.findall(each.excerpt.lines[outline.declarations[0].line - 2]))
    yield from map(shown_name, outline.imports)
    yield f"line {each.excerpt.seed_lines[0]} of the seed"
