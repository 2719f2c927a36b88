"""Turns the HTML in a document's prose into Markdown, so that no tag of a user's ever reaches a page.

Only what is evidently markup is touched. `<name>`, `List<T>` and a `<table>` that nothing closes stay text.
"""

import re
from collections.abc import Callable, Container, Sequence
from functools import partial
from html import unescape
from urllib.parse import quote

COMMENT = r"<!--(?:-?>|.*?--!?>)"
LINE_BREAK = "&#10;"
"""Unlike Markdown's own, it can stand in a table's cell. render/markdown.py shows it."""

_FLAGS = re.VERBOSE | re.DOTALL | re.IGNORECASE
_LITERAL = r"\\[^\w\s] | (?<!`)(?P<ticks>`++) .{1,2000}? (?<!`)(?P=ticks)(?!`)"
_ATTRIBUTE = r"""\s++ [\w:-]++ (?: \s*=\s* (?: "[^"]*+" | '[^']*+' | [^\s"'<>]++ ) )?"""
_ATTRIBUTES = rf"(?P<attributes> (?:{_ATTRIBUTE})*+ ) \s*+"
_HIDING = r"""\s++ (?: hidden (?![\w-]) | style \s*=\s* ["'] [^"'<>]*? display \s*:\s* none )"""


def _content(depth: int) -> str:
    """What stands in the element `marked`, with others of its name nested that deep."""
    nested = rf"| <(?P=marked)\b {_content(depth - 1)} </(?P=marked)>" if depth else ""
    return rf"(?: [^<]++ | (?!</?(?P=marked)\b) < {nested} )*+"


HIDDEN_ELEMENT = rf"<(?P<marked> \w++ ) (?= (?:{_ATTRIBUTE})*? {_HIDING} ) {_content(4)} </(?P=marked)>"
_HIDDEN = rf"""{COMMENT}
    | ^[ \t]*+ <(?P<unseen> style | script | template ) (?=[\s>]) .*? </(?P=unseen)>
    | {HIDDEN_ELEMENT}"""
_JSX = re.compile(
    r"""^[ \t]*+ (?P<fence> `{3,}+ | ~{3,}+ ) .*? (?: ^[ \t]*+ (?P=fence) | \Z )
      | ^\{/\* (?P<comment> .{0,20000}? ) \*/ [ ]*+ \}
      | ^import \ [^\n]*? \ from \ ['"] [^\n]*+""",
    _FLAGS | re.MULTILINE,
)
_MARKS = {"b": "**", "strong": "**", "i": "*", "em": "*", "dfn": "*", "cite": "*", "var": "*", "del": "~~", "s": "~~"}
_CODE = ("code", "tt", "kbd", "samp")
_TITLES = ("summary", "caption", "dt", "h1", "h2", "h3", "h4", "h5", "h6")
_PAIRED = (*_MARKS, *_CODE, *_TITLES, "a", "sub", "sup", "pre", "table", "span", "u", "ins", "mark", "small", "abbr")
_BLOCKS = (
    "details|summary|div|p|center|section|figure|figcaption|picture|blockquote|[uod]l|dd|li|t(?:able|head|body|[rhd])"
)
_ELEMENT = rf"""<(?P<pair> {"|".join(_PAIRED)} ) (?=[\s>]) (?P<pair_attributes> [^<>]*+ ) >
      (?P<inner> (?: (?!<(?P=pair)>) . ){{0,50000}}? ) </(?P=pair)>
    | <(?P<closing>/?) (?P<tag> br | hr | img | source | a | font | {_BLOCKS} ) (?=[\s/>]) {_ATTRIBUTES} /?>"""


def outside_code(pattern: str, replace: Callable[[re.Match[str]], str], text: str) -> str:
    """A paragraph with each match of a verbose pattern replaced, but for those in code spans or after a backslash."""
    matches = rf"(?P<literal>{_LITERAL}) | {pattern}"
    return re.sub(matches, lambda match: match["literal"] or replace(match), text, flags=_FLAGS | re.MULTILINE)


def without_hidden(text: str, *, html: bool) -> str:
    """A paragraph without its comments. With `html`, its styles, scripts and hidden elements go too."""
    return outside_code(_HIDDEN if html else COMMENT, lambda _: "", text) if "<" in text else text


def without_jsx(lines: Sequence[str]) -> list[str]:
    """An MDX file's lines without its imports, and with the comments that start a line as HTML's."""

    def hidden(match: re.Match[str]) -> str:
        return match[0] if match["fence"] else f"<!--{match['comment'] or ''}-->"

    return _JSX.sub(hidden, "\n".join(lines)).split("\n")


def ticks_around(code: str) -> str:
    """More backticks than the code has in a row."""
    return "`" * (1 + max(map(len, re.findall("`+", code)), default=0))


def closed_tags(document: str) -> set[str]:
    """The names of the elements that are closed somewhere in it."""
    return {name.lower() for name in re.findall(r"</(\w+)>", document)}


def as_markdown(text: str, closed: Container[str]) -> str:
    """A paragraph with its HTML as Markdown, which may be several blocks. `closed` is from `closed_tags`."""
    if "<" not in text:
        return text
    # What is left of the HTML's own indent would make code of the text.
    unindented = outside_code(
        r"<pre[\s>].*?</pre> | (?P<indent> ^[ \t]++)", lambda m: "" if m["indent"] else m[0], text
    )
    converted = outside_code(_ELEMENT, partial(_element, closed=closed), unindented)
    return text if converted == unindented else converted.strip()


def _element(match: re.Match[str], closed: Container[str]) -> str:
    if match["pair"]:
        return _pair(match["pair"].lower(), match["pair_attributes"], match["inner"], closed)
    tag, attributes = match["tag"].lower(), match["attributes"]
    if tag == "br":
        return LINE_BREAK
    if tag == "img" and (source := _attribute(attributes, "src")):
        return f"![{_attribute(attributes, 'alt')}]({_destination(source)})"
    if tag not in (*("hr", "p", "li"), *(("a", "source") if "=" in attributes else ())) and tag not in closed:
        return match[0]
    if tag in ("a", "font", "source"):
        return ""
    return "\n- " if tag == "li" and not match["closing"] else "" if tag == "li" else "\n\n"


def _pair(tag: str, attributes: str, inner: str, closed: Container[str]) -> str:
    if tag == "table":
        return f"\n\n{_table(inner, closed)}\n\n"
    if tag == "pre" or tag in _CODE:
        code = unescape(re.sub(rf"</?(?:{'|'.join(_PAIRED)})(?:\s[^<>]*)?>", "", re.sub(r"<br ?/?>", "\n", inner)))
        ticks = ticks_around(code)
        if tag == "pre":
            return "\n".join(["\n", f"``{ticks}", code.strip("\n"), f"``{ticks}", "\n"])
        return f"{ticks} {' '.join(code.split())} {ticks}" if code.strip() else ""
    text = " ".join(as_markdown(inner, closed).split())
    if not text:
        return ""
    if tag in _TITLES:
        return f"\n\n**{text.replace('**', '')}**\n\n"
    if tag == "a" and (address := _attribute(attributes, "href")):
        text = f"[{text}]({_destination(address)})"
    elif tag in ("sub", "sup"):
        text = ("\\_" if tag == "sub" else "^") + (text if text.isalnum() else f"({text})")
    mark = _MARKS.get(tag, "")
    return " " * inner[:1].isspace() + mark + text + mark + " " * inner[-1:].isspace()


def _table(html: str, closed: Container[str]) -> str:
    before, *rows = re.split(r"<tr\b[^<>]*>", html, flags=re.IGNORECASE)
    table = []
    for row in rows:
        _, *cells = re.split(r"<t[hd]\b([^<>]*)>", row, flags=re.IGNORECASE)
        table.append([text for pair in zip(cells[::2], cells[1::2], strict=True) for text in _cells(*pair, closed)])
    width = max(map(len, table), default=0)
    table.insert(1, ["-"] * width)
    lines = ("| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in table)
    return as_markdown(before, closed) + "\n\n" + "\n".join(lines) if width else as_markdown(html, closed)


def _cells(attributes: str, html: str, closed: Container[str]) -> list[str]:
    """A cell on one line, and an empty one for each further column that it spans."""

    def code_lines(pre: re.Match[str]) -> str:
        return "<br>".join(f"<code>{line}</code>" for line in re.sub("</?code[^<>]*>", "", pre[1]).strip().split("\n"))

    markdown = as_markdown(re.sub(r"<pre[^<>]*>(.*?)</pre>", code_lines, html, flags=re.DOTALL), closed)
    text = " ".join(re.sub(r"\n\s*\n|\n(?=- )", LINE_BREAK, markdown.strip()).split())
    span = re.match(r"[1-9][0-9]?", _attribute(attributes, "colspan"))
    return [re.sub(r"(?<!\\)\|", r"\\|", text), *[""] * (int(span[0]) - 1 if span else 0)]


def _destination(url: str) -> str:
    return f"<{quote(url, safe=':/?#&=%+@,;')}>"


def _attribute(attributes: str, name: str) -> str:
    match = re.search(rf"""\s{name}\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""", attributes, re.IGNORECASE)
    return unescape("".join(match.groups(""))) if match else ""
