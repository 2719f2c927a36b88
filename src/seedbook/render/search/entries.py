"""What the index holds for an excerpt or a page. assets/js/search/entries.js reads it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NotRequired, TypedDict

from seedbook.book.book import Book, Occurrence
from seedbook.book.pages import RenderedPage
from seedbook.core.model import Excerpt, Note
from seedbook.core.origin import Origin
from seedbook.core.project import BOOK
from seedbook.core.tokens import COLOURED, TokenLine
from seedbook.core.urls import Urls, line_fragment
from seedbook.render.markdown import MARKDOWN
from seedbook.render.search.text import text_lines

_SEARCHED = ("code", "respaced", "prose", "titles", "origins", "seed", "path", "kind", "lang", "upstream", "import")


Entry = TypedDict(
    "Entry",
    {
        "key": str,  # an excerpt's ID, or a page's URL
        # Where a string holds several values, each is a line.
        "titles": str,
        "prose": str,
        "anchors": list[str],  # where each line of the prose leads
        "code": NotRequired[str],
        "respaced": NotRequired[str],  # the lines that a later occurrence has with other white space around them
        "colours": NotRequired[str],
        "origins": NotRequired[str],
        "numbers": NotRequired[list[int]],
        "seedTitle": NotRequired[str],
        "seed": NotRequired[str],
        "path": NotRequired[str],
        "kind": NotRequired[str],
        "lang": NotRequired[str],
        "upstream": NotRequired[str],
        "import": NotRequired[str],
        "symbols": NotRequired[list[tuple[str, int, bool]]],  # full name, line, and whether it is only a field
    },
)


def excerpt_entries(book: Book) -> Iterator[Entry]:
    """An entry for each ID, in the book's order."""
    imports = defaultdict(list)
    for path, places in sorted(book.names.packages.items()):
        for place in places:
            imports[place.annotated.excerpt.id].append(path)
    return (_excerpt_entry(occurrences, imports[id_]) for id_, occurrences in book.occurrences.items())


def page_entries(book: Book) -> Iterator[Entry]:
    """The site's own pages, the boosted ones first; then what people wrote about whole seeds."""
    pages = [review.page for review in book.reviews.pages]
    for page in sorted(pages, key=_boost, reverse=True):
        if not (page.is_draft or _settings(page).get("exclude")):
            tags = page.meta.get("tags")
            titles = [page.title, *map(str, tags if isinstance(tags, list) else ())]
            yield _page_entry(page.url.removeprefix("./"), titles, page.html)
    urls = Urls(book.project.directory_urls, f"{BOOK}/")
    for each in book.seeds:
        if each.seed.title or each.seed.introduction:
            yield _page_entry(urls.seed(each.seed.name), [each.title], MARKDOWN.render(each.seed.introduction))


def searched_texts(entry: Entry) -> dict[str, str]:
    """Everything that a term or a filter can match, by field, as `textsOf` in entries.js has it."""
    symbols = entry.get("symbols", ())
    texts = {field: str(entry.get(field, "")) for field in _SEARCHED} | {
        "declared": "\n".join(name.rpartition(".")[2] for name, _, is_field in symbols if not is_field),
        "fields": "\n".join(name.rpartition(".")[2] for name, _, is_field in symbols if is_field),
        "qualified": "\n".join(name for name, _, _ in symbols if "." in name),
    }
    return {field: text for field, text in texts.items() if text}


def _excerpt_entry(occurrences: Sequence[Occurrence], imports: Iterable[str]) -> Entry:
    """The first occurrence's code, which is what its page shows, with what is known about them all."""
    first = occurrences[0].annotated
    everywhere = [occurrence.annotated for occurrence in occurrences]
    excerpts = [annotated.excerpt for annotated in everywhere]
    origins = [excerpt.origin for excerpt in excerpts if excerpt.origin]
    shown = set(first.excerpt.lines)
    notes = dict.fromkeys(note for excerpt in excerpts for note in excerpt.notes)
    prose = [(line.text, _anchor(note)) for note in notes for line in text_lines(MARKDOWN.render(note.markdown))]
    declarations = first.outline.declarations
    return {
        "key": first.excerpt.id,
        "titles": _distinct(annotated.title for annotated in everywhere),
        "code": _normal(first.excerpt.text),
        "respaced": _distinct(line for excerpt in excerpts[1:] for line in excerpt.lines if line not in shown),
        "colours": "\n".join(map(_colours, first.tokens)),
        "prose": _normal("\n".join(text for text, _ in prose)),
        "anchors": [anchor for _, anchor in prose],
        "origins": _distinct(fact for origin in origins for fact in _facts(origin)),
        "numbers": _numbers(first.excerpt),
        "seedTitle": occurrences[0].seed.title,
        "seed": _distinct(excerpt.seed for excerpt in excerpts),
        "path": _distinct(origin.path for origin in origins),
        "kind": _distinct(annotated.kind for annotated in everywhere),
        "lang": _whole(excerpt.language for excerpt in excerpts),
        "upstream": _whole(standing.status for standing in filter(None, (each.standing() for each in excerpts))),
        "import": _whole(imports),
        "symbols": [(_normal(each.full_name), each.line, each.is_member) for each in declarations],
    }


def _numbers(excerpt: Excerpt) -> list[int]:
    """The numbers that its page shows: only the first, if they run on from it."""
    if excerpt.language == "diff" and (sides := excerpt.old_and_new()):
        return [new or old or 0 for old, new in sides]
    numbers = None if excerpt.language == "diff" else excerpt.numbers()
    return [(numbers and numbers[0]) or 1]


def _page_entry(url: str, titles: Sequence[str], html: str) -> Entry:
    lines = text_lines(html)
    if lines and lines[0].text == titles[0]:
        del lines[0]
    prose = _normal("\n".join(line.text for line in lines))
    return {"key": url, "titles": _distinct(titles), "prose": prose, "anchors": [line.anchor for line in lines]}


def _settings(page: RenderedPage) -> Mapping[str, object]:
    """What Material reads under `search:` in front matter."""
    search = page.meta.get("search")
    return search if isinstance(search, dict) else {}


def _boost(page: RenderedPage) -> float:
    boost = _settings(page).get("boost")
    return boost if isinstance(boost, int | float) else 1


def _colours(line: TokenLine) -> str:
    """`1x4k` leaves one UTF-16 unit plain and makes the next four a keyword."""
    runs = plain = ""
    for kind, text in line:
        if kind in COLOURED:
            runs += f"{_width(plain)}x{_width(text)}{kind}" if plain else f"{_width(text)}{kind}"
            plain = ""
        else:
            plain += text
    return runs


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(_normal(text).encode("utf-16-le", "replace")) // 2


def _facts(origin: Origin) -> Iterable[str]:
    """The repository has no scheme, or a search for `http` would find every excerpt."""
    return filter(None, (origin.path, (origin.repo or "").split("://")[-1], origin.commit))


def _anchor(note: Note) -> str:
    return line_fragment(note.lines).removeprefix("#") if note.lines else ""


def _distinct(values: Iterable[str]) -> str:
    return _normal("\n".join(dict.fromkeys(values)))


def _whole(values: Iterable[str]) -> str:
    """The values, each in `<>`, so that a filter matches only whole ones."""
    return _distinct(f"<{value}>" for value in values)


def _normal(text: str) -> str:
    """As `normal` in assets/js/search/text.js makes a query."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")
