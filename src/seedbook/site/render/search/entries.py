"""What the index holds for an excerpt, an explanation or a page. assets/js/search/entries.js reads it."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NotRequired, TypedDict

from seedbook.base.core.model import Excerpt, Note
from seedbook.base.core.origin import Origin
from seedbook.base.core.project import BOOK
from seedbook.base.core.tokens import COLOURED, TokenLine
from seedbook.base.core.urls import Urls, excerpt_folder, line_fragment
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.site.book.book import Book, Occurrence
from seedbook.site.book.pages import RenderedPage
from seedbook.site.render.markdown import MARKDOWN
from seedbook.site.render.search.text import text_lines

_GLOSSARY = "Explained beside"

Texts = dict[str, str]
"""All that a term or a filter can match, by field. A field with several values has one a line, and none is empty."""


class Copy(TypedDict):
    """One occurrence of an excerpt, without its code."""

    texts: Texts
    mark: str
    """What follows `?at=` in a link to it. The first needs none."""
    page: NotRequired[str]
    """The folder of its page under book/, where a mark would lead to another occurrence."""
    seedTitle: str
    numbers: list[int]


class Entry(TypedDict):
    """One search result."""

    key: str
    """An excerpt's ID, or else a URL from the site's root."""
    texts: Texts
    anchors: list[str]
    """Where each line of the prose leads."""
    caption: NotRequired[str]
    colours: NotRequired[str]
    numbers: NotRequired[list[int]]
    seedTitle: NotRequired[str]
    symbols: NotRequired[list[tuple[str, int]]]
    """Each declaration's full name and line."""
    copies: NotRequired[list[Copy]]
    """Only for a text that stands in several places."""


def excerpt_entries(book: Book) -> Iterator[Entry]:
    """An entry for each ID, in the book's order."""
    imports = defaultdict(list)
    for path, places in sorted(book.names.packages.items()):
        for place in places:
            imports[place.annotated.excerpt.id].append(path)
    return (_excerpt_entry(occurrences, imports[id_]) for id_, occurrences in book.occurrences.items())


def explanation_entries(book: Book) -> Iterator[Entry]:
    """The texts that seedbook prints beside many excerpts. Each has one entry, which leads to the first of them."""
    shown_by: dict[tuple[str, str, str], dict[str, tuple[Occurrence, int]]] = defaultdict(dict)
    for id_, occurrences in book.occurrences.items():
        for here in occurrences:
            for explanation, line in _explanations(here.annotated):
                shown_by[explanation].setdefault(id_, (here, line))
    urls = Urls(book.project.directory_urls, f"{BOOK}/")
    for (label, title, text), places in shown_by.items():
        here, line = next(iter(places.values()))
        prose = [each.text for each in text_lines(MARKDOWN.render(text))] if label == _GLOSSARY else text.splitlines()
        others = f" and {len(places) - 1:,} more" if len(places) > 1 else ""
        yield {
            "key": urls.excerpt(here.excerpt.id) + (here.mark and f"?at={here.mark}") + line_fragment((line, line)),
            "texts": _texts(titles=[title], prose=prose),
            "anchors": [],
            "caption": f"{label} “{here.annotated.title}”{others}",
        }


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


def _excerpt_entry(occurrences: Sequence[Occurrence], imports: Iterable[str]) -> Entry:
    """The first occurrence's code, which is what its page shows, with what is known about them all."""
    first = occurrences[0].annotated
    excerpts = [here.excerpt for here in occurrences]
    prose, declarations = _prose(excerpts), first.outline.declarations
    shown = set(first.excerpt.lines)
    texts = _occurrence_texts(occurrences) | _texts(
        respaced=(line for excerpt in excerpts[1:] for line in excerpt.lines if line not in shown),
        declared=(each.name for each in declarations if not each.is_member),
        fields=(each.name for each in declarations if each.is_member),
        qualified=(each.full_name for each in declarations if "." in each.full_name),
        imports=map(_whole, imports),
    )
    texts["code"] = normal(first.excerpt.text)
    if prose:
        texts["prose"] = normal("\n".join(text for text, _ in prose))
    entry: Entry = {
        "key": first.excerpt.id,
        "texts": texts,
        "anchors": [anchor for _, anchor in prose],
        "colours": "\n".join(map(_colours, first.tokens)),
        "numbers": _numbers(first.excerpt),
        "seedTitle": occurrences[0].seed.title,
        "symbols": [(normal(each.full_name), each.line) for each in declarations],
    }
    if len(occurrences) > 1:
        entry["copies"] = list(_copies(occurrences))
    return entry


def _copies(occurrences: Sequence[Occurrence]) -> Iterator[Copy]:
    """What tells each occurrence of one text from the others, and how to link to it."""
    keys: set[str] = set()
    for here in occurrences:
        texts = _occurrence_texts([here]) | _texts(prose=(text for text, _ in _prose([here.excerpt])))
        copy = Copy(texts=texts, mark=here.mark, seedTitle=here.seed.title, numbers=_numbers(here.excerpt))
        if here.key in keys:
            copy["page"] = excerpt_folder(here.excerpt.id, here.copy)
        keys.add(here.key)
        yield copy


def _occurrence_texts(occurrences: Sequence[Occurrence]) -> Texts:
    """The fields, other than notes, in which occurrences of one text may differ."""
    excerpts = [here.excerpt for here in occurrences]
    origins = [excerpt.origin for excerpt in excerpts if excerpt.origin]
    own = _texts(
        titles=(here.annotated.title for here in occurrences),
        origins=chain.from_iterable(map(_origin_facts, origins)),
        seed=(excerpt.seed for excerpt in excerpts),
        path=(origin.path for origin in origins),
        kind=(here.annotated.kind for here in occurrences),
        lang=(_whole(excerpt.language) for excerpt in excerpts),
    )
    return own | _synced_texts(excerpts)


def _synced_texts(excerpts: Sequence[Excerpt]) -> Texts:
    """The fields that a sync gives to the occurrences of one text: their code now, context, commits and status."""
    verdicts = list(filter(None, map(Excerpt.verdict, excerpts)))
    contexts = [excerpt.synced.context for excerpt in excerpts if excerpt.synced]
    edits = list(chain.from_iterable(each.edits + each.nearby for each in verdicts))
    patches = chain.from_iterable(edit.patches for edit in edits)
    seen = {"", *map(str.strip, excerpts[0].lines)}

    def unseen(texts: Iterable[Iterable[str]]) -> list[str]:
        """The lines of these texts that neither the excerpt nor an earlier field has."""
        new = [line for line in map(str.strip, chain.from_iterable(texts)) if line not in seen]
        seen.update(new)
        return new

    return _texts(
        now=unseen(each.text for each in verdicts),
        context=unseen(each.above + each.below for each in contexts),
        patches=unseen((line[1:] for line in patch.lines) for patch in patches),
        history=chain.from_iterable((edit.commit.subject, edit.commit.hash[:10]) for edit in edits),
        upstream=(_whole(each.status or "unknown") for each in verdicts),
    )


def _prose(excerpts: Iterable[Excerpt]) -> list[tuple[str, str]]:
    """Each line of the excerpts' notes, with its anchor."""
    notes = dict.fromkeys(note for excerpt in excerpts for note in excerpt.notes)
    return [(line.text, _anchor(note)) for note in notes for line in text_lines(MARKDOWN.render(note.markdown))]


def _explanations(annotated: AnnotatedExcerpt) -> Iterator[tuple[tuple[str, str, str], int]]:
    """The label, title and text of each that an excerpt shows, and the line that it is about."""
    for idiom in annotated.idioms:
        yield (_GLOSSARY, idiom.name, idiom.markdown), idiom.lines[0]
    for words in (annotated.kind, *annotated.cut_offs):
        yield ("Label above", words, ""), 1
    if (synced := annotated.excerpt.synced) and synced.names and synced.origin.lines:
        for name in (name for name in synced.names if name.signature and name.uses):
            line, _ = synced.side[min(name.uses)[0] - synced.origin.lines[0]]
            yield ("Tip on a name in", name.signature, name.doc), line


def _numbers(excerpt: Excerpt) -> list[int]:
    """The line numbers that its page shows: only the first, if they run on from it."""
    if excerpt.language == "diff" and (sides := excerpt.old_and_new()):
        return [new or old or 0 for old, new in sides]
    numbers = None if excerpt.language == "diff" else excerpt.numbers()
    return [(numbers and numbers[0]) or 1]


def _page_entry(url: str, titles: Sequence[str], html: str) -> Entry:
    """The entry of a page of prose. Its first line is left out if that repeats the title."""
    lines = text_lines(html)
    if lines and lines[0].text == titles[0]:
        del lines[0]
    prose = {"prose": normal("\n".join(line.text for line in lines))} if lines else {}
    return {"key": url, "texts": _texts(titles=titles) | prose, "anchors": [line.anchor for line in lines]}


def _settings(page: RenderedPage) -> Mapping[str, object]:
    """What Material reads under `search:` in front matter."""
    search = page.meta.get("search")
    return search if isinstance(search, dict) else {}


def _boost(page: RenderedPage) -> float:
    """How much a page's front matter raises it among the results. It is 1 by default."""
    boost = _settings(page).get("boost")
    return boost if isinstance(boost, int | float) else 1


def _colours(line: TokenLine) -> str:
    """A line's colours as runs: `1x4k` leaves one UTF-16 unit plain and makes the next four a keyword."""
    runs = plain = ""
    for kind, text in line:
        if kind in COLOURED:
            runs += f"{_width(plain)}x{_width(text)}{kind}" if plain else f"{_width(text)}{kind}"
            plain = ""
        else:
            plain += text
    return runs


def _width(text: str) -> int:
    """A text's length as JavaScript counts it, in UTF-16 units."""
    return len(text) if text.isascii() else len(normal(text).encode("utf-16-le", "replace")) // 2


def _origin_facts(origin: Origin) -> Iterable[str]:
    """Its path, repository and commit. The repository has no scheme, or `http` would find every excerpt."""
    return filter(None, (origin.path, (origin.repo or "").split("://")[-1], origin.commit))


def _anchor(note: Note) -> str:
    """The anchor of the lines that a note is about. It is empty for a note on all of them."""
    return line_fragment(note.lines).removeprefix("#") if note.lines else ""


def _texts(**fields: Iterable[str]) -> Texts:
    """Each field that has any values, with its distinct ones."""
    return {field: normal(text) for field, values in fields.items() if (text := "\n".join(dict.fromkeys(values)))}


def _whole(value: str) -> str:
    """The value in `<>`, so that a filter matches only all of it."""
    return f"<{value}>"


def normal(text: str) -> str:
    """The text with composed accents and plain spaces, as assets/js/search/text.js makes a query."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")
