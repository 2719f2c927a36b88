"""Titles from the words of a comment or a text, which never name a person."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from textwrap import shorten

from seedbook.base.core.model import Excerpt
from seedbook.base.golang.boilerplate import is_licence
from seedbook.seeds.annotate.labels import GIT_SIGNATURE

_WIDTH = 64
_MOST_ITEMS = 3
_LINES_READ, _COLUMNS_READ = 40, 400

_MARKUP = re.compile(
    r"\[([^][]*)\]\([^()\s]*\)|`([^`]+)`|(?<![\w*])\*{1,2}(\w[^*]*?)(?<! )\*{1,2}(?![\w*])|<[^<>\s][^<>]*>"
)
"""Only marks that come in pairs, so that `x[1:2]` and `*Pool` keep theirs."""
_URL = re.compile(r"https?://\S+")
_LEADER = re.compile(r"^(?:\s*(?:/[/*]+|[#>|=]+|[-+*]+(?:/|\s|$)|\d+\.\s))*")
_SENTENCE_END = re.compile(r"(?<=\w\w|\.\d)\. ")
_PERSONAL = re.compile(
    r"copyright(?! [a-z]{3})|©|\(c\) |thanks|\w@\w|(?:author|contact|maintainer|owner)s?:|the \w+ authors"
    r"|(?:written|contributed|created|off|reviewed|authored)[ -]by",
    re.IGNORECASE,
)
_HANDLE = re.compile(r"(?<=[A-Z]{3}) ?\([^()]*\)|(?:\bby )?@[\w-]+")


def title_of_prose(excerpt: Excerpt, kind: str) -> str:
    """A title from an excerpt's first words that are not markup, a licence or a person's name."""
    if kind == "git author line" and (signature := GIT_SIGNATURE.search(excerpt.text)):
        return f"Git author line, {datetime.fromtimestamp(int(signature[1]), UTC):%Y-%m-%d}"
    if is_licence(excerpt.text):
        return "Licence text"
    heads = (line[:_COLUMNS_READ] for line in excerpt.lines[:_LINES_READ])
    lines = [line for line in heads if not _PERSONAL.search(_unmarked(line))]
    headings = [line for line in lines if excerpt.language == "markdown" and line.startswith("#")]
    # What stands above a changelog's first entry is the tail of another.
    entries = [line for line in lines if kind == "changelog" and line.startswith(("-", "*", "+"))]
    for words in map(_words, headings + entries + lines):
        if re.search(r"\w\w", words):
            return clipped(_SENTENCE_END.split(words)[0])
    return f"{kind.capitalize()} “{clipped(excerpt.text)}”" if len(lines) == len(excerpt.lines) else kind.capitalize()


def heading_above(excerpt: Excerpt, line: int) -> list[int]:
    """The line of the Markdown heading that this line stands under, if one is in sight."""
    above = excerpt.lines[:line] if excerpt.language == "markdown" else ()
    headings = [number for number, text in enumerate(above, 1) if re.match("#+ ", text)][-1:]
    fences = (text.strip() for at in headings for text in excerpt.lines[at:] if text.lstrip().startswith("```"))
    # Above a fence that may be a closing one, it may be a comment in a script.
    return [] if next(fences, "") == "```" else headings


def _words(line: str) -> str:
    """A line of prose without its leading marks, markup, addresses and people's handles."""
    return _HANDLE.sub("", _unmarked(_LEADER.sub("", line))).strip()


def _unmarked(line: str) -> str:
    """A line without its addresses and the marks of Markdown."""
    return _URL.sub("", _MARKUP.sub(lambda match: match[match.lastindex] if match.lastindex else "", line))


def listed(lead: str, items: Iterable[str]) -> str:
    """The lead and as many of the first items as fit in a title."""
    first, *rest = list(dict.fromkeys(items))[:_MOST_ITEMS]
    title = f"{lead} {clipped(first)}".lstrip()
    for item in rest:
        if len(longer := f"{title}, {item}") <= _WIDTH:
            title = longer
    return title


def clipped(text: str) -> str:
    """The text at a title's length. A sentence loses its last words, and a long name its middle."""
    if len(text) <= _WIDTH:
        return " ".join(text.split())
    by_word = shorten(text[:_COLUMNS_READ], _WIDTH, placeholder="…”" if text.endswith("”") else "…")
    return by_word if len(by_word) > _WIDTH // 2 else f"{text[: _WIDTH // 2]}…{text[1 - _WIDTH // 2 :]}"
