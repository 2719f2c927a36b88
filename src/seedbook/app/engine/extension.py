"""The Python-Markdown extension behind embeds, for MkDocs and Zensical alike.

It makes links of bare citations. Their embeds go in once Markdown is done, so that no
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

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.project import BOOK
from seedbook.base.core.urls import book_links
from seedbook.history.citations.reader import addresses_in
from seedbook.site.book.pages import Additions, additions_file, with_additions

EXTENSION = "seedbook"
"""Its name in `markdown_extensions`."""

_IN_WORD = rf"[^\s<>()\[\]{STX}{ETX}]"
_TITLE_READERS = ("mkdocs_extract_title", "properdocs_extract_title")
"""The step that MkDocs, or its fork ProperDocs, adds only when it renders a whole page."""


class Embeds(Extension):
    """Shows each citation that stands alone as its code."""

    def extendMarkdown(self, md: Markdown) -> None:
        """Registers the steps that find citations and, under Zensical, the one that embeds them."""
        # After links and raw HTML, and before emphasis and emoji, which would take parts of a URL.
        md.inlinePatterns.register(_BareCitations(rf"(?<!{_IN_WORD}){_IN_WORD}*[/#][^\s{STX}]+", md), "seedbook", 87)
        finder = _Finder(md)
        md.treeprocessors.register(finder, "seedbook", 0.5)
        md.treeprocessors.register(_Restorer(finder), "seedbook-restore", -1)
        md.postprocessors.register(_Generated(finder), "seedbook", -1)


class _BareCitations(InlineProcessor):
    ANCESTOR_EXCLUDES = ("a",)

    def handleMatch(self, m: re.Match[str], data: str) -> tuple[Element, int, int] | tuple[None, None, None]:  # type: ignore[override]
        """A link for the first bare address of code in a word, with its offsets; or three Nones."""
        for offset, url in addresses_in(m[0]) or _permalinks_to_files(m[0]):
            if self._is_in_raw_link(data[: m.start()]):
                break
            # A path in a sentence may be no more than its mention.
            if url.lower().startswith(("http://", "https://", "www.")) or url == data.strip():
                link = Element("a", href=f"https://{url}" if url.startswith("www.") else url)
                link.text = AtomicString(url)
                return link, m.start() + offset, m.start() + offset + len(url)
        return None, None, None

    def _is_in_raw_link(self, before: str) -> bool:
        """Markdown has put raw tags aside by now, and left their numbers."""
        tags = (str(self.md.htmlStash.rawHtmlBlocks[int(number)]) for number in HTML_PLACEHOLDER_RE.findall(before))
        return re.findall(r"<(/?)a\b", "".join(tags), re.IGNORECASE)[-1:] == [""]


def _permalinks_to_files(word: str) -> list[tuple[int, str]]:
    """The offset and address of a permalink to a whole file in this word, if it has one."""
    url = re.search(r"""https?://[^\s<>"'`()\[\]]*(?<![.,;:!?*_])""", word)
    return [(url.start(), url[0])] if url and (link := parse_file_link(url[0])) and link.hash else []


class _Finder(Treeprocessor):
    """Hides links to the book from MkDocs' check of links: `seedbook check` judges them."""

    def __init__(self, md: Markdown) -> None:
        super().__init__(md)
        self.hidden: dict[Element, str] = {}
        self.has_run = False

    def run(self, root: Element) -> None:
        """Hides the addresses of a page's links to the book, so that MkDocs does not call them dead."""
        self.hidden, self.has_run = {}, True
        # A blog's summary of a post gets no additions, so there MkDocs must still resolve a link.
        is_whole_page = any(name in self.md.treeprocessors for name in _TITLE_READERS)
        for link in root.iter("a") if is_whole_page else ():
            if any(book_links(link.get("href", ""))):
                self.hidden[link], link.attrib["href"] = link.attrib["href"], ""


class _Restorer(Treeprocessor):
    def __init__(self, finder: _Finder) -> None:
        super().__init__(finder.md)
        self._finder = finder

    def run(self, root: Element) -> None:
        for link, url in self._finder.hidden.items():
            link.set("href", re.sub(rf"{STX}(\d+){ETX}", lambda escape: chr(int(escape[1])), url))


class _Generated(Postprocessor):
    """Puts in what `generate` left for the page. Only Zensical tells its extensions which page that is."""

    def __init__(self, finder: _Finder) -> None:
        super().__init__(finder.md)
        self._finder = finder

    def run(self, text: str) -> str:
        """A page's HTML with the embeds and previews that `generate` stored for it, if there are any."""
        # The table of contents passes each heading through here, before the finder has run.
        is_whole_page, self._finder.has_run = self._finder.has_run, False
        if not (is_whole_page and "rendering_context" in self.md.preprocessors):
            return text
        context = vars(self.md.preprocessors["rendering_context"])
        config, source = context["config"], Path(context["page"].path).as_posix()
        path = Path(config["root_dir"], config["docs_dir"], BOOK, additions_file(source))
        return with_additions(text, Additions(**json.loads(path.read_bytes()))) if path.is_file() else text
