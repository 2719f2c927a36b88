"""The Python-Markdown extension behind embeds, for MkDocs and Zensical alike.

It makes bare citations links, and marks those that stand alone. Their embeds go in once Markdown is done, so that no
other extension can alter the code: under MkDocs the plugin does that, and under Zensical this module does, with what
`seedbook generate` left for the page.
"""

import json
import re
from pathlib import Path
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown.postprocessors import Postprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, HTML_PLACEHOLDER_RE, STX, AtomicString

from seedbook.book.citations import links_in
from seedbook.book.pages import ALONE, Additions, additions_file, with_additions
from seedbook.core.project import BOOK

EXTENSION = "seedbook"
"""Its name in `markdown_extensions`."""

_IN_WORD = rf"[^\s<>()\[\]{STX}{ETX}]"
_INLINE = frozenset(
    {"a", "abbr", "br", "code", "del", "em", "img", "ins", "kbd", "mark", "span", "strong", "sub", "sup"}
)


class Embeds(Extension):
    """Shows each citation that stands alone as its code."""

    def extendMarkdown(self, md: Markdown) -> None:
        """Registers the steps that find citations and, under Zensical, the one that embeds them."""
        # After links and raw HTML, and before emphasis and emoji, which would take parts of a URL.
        md.inlinePatterns.register(_BareCitations(rf"(?<!{_IN_WORD}){_IN_WORD}*[/#][^\s{STX}]+", md), "seedbook", 87)
        finder = _Finder(md)
        md.treeprocessors.register(finder, "seedbook", 0.5)
        md.treeprocessors.register(_Restorer(finder), "seedbook-restore", -1)
        md.postprocessors.register(_Generated(md), "seedbook", -1)


class _BareCitations(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int] | tuple[None, None, None]:  # type: ignore[override]
        for offset, url in links_in(m[0]):
            if self._is_in_raw_link(data[: m.start()]):
                break
            # A path in a sentence may be no more than its mention.
            if url.lower().startswith(("http://", "https://")) or url == data.strip():
                link = Element("a", href=url)
                link.text = AtomicString(url)
                return link, m.start() + offset, m.start() + offset + len(url)
        return None, None, None

    def _is_in_raw_link(self, before: str) -> bool:
        """Markdown has put raw tags aside by now, and left their numbers."""
        tags = (str(self.md.htmlStash.rawHtmlBlocks[int(number)]) for number in HTML_PLACEHOLDER_RE.findall(before))
        return re.findall(r"<(/?)a\b", "".join(tags), re.IGNORECASE)[-1:] == [""]


class _Finder(Treeprocessor):
    """Marks the citations that stand alone, and hides all from MkDocs' check of links: `seedbook check` judges them."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.hidden: dict[Element, str] = {}

    def run(self, root: Element) -> None:
        self.hidden = {}
        # A blog's summary of a post gets no additions, so there MkDocs must still resolve a link.
        is_whole_page = "mkdocs_extract_title" in self.md.treeprocessors
        for parent in root.iter():
            for link in parent.iterfind("a"):
                if links_in(link.get("href", "")):
                    if _stands_alone(link, parent):
                        link.set(ALONE, "")
                    if is_whole_page:
                        self.hidden[link], link.attrib["href"] = link.attrib["href"], ""


class _Restorer(Treeprocessor):
    def __init__(self, finder: _Finder) -> None:
        super().__init__(finder.md)
        self._finder = finder

    def run(self, root: Element) -> None:
        for link, url in self._finder.hidden.items():
            link.set("href", re.sub(rf"{STX}(\d+){ETX}", lambda escape: chr(int(escape[1])), url))


def _stands_alone(link: Element, parent: Element) -> bool:
    """Whether it is all the text of a paragraph or of a list's item, which may go on with a list of its own."""
    if parent.tag not in ("p", "li", "dd") or parent[0] is not link or link.find(".//img") is not None:
        return False
    return not f"{parent.text or ''}{link.tail or ''}".strip() and (len(parent) == 1 or parent[1].tag not in _INLINE)


class _Generated(Postprocessor):
    """Puts in what `generate` left for the page. Only Zensical tells its extensions which page that is."""

    def run(self, text: str) -> str:
        if "rendering_context" not in self.md.preprocessors:
            return text
        context = vars(self.md.preprocessors["rendering_context"])
        config, source = context["config"], Path(context["page"].path).as_posix()
        path = Path(config["root_dir"], config["docs_dir"], BOOK, additions_file(source))
        return with_additions(text, Additions(**json.loads(path.read_bytes()))) if path.is_file() else text
