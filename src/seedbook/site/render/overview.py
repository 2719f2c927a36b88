"""What opens a seed's page: a search's matching lines by what they do, or a sentence on what any other seed holds."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from seedbook.base.core.phrases import counted
from seedbook.base.golang.roles import Role
from seedbook.seeds.annotate.labels import is_test
from seedbook.seeds.annotate.model import AnnotatedSeed, Use
from seedbook.site.book.book import Occurrence
from seedbook.site.render.templating import render_template
from seedbook.site.render.text import as_text

_UNFOLDED_LINES = 6
"""Of each role. A fold never hides just one or two more."""
_MOST_LINES = 3_000
"""Of each role, so that a browser can still open the page."""
_COLUMNS_BEFORE_NAME = 80
_COLUMNS_AFTER_A_CUT = 40
_MOST_COMMENT_LINES = 12
_MARKER = re.compile(r"// ?(?:\+|go:|nolint)")

_OWN_CODE, _TESTS, _GENERATED = "", "tests", "generated code"


class _Match(NamedTuple):
    """A matching line, as the overview lists it."""

    url: str
    code: Markup
    holder: str
    path: str
    place: str
    """Its file's name and its number, or else its excerpt's number."""
    comment: str = ""
    """What the code says of the name that the line declares."""


class _Group(NamedTuple):
    """The matching lines that have one role."""

    role: Role
    total: int
    unfolded: Sequence[_Match]
    folded: Sequence[_Match]


class _Section(NamedTuple):
    """The groups of the seed's own code, of its tests, or of its generated code."""

    name: str
    groups: Sequence[_Group]


_Found = tuple[Occurrence, Use]
LineUrl = Callable[[Occurrence, int], str]
"""Gives the link to a line of an excerpt."""


def overview_html(seed: AnnotatedSeed, contents: Sequence[Occurrence], url_of: LineUrl) -> Markup:
    """The matching lines of a search by role, with those of tests and generated code apart. Empty for other seeds."""
    found: dict[str, dict[Role, list[_Found]]] = {name: defaultdict(list) for name in (_OWN_CODE, _TESTS, _GENERATED)}
    for here in contents:
        for use in _matching_lines(here):
            role = Role.READ if use.role is Role.USED else use.role
            found[_section_of(here, use)][role].append((here, use))
    match_of = partial(_match, url_of=url_of, file_names=_file_names(contents))
    sections = [
        _Section(name, [_group(role, by_role[role], seed.term, match_of) for role in Role if role in by_role])
        for name, by_role in found.items()
        if by_role
    ]
    return render_template("overview.html", sections=sections, has_roles=bool(seed.search)) if sections else Markup()


def _matching_lines(here: Occurrence) -> Sequence[Use]:
    """An excerpt's uses; or, of a search whose term is not known, the lines that grep marked among their context."""
    excerpt = here.excerpt
    if here.seed.search or len(excerpt.matched) == len(excerpt.lines):
        return here.annotated.uses
    return [Use(line, 0, "", Role.USED) for line in excerpt.matched]


def _section_of(here: Occurrence, use: Use) -> str:
    """Which section of an overview a matching line is in: generated code, tests, or the rest."""
    if here.annotated.kind == "generated code":
        return _GENERATED
    return _TESTS if is_test(here.excerpt, here.annotated.kind, use.holders) else _OWN_CODE


def _group(
    role: Role, found: Sequence[_Found], term: str | None, match_of: Callable[[Occurrence, Use], _Match]
) -> _Group:
    """The lines of one role in the seed's order, but with those that have the term itself before longer names."""
    listed = sorted(found, key=lambda each: each[1].name != term)[:_MOST_LINES]
    matches = [match_of(here, use) for here, use in listed]
    if role is Role.DECLARED:
        for place, comment in _comments(listed[:_UNFOLDED_LINES]).items():
            matches[place] = matches[place]._replace(comment=comment)
    fold = _UNFOLDED_LINES if len(matches) > _UNFOLDED_LINES + 2 else len(matches)
    return _Group(role, len(found), matches[:fold], matches[fold:])


def _file_names(contents: Sequence[Occurrence]) -> dict[str, str]:
    """By its path, each file's name; with its folder if another file has that name too."""
    paths = {here.excerpt.origin.path for here in contents if here.excerpt.origin}
    namesakes = Counter(path.rpartition("/")[2] for path in paths)
    return {path: "/".join(path.split("/")[-min(namesakes[path.rpartition("/")[2]], 2) :]) for path in paths}


def _match(here: Occurrence, use: Use, url_of: LineUrl, file_names: Mapping[str, str]) -> _Match:
    """The row of an overview for one matching line: its link, code, holder and place."""
    origin, number = here.excerpt.origin, here.annotated.number_of(use.line)
    place = file_names[origin.path] if origin else f"excerpt {here.place + 1}"
    holder = use.holders[-1] if use.holders else None
    return _Match(
        url=url_of(here, use.line),
        code=_code_html(here.excerpt.lines[use.line - 1], use),
        holder=holder.label if holder and holder.line != use.line else "",
        path=origin.path if origin else "",
        place=f"{place}:{number}" if number else place,
    )


def _code_html(line: str, use: Use) -> Markup:
    """HTML whose text is exactly the line. Its indentation is hidden, and so is a start that would hide the name."""
    indent = len(line) - len(line.lstrip())
    is_cut = use.start - indent > _COLUMNS_BEFORE_NAME
    start = indent
    if is_cut:
        earliest = use.start - _COLUMNS_AFTER_A_CUT
        start = max(earliest, line.find(" ", earliest, use.start) + 1)
    html = f'<span class="sb-indent{" sb-cut" if is_cut else ""}">{as_text(line[:start])}</span>' if start else ""
    if not use.name:
        return Markup(html + as_text(line[start:]))
    before, after = line[start : use.start], line[use.start + len(use.name) :]
    return Markup(f"{html}{as_text(before)}<b>{as_text(use.name)}</b>{as_text(after)}")


def _comments(declarations: Sequence[_Found]) -> dict[int, str]:
    """By their places in the list, the distinct comments on the first name that has one."""
    comments: dict[int, str] = {}
    name = None
    for place, (here, use) in enumerate(declarations):
        if name in (None, use.name) and _is_documented(here, use):
            comment = _comment_above(here.excerpt.lines, use)
            if comment and not any(comment.lstrip("… ") in known for known in comments.values()):
                comments[place], name = comment, use.name
    return comments


def _is_documented(here: Occurrence, use: Use) -> bool:
    """Whether a comment above the line would be about the name, and not about a function that it is a parameter of."""
    return any(each.line == use.line and each.name == use.name for each in here.annotated.outline.declarations)


def _comment_above(lines: Sequence[str], use: Use) -> str:
    """The words of the `//` comment right above a line. They start with `…` if its start may be out of sight."""
    above = (line.strip() for line in reversed(lines[: use.line - 1]))
    comment = list(takewhile(lambda line: line.startswith("//"), above))[::-1]
    prose = [line.removeprefix("//").strip() for line in comment if not _MARKER.match(line)]
    text = " ".join(prose[:_MOST_COMMENT_LINES]).strip()
    if text and len(comment) == use.line - 1 and not text.lower().startswith(use.name.lower()):
        text = f"… {text}"
    return f"{text} …" if len(prose) > _MOST_COMMENT_LINES else text


def what_it_holds(seed: AnnotatedSeed) -> str:
    """A seed's size in words, and what it declares or changes: `40 lines in 3 excerpts. It declares 2 types.`"""
    excerpts = [each.excerpt for each in seed.excerpts]
    if seed.search:
        lines = counted(sum(len(each.uses) for each in seed.excerpts), "matching line")
    else:
        lines = counted(sum(len(each.lines) for each in excerpts), "line")
    size = f"{lines} in {counted(len(excerpts), 'excerpt')}"
    paths = {each.origin and each.origin.path for each in excerpts}
    if None not in paths and paths != {seed.seed.name}:
        size += f" from {counted(len(paths), 'file')}"
    facts = [] if seed.search else list(_changes(seed)) or list(_declarations(seed))
    return f"{size}. It {_joined(facts)}." if facts else f"{size}."


def _changes(seed: AnnotatedSeed) -> Iterator[str]:
    """Phrases for the lines that a seed's hunks add and remove."""
    marks = Counter(line[:1] for each in seed.excerpts if each.excerpt.is_diff for line in each.excerpt.lines)
    for verb, mark in (("adds", "+"), ("removes", "-")):
        if marks[mark]:
            yield f"{verb} {counted(marks[mark], 'line')}"


def _declarations(seed: AnnotatedSeed) -> Iterator[str]:
    """A phrase for the numbers of types, functions and so on that a seed declares, if it declares any."""
    nouns = {"type": "type", "func": "function", "method": "method", "const": "constant", "var": "variable"}
    keywords = Counter(found.keyword for each in seed.excerpts for found in each.outline.declarations)
    if counts := [counted(keywords[keyword], noun) for keyword, noun in nouns.items() if keywords[keyword]]:
        yield f"declares {_joined(counts)}"


def _joined(phrases: Iterable[str]) -> str:
    """`a, b and c`."""
    *first, last = phrases
    return f"{', '.join(first)} and {last}" if first else last
