"""An excerpt's lines as HTML: coloured, linked, and with the seed's search term marked."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.core.tokens import COLOURED, NAME, STRING, Token
from seedbook.golang.packages import documentation_url
from seedbook.render.text import as_text, link, with_links

_NOTHING = Token("", "")
_SELDOM_REPEATED = 40
"""Characters: a token this long is not worth keeping."""


class _TokenHtml(dict[Token, str]):
    """Renders each distinct token once."""

    def __init__(self, name_urls: Mapping[str, str]) -> None:
        self.name_urls = name_urls

    def __missing__(self, token: Token) -> str:
        html = self.render(token, as_text)
        if len(token.text) < _SELDOM_REPEATED:
            self[token] = html
        return html

    def render(self, token: Token, text_html: Callable[[str], str]) -> str:
        kind, text = token
        if kind == NAME and text in self.name_urls:
            return link(self.name_urls[text], text_html(text))
        html = with_links(text, text_html) if "://" in text else text_html(text)
        return f'<span class="{kind}">{html}</span>' if kind in COLOURED else html


class CodeRenderer:
    def __init__(self, name_urls: Mapping[str, str]) -> None:
        self._go = _TokenHtml(name_urls)
        self._other = _TokenHtml({})

    def lines(self, annotated: AnnotatedExcerpt, term: str | None) -> list[str]:
        """Each line without its indentation."""
        html_of = self._go if annotated.excerpt.language == "go" else self._other
        pattern = re.compile(re.escape(term), re.IGNORECASE) if term else None
        marked = partial(_with_marks, pattern) if pattern else as_text

        rows = [_without_indent(line) for line in annotated.tokens]
        parts = [
            [html_of.render(token, marked) if pattern.search(token.text) else html_of[token] for token in row]
            if pattern and pattern.search(text)
            else [html_of[token] for token in row]
            for row, text in zip(rows, annotated.excerpt.lines, strict=True)
        ]
        for spec in annotated.outline.imports:
            row = rows[spec.line - 1]
            place = next(place for place, token in enumerate(row) if token.kind == STRING)
            if url := documentation_url(spec.path):
                parts[spec.line - 1][place] = f'<span class="{STRING}">{link(url, marked(row[place].text))}</span>'
        for name in annotated.qualified:
            if url := documentation_url(name.package):
                row = rows[name.line - 1]
                html = link(f"{url}#{name.name}", marked(f"{row[name.place].text}.{name.name}"))
                parts[name.line - 1][name.place : name.place + 3] = [html, "", ""]
        return ["".join(row) for row in parts]


def _without_indent(line: tuple[Token, ...]) -> tuple[Token, ...]:
    """The same number of tokens, so that their places still hold."""
    for place, (kind, text) in enumerate(line):
        if rest := text.lstrip(" \t"):
            return (_NOTHING,) * place + (line[place] if rest == text else Token(kind, rest),) + line[place + 1 :]
    return ()


def _with_marks(term: re.Pattern[str], text: str) -> str:
    parts, done = [], 0
    for match in term.finditer(text):
        parts.append(f"{as_text(text[done : match.start()])}<mark>{as_text(match[0])}</mark>")
        done = match.end()
    return "".join(parts) + as_text(text[done:])
