"""What the index holds for an excerpt or a page. assets/js/search/entries.js reads it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple, NotRequired, TypedDict

from markdown.extensions.toc import slugify, unique

from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.core.front_matter import front_matter
from seedbook.core.model import Note, Origin
from seedbook.core.project import DocPage
from seedbook.core.tokens import COLOURED, TokenLine
from seedbook.core.urls import line_fragment
from seedbook.render.search.prose import PAGES, prose_lines

_HEADING_ID = re.compile(r" +\{:? *#([^\s}]+)[^}]*\}$")


class Occurrence(NamedTuple):
    seed_title: str
    annotated: AnnotatedExcerpt


class Entry(TypedDict):
    """An excerpt has an `id` and a page a `url`. Where a string holds several values, each is a line."""

    titles: str
    prose: str
    anchors: list[str]
    """Where each line of the prose leads."""
    url: NotRequired[str]
    id: NotRequired[str]
    code: NotRequired[str]
    respaced: NotRequired[str]
    """The lines that a later occurrence has with other white space around them."""
    colours: NotRequired[str]
    origins: NotRequired[str]
    seedTitle: NotRequired[str]
    seed: NotRequired[str]
    path: NotRequired[str]
    kind: NotRequired[str]
    lang: NotRequired[str]
    symbols: NotRequired[list[tuple[str, int, bool]]]
    """Full name, line, and whether it is only a field."""


def excerpt_entry(occurrences: Sequence[Occurrence]) -> Entry:
    """The first occurrence's code, which is what its page shows, with what is known about them all."""
    seed_title, first = occurrences[0]
    everywhere = [occurrence.annotated for occurrence in occurrences]
    excerpts = [annotated.excerpt for annotated in everywhere]
    origins = [excerpt.origin for excerpt in excerpts if excerpt.origin]
    shown = set(first.excerpt.lines)
    notes = dict.fromkeys(note for excerpt in excerpts for note in excerpt.notes)
    prose = [(line.text, _anchor(note)) for note in notes for line in prose_lines(note.markdown)]
    return {
        "id": first.excerpt.id,
        "titles": _distinct(annotated.title for annotated in everywhere),
        "code": _nfc(first.excerpt.text),
        "respaced": _distinct(line for excerpt in excerpts[1:] for line in excerpt.lines if line not in shown),
        "colours": "\n".join(map(_colours, first.tokens)),
        "prose": _nfc("\n".join(text for text, _ in prose)),
        "anchors": [anchor for _, anchor in prose],
        "origins": _distinct(fact for origin in origins for fact in _facts(origin)),
        "seedTitle": seed_title,
        "seed": _distinct(excerpt.seed for excerpt in excerpts),
        "path": _distinct(origin.path for origin in origins),
        "kind": _distinct(annotated.kind for annotated in everywhere),
        "lang": _distinct(excerpt.language for excerpt in excerpts),
        "symbols": [(_nfc(each.full_name), each.line, each.keyword == "field") for each in first.outline.declarations],
    }


def seed_entry(seed: AnnotatedSeed, url: str) -> Entry | None:
    """What a person wrote about a whole seed, if anything."""
    if not (seed.seed.title or seed.seed.introduction):
        return None
    prose = "\n".join(line.text for line in prose_lines(seed.seed.introduction))
    return {"url": url, "titles": _nfc(seed.title), "prose": _nfc(prose), "anchors": []}


def page_entry(page: DocPage) -> Entry | None:
    """None for a page that asks not to be found."""
    source = page.path.read_text("utf-8-sig", "replace").split("\n")
    front = front_matter(source)
    meta, markdown = front.values(), "\n".join(source[front.length :])
    if isinstance(search := meta.get("search"), dict) and search.get("exclude"):
        return None
    titles = [str(meta["title"])] if meta.get("title") else []
    lines, anchors, anchor = [], [], ""
    taken: set[str] = set()
    for text, is_heading in prose_lines(markdown, PAGES):
        if is_heading:
            given = _HEADING_ID.search(text)
            text = _HEADING_ID.sub("", text)
            anchor = given[1] if given else unique(slugify(text, "-"), taken)
            if not titles:
                titles.append(text)
                continue
        lines.append(text)
        anchors.append(anchor)
    return {
        "url": page.url,
        "titles": _distinct(titles or [page.path.stem]),
        "prose": _nfc("\n".join(lines)),
        "anchors": anchors,
    }


def searched_text(entry: Entry) -> str:
    """Everything that a term or a filter can match."""
    texts = (entry.get(key, "") for key in ("code", "respaced", "prose", "titles", "origins", "seed", "kind", "lang"))
    return "\n".join([*map(str, texts), *(name for name, _, _ in entry.get("symbols", ()))])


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
    return len(text) if text.isascii() else len(_nfc(text).encode("utf-16-le", "replace")) // 2


def _facts(origin: Origin) -> Iterable[str]:
    """The repository has no scheme, or a search for `http` would find every excerpt."""
    return filter(None, (origin.path, (origin.repo or "").split("://")[-1], origin.commit))


def _anchor(note: Note) -> str:
    return line_fragment(note.lines).removeprefix("#") if note.lines else ""


def _distinct(values: Iterable[str]) -> str:
    return _nfc("\n".join(dict.fromkeys(values)))


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
