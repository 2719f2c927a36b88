"""Notes as HTML. Raw HTML stays text, and an image stays a link, so that a page asks nothing of another host."""

from collections.abc import Callable, Sequence

from markdown_it.token import Token
from markupsafe import Markup

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.urls import Urls
from seedbook.seeds.reading.markdown.syntax import prose_parser
from seedbook.site.book.book import Book
from seedbook.site.book.note_links import is_on_host
from seedbook.site.render.text import as_text, link, with_links

MARKDOWN = prose_parser().enable(["table", "strikethrough"])

_BOXES = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}


def note_html(markdown: str, book: Book, urls: Urls, about: Excerpt | Seed | None = None) -> Markup:
    """A note on an excerpt, a seed's introduction or else a glossary's text, for the page that `urls` start from."""
    if markdown in book.notes_html:
        return Markup(book.notes_html[markdown])
    seed, id_ = (about.seed, about.id) if isinstance(about, Excerpt) else (about.name if about else "", None)
    is_same_everywhere = True

    def url_of(address: str) -> str | None:
        nonlocal is_same_everywhere
        url = book.note_links.url(address, urls, seed, id_)
        is_same_everywhere &= url == address and not url.startswith(("../", "./"))
        # A Markdown seed was written for another host.
        return url or (address if is_on_host(address) and not _is_markdown_seed(book, seed) else None)

    html = _html(MARKDOWN.parse(markdown), url_of)
    if is_same_everywhere:
        book.notes_html[markdown] = html
    return Markup(html)


def note_text(markdown: str) -> str:
    """The first paragraph without its markup. Headings and lists of contents give way to a plain one further down."""
    blocks = MARKDOWN.parse(markdown)
    starts = [index for index, block in enumerate(blocks) if block.type == "inline"]
    plain = (index for index in starts if blocks[index - 1].type == "paragraph_open" and blocks[index].level == 1)
    start = next(plain, starts[0] if starts else 0)
    return str(Markup(_html(blocks[start : start + 1], lambda _: None).replace("<br>", " ")).striptags())


def _is_markdown_seed(book: Book, name: str) -> bool:
    return any(each.seed.name == name and each.seed.shape == "markdown" for each in book.seeds)


def _html(blocks: Sequence[Token], url_of: Callable[[str], str | None]) -> str:
    """A note's parsed Markdown as HTML. `url_of` gives a link's address, or None to leave it as text."""
    for index, block in enumerate(blocks):
        if block.type in ("heading_open", "heading_close"):
            # A note's headings are no part of the page's outline.
            block.tag, block.attrs = "p", {"class": "sb-note-heading"} if block.nesting > 0 else {}
        elif block.children:
            first = block.children[0]
            if index > 1 and blocks[index - 2].type == "list_item_open" and block.content[:4] in _BOXES:
                first.content = first.content.replace(block.content[:4], _BOXES[block.content[:4]], 1)
            _link_addresses(block.children, url_of)
    return str(MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})).strip()


def _link_addresses(inline: Sequence[Token], url_of: Callable[[str], str | None]) -> None:
    """Rewrites inline tokens in place: links get their addresses, and images and bare URLs become links."""
    in_link = False
    for token in inline:
        in_link = token.type == "link_open" or (in_link and token.type != "link_close")
        if token.type == "link_open":
            address = str(token.attrs["href"])
            token.attrs = {**token.attrs, "href": url} if (url := url_of(address)) else {"title": address}
        elif token.type == "image":
            source = str(token.attrs["src"])
            label = as_text(token.content or source)
            token.type = "html_inline"
            token.content = link(url, label) if not in_link and (url := url_of(source)) else label
        elif token.type == "text":
            # Only an entity, which stands for a document's `<br>`, leaves a line break inside a text.
            html = as_text(token.content) if in_link else with_links(token.content)
            token.type, token.content = "html_inline", html.replace("\n", "<br>")
