"""What each matching line of a search does with the term."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from seedbook.base.core.tokens import COMMENT, NAMED_TYPE, NAMES, STRING, TokenLine
from seedbook.base.golang.holders import Holders
from seedbook.base.golang.masking import blanked
from seedbook.base.golang.roles import Role, role_of
from seedbook.seeds.annotate.model import AnnotatedExcerpt, Search, Use

_MOST_IN_A_LINE = 8
_WORD_START = re.compile(r"\w{0,200}$")
_WORD_END = re.compile(r"\w{0,200}")
_AS_A_VALUE = re.compile(r"\n\t(\w+) += |\[(\w+)\](?![\w*\[({])")
_IMPORTANCE = {role: place for place, role in enumerate(Role)}

Keywords = Mapping[str, Collection[str]]
"""By name, the keywords with which a seed declares it."""


def keywords_in(excerpts: Iterable[AnnotatedExcerpt]) -> Keywords:
    """The keywords with which these excerpts declare each name; `value` too if they show `name = …` or `[name]`."""
    keywords = defaultdict(set)
    for excerpt in excerpts:
        for declaration in excerpt.outline.declarations:
            keywords[declaration.name].add(declaration.keyword)
        for match in _AS_A_VALUE.finditer("\n" + excerpt.excerpt.text):
            keywords[match[1] or match[2]].add("value")
    return keywords


def uses_in(
    annotated: AnnotatedExcerpt, search: Search, keywords: Keywords, holders: Mapping[int, Holders]
) -> Iterator[Use]:
    """One use for each matching line of an excerpt: the most important, where a line has several."""
    excerpt, pattern = annotated.excerpt, search.pattern
    code = blanked(excerpt.lines, annotated.outline.opening) if excerpt.language == "go" else []
    if code:
        code[0] = " " * annotated.lost_indent + code[0]
    for number in excerpt.matched or range(1, len(excerpt.lines) + 1):
        line = excerpt.lines[number - 1]
        if not pattern.search(line):
            continue
        uses = []
        for match in islice(pattern.finditer(line), _MOST_IN_A_LINE):
            start, end = _whole_words(line, *match.span())
            role = _role_at(annotated, code, number, end, keywords)
            uses.append(Use(number, start, line[start:end], role, holders.get(number, ())))
        # An import's alias comes first, and says more than its path.
        yield uses[0] if uses[0].role is Role.IMPORTED else most_important(uses, search)


def most_important(uses: Iterable[Use], search: Search) -> Use:
    """The first use with the most important role. Code that has the term itself comes before a longer name."""
    return min(uses, key=lambda use: (use.role is Role.MENTIONED, use.name != search.term, _IMPORTANCE[use.role]))


def _whole_words(line: str, start: int, end: int) -> tuple[int, int]:
    """The columns of a match, widened to the ends of the words that it touches."""
    before, after = _WORD_START.search(line, max(0, start - 200), start), _WORD_END.match(line, end)
    assert before and after, "both match the empty text"
    return before.start(), after.end()


def _role_at(annotated: AnnotatedExcerpt, code: list[str], number: int, end: int, keywords: Keywords) -> Role:
    """The role of the word that ends at this column of a line. Of `a.b`, that is `b`."""
    if not code:
        return Role.MENTIONED
    kind, text, start = _token_at(annotated.tokens[number - 1], end - 1)
    if kind == COMMENT:
        return Role.MENTIONED
    if any(spec.line == number for spec in annotated.outline.imports):
        return Role.IMPORTED
    if kind == STRING:
        return Role.MENTIONED
    if kind not in NAMES and not text.isidentifier():
        return Role.USED
    shift = annotated.lost_indent if number == 1 else 0
    role = role_of(code, number - 1, (start + shift, start + shift + len(text)), keywords.get(text, ()))
    return Role.USED if role is Role.READ and kind == NAMED_TYPE else role


def _token_at(tokens: TokenLine, column: int) -> tuple[str, str, int]:
    """The kind, text and first column of the token that holds a column."""
    start = 0
    for kind, text in tokens:
        if column < start + len(text):
            return kind, text, start
        start += len(text)
    raise IndexError(column)
