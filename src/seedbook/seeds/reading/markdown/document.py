"""The blocks of a Markdown document, and any stretch of its prose as plain Markdown that stands alone.

What a viewer hides is left out: front matter, comments, styles, and the definitions that nothing uses.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token
from markdown_it.utils import EnvType

from seedbook.seeds.reading.markdown.hidden import without_hidden
from seedbook.seeds.reading.markdown.html import as_markdown, closed_tags
from seedbook.seeds.reading.markdown.spans import outside_code

_LABEL = re.compile(r"\[([^\[\]]+)\]")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKER = r"""
    \A \[! (?P<alert> [a-z]++ ) \]                                            # GitHub's alerts
  | ^ (?: /{3,}+ | :{3,}+ ) \ *+ (?P<kind> [a-z]*+ ) (?: [ |]++ (?P<title> [^\n]*+ ) )? $   # fenced admonitions
  | (?: (?<=[)\]]) | \ ++ | ^ ) \{ :? \ *+ [#.][a-z][^{}\n]*+ \} (?= $ | (?<=\ \}) )        # attribute lists
  | \A \[TOC\] \Z
  | :(?: material | simple | fontawesome | octicons ) - [\w-]++ : (?: \{ [^{}\n]*+ \} )? \ ?      # Material's icons
"""


@dataclass(frozen=True, slots=True)
class Element:
    """A block of Markdown, such as a heading or a fence."""

    start: int
    stop: int
    """It takes lines[start:stop]."""
    token: Token
    text: str
    """A heading's or a paragraph's words, or a block's code."""
    parent: "Element | None"

    @property
    def is_open_fence(self) -> bool:
        """Whether it is a fence that nothing closes, so that all its lines but the first are code."""
        return self.token.type == "fence" and self.text.count("\n") == self.stop - self.start - 1

    def ancestors(self) -> Iterator["Element"]:
        """The blocks that it stands in, innermost first."""
        if self.parent:
            yield self.parent
            yield from self.parent.ancestors()


class MarkdownFile:
    """A parsed Markdown file."""

    def __init__(self, parser: MarkdownIt, lines: Sequence[str], skip: int, *, html: bool) -> None:
        """The first `skip` lines are not Markdown. With `html`, tags are markup rather than text."""
        self.lines = [""] * skip + list(lines[skip:])
        """The lines, each in its place, without what is hidden."""
        self.elements: list[Element] = []
        """Every block but those of footnotes, in order, nested ones included."""
        self.found: EnvType = {}
        """What the parser needs to resolve the document's links."""
        source = "\n".join(self.lines) + "\n"
        tokens = parser.parse(source, self.found)
        self._html, self._closed = html, closed_tags(source)
        self._plain: list[str | None] = list(self.lines)
        """A paragraph that was rewritten stands whole on its first line, and None on its others."""
        footnotes = [token for token in tokens if token.type == "blockquote_open" and token.info and token.map]
        self._footnotes = {each.info.lower(): (n, range(*each.map or ())) for n, each in enumerate(footnotes, 1)}
        """By label, each footnote's number and lines."""
        self._footnotes_at: dict[int, list[str]] = {}
        """By line, the labels of the footnotes that are cited there."""
        self._read(tokens)

        links = self.found.get("references", {})
        self._definitions = {label: self.lines[slice(*link["map"])] for label, link in links.items()}
        self._footnote_texts = {label: self._footnote(*place) for label, place in self._footnotes.items()}
        self._hide_definitions(footnotes)

    def _hide_definitions(self, footnotes: Sequence[Token]) -> None:
        """Takes the definitions of links and footnotes out of the prose, and the unused ones out of `lines` too."""
        places = [(label, link["map"]) for label, link in self.found.get("references", {}).items()]
        places += [("", link["map"]) for link in self.found.get("duplicate_refs", ())]
        places += [(normalizeReference(f"^{token.info}"), token.map) for token in footnotes]
        used = set(_labels("\n".join(element.text for element in self.elements)))
        for label, (start, stop) in places:
            self.leave_out(start, stop)
            if label not in used:
                self.lines[start:stop] = [""] * (stop - start)

    def leave_out(self, start: int, stop: int) -> None:
        """Keeps lines[start:stop] out of what `prose` returns."""
        self._plain[start:stop] = [""] + [None] * (stop - start - 1)

    def _read(self, tokens: Sequence[Token]) -> None:
        """Fills `elements` from the parser's tokens, and rewrites the text of each as plain Markdown."""
        around: list[Element | None] = [None]
        footnote_stop = 0
        for index, token in enumerate(tokens):
            element = None
            if token.map and token.type != "inline":
                holder = tokens[index + 1] if token.type in ("heading_open", "paragraph_open") else token
                if holder.type in ("inline", "html_block") and holder.map:
                    self._rewrite(holder.content, *holder.map)
                if token.type == "blockquote_open" and token.info:
                    footnote_stop = max(footnote_stop, token.map[1])
                element = Element(token.map[0], token.map[1], token, holder.content, around[-1])
                if element.start >= footnote_stop:
                    self.elements.append(element)
            if token.nesting > 0:
                around.append(element)
            elif token.nesting < 0:
                around.pop()

    def _rewrite(self, text: str, start: int, stop: int) -> None:
        """Makes plain Markdown of the paragraph, heading or HTML on these lines."""
        if not re.search(r"[<{]|\[[!^T]|:::|///", text):
            return
        line = self.lines[start]
        prefix = line[: max(0, line.rfind(text.partition("\n")[0].strip()))]
        visible = without_hidden(text, html=self._html)
        if self._html and visible.lstrip().startswith("<!--"):
            visible = ""
        if visible != text:
            shown = _prefixed(prefix, visible.strip()).split("\n")
            self.lines[start:stop] = shown + [""] * (stop - start - len(shown))
        plain = outside_code(r"\[\^(?P<label>[^\]\s]++)\]", lambda match: self._mark(match, start), visible)
        if self._html:
            plain = as_markdown(outside_code(_MARKER, _marker, plain), self._closed)
        if plain != text:
            self._plain[start:stop] = [_prefixed(prefix, plain.strip()), *[None] * (stop - start - 1)]

    def _mark(self, reference: re.Match[str], line: int) -> str:
        """The raised number for a reference to a footnote. Records that this line cites that footnote."""
        label = reference["label"].lower()
        if label not in self._footnotes:
            return reference[0]
        self._footnotes_at.setdefault(line, []).append(label)
        space = "\u2009" if reference.string.endswith("]", 0, reference.start()) else ""
        return space + str(self._footnotes[label][0]).translate(_RAISED)

    def _footnote(self, number: int, lines: range) -> str:
        """The text of the footnote that is defined on these lines, after its raised number."""
        first, _, rest = self._join(lines).partition("]:")[2].partition("\n")
        return f"{str(number).translate(_RAISED)} {first.strip()}\n{dedent(rest)}".rstrip()

    def _join(self, lines: range, without: Container[int] = ()) -> str:
        """The plain Markdown of these lines, less those whose indexes are in `without`."""
        kept: list[str] = []
        for at in lines:
            line = None if at in without else self._plain[at]
            # What is left out takes one of the blank lines around it along.
            if line is not None and (line or at - 1 not in without or kept[-1:] != [""]):
                kept.append(line)
        return "\n".join(kept)

    def words(self, heading: Element) -> str:
        """A heading's text as plain Markdown."""
        text = self._plain[heading.start] or ""
        if text == self.lines[heading.start] and "<" not in heading.text:
            return heading.text
        if heading.token.markup.startswith("#"):
            text = re.sub(r"^\s*#+|\s#+\s*$", "", text)
        return text.strip()

    def prose(self, start: int, stop: int, without: Container[int] = ()) -> str:
        """These lines as Markdown that stands alone, with the footnotes and the definitions of links that it uses."""
        parts = [_trimmed(_freed(self._join(lines, without), block)) for lines, block in self._stretches(start, stop)]
        footnotes = [label for at in range(start, stop) for label in self._footnotes_at.get(at, ())]
        for label in footnotes:
            further = (each for at in self._footnotes[label][1] for each in self._footnotes_at.get(at, ()))
            footnotes += [each for each in further if each not in footnotes]
        text = "\n\n".join(filter(None, [*parts, *map(self._footnote_texts.get, dict.fromkeys(footnotes))]))
        used = (line.lstrip(" \t>") for label in _labels(text) for line in self._definitions.get(label, ()))
        return "\n\n".join(filter(None, [text, "\n".join(used)]))

    def _stretches(self, start: int, stop: int) -> Iterator[tuple[range, Element | None]]:
        """Divides lines where they leave a block that began above them, and gives each part with that block."""
        index = bisect_left(self.elements, start, key=lambda element: element.start)
        for block in self.elements[index].ancestors() if index < len(self.elements) else ():
            if block.start < start < (end := min(stop, block.stop)):
                yield range(start, end), block
                start = end
        yield range(start, stop), None


def _labels(text: str) -> Iterator[str]:
    """Each distinct text in square brackets, spelt as the parser spells the labels of links."""
    return iter(dict.fromkeys(map(normalizeReference, _LABEL.findall(text))))


def _marker(match: re.Match[str]) -> str:
    """Plain Markdown for a match of `_MARKER`: an admonition's title in bold, and otherwise nothing."""
    kind = match["alert"] or match["kind"]
    title = ": ".join(filter(None, [kind and kind.capitalize(), (match["title"] or "").strip()]))
    return f"\n\n**{title}**\n\n" if title else ""


def _prefixed(prefix: str, text: str) -> str:
    """The text inside the lists and quotes whose marks `prefix` holds."""
    return (prefix + text.replace("\n", "\n" + re.sub(r"[^>\t]", " ", prefix))).rstrip()


def _freed(text: str, block: Element | None) -> str:
    """Text from inside a list or a quote, without the indent and the `>` that kept it in that block."""
    if not block:
        return dedent(text)
    if quotes := sum(each.token.markup == ">" for each in (block, *block.ancestors())):
        text = re.sub(rf"(?m)^(?:[ \t]*> ?){{1,{quotes}}}", "", text)
    text = _trimmed(re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(4), text))
    return re.sub(rf"(?m)^ {{0,{len(text) - len(text.lstrip(' '))}}}", "", text)


def _trimmed(text: str) -> str:
    """The text without the lines at its ends that hold nothing, or only the mark of a quote."""
    lines = text.split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip(" \t>")]
    return "\n".join(lines[filled[0] : filled[-1] + 1]) if filled else ""
