"""The pages that list things: seeds, symbols and packages."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from typing import TypeVar

from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.annotate.names import is_compound
from seedbook.book.crossref import CrossReference
from seedbook.core.project import Project
from seedbook.core.urls import Urls
from seedbook.golang.outline import Declaration
from seedbook.golang.packages import documentation_url
from seedbook.render.markdown import note_text
from seedbook.render.page import Page, PlannedPage, template
from seedbook.render.text import link

Item = TypeVar("Item")
Entry = Callable[[str, CrossReference, Urls], str]

_SEEDS_PER_PAGE = 60
_ENTRIES_PER_PAGE = 400
_MOST_LINKS = 8
_SEEDS_AT_HOME = 12
_DESCRIPTIONS = {
    "seeds": "Each seed reads like a chapter.",
    "symbols": "What the excerpts declare. Uses are matched by name, not by type.",
    "packages": "What the excerpts import.",
}


def _parts(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)] or [()]


def _folder(index: str, part: int) -> str:
    if part > 1:
        return f"{index}/{part}/"
    return "" if index == "seeds" else f"{index}/"


def _symbol_parts(book: CrossReference) -> list[Sequence[str]]:
    return _parts(sorted(book.declared, key=lambda name: (name.lower(), name)), _ENTRIES_PER_PAGE)


def name_urls(book: CrossReference, urls: Urls) -> dict[str, str]:
    """Where each name that excerpts share leads: to its symbol if the book declares it, else to a search."""
    shared = {name for name, users in book.used.items() if len(users) > 1}
    links = {name: urls.search(name) for name in shared if name not in book.declared and is_compound(name)}
    for part, names in enumerate(_symbol_parts(book), 1):
        page = urls.page(_folder("symbols", part))
        for name in shared.intersection(names):
            if is_compound(name) or (name[0].isupper() and any(d.keyword != "field" for _, d in book.declared[name])):
                links[name] = f"{page}#s-{name}"
    return links


def shelf(seeds: Sequence[AnnotatedSeed], project: Project, book_url: str) -> str:
    """The first seeds, for a page of the user's own."""
    urls = Urls(project.directory_urls, book_url)
    return _cards(seeds[:_SEEDS_AT_HOME], project, urls, total=len(seeds))


def _cards(seeds: Sequence[AnnotatedSeed], project: Project, urls: Urls, total: int = 0) -> str:
    folder = os.path.relpath(project.seeds_dir, project.root)
    return template("shelf.html").render(seeds=seeds, total=total, folder=folder, urls=urls, note_text=note_text)


def plan_indexes(seeds: Sequence[AnnotatedSeed], book: CrossReference, project: Project) -> Iterator[PlannedPage]:
    def plan(index: str, labels: Sequence[str], listing: Callable[[int, Urls], str]) -> Iterator[PlannedPage]:
        for part in range(1, len(labels) + 1):
            yield _folder(index, part), partial(_index_page, index, part, labels, listing, project)

    shelves = _parts(seeds, _SEEDS_PER_PAGE)
    numbers = [str(number) for number in range(1, len(shelves) + 1)]
    yield from plan("seeds", numbers, lambda part, urls: _cards(shelves[part - 1], project, urls))
    for index, parts, entry in (
        ("symbols", _symbol_parts(book), _symbol),
        ("packages", _parts(sorted(book.packages), _ENTRIES_PER_PAGE), _package),
    ):
        labels = [f"{names[0][:24]}…" if names else "" for names in parts]
        yield from plan(index, labels, partial(_entries, parts, entry, book))


def _index_page(
    index: str, part: int, labels: Sequence[str], listing: Callable[[int, Urls], str], project: Project
) -> Page:
    folder, title, description = _folder(index, part), index.capitalize(), _DESCRIPTIONS[index]
    urls = Urls(project.directory_urls, "../" * folder.count("/") or "./")
    links = [(label, urls.page(_folder(index, number))) for number, label in enumerate(labels, 1)]
    head = template("index.html").render(title=title, description=description, links=links, part=part)
    return Page(folder, title, description, head + listing(part, urls))


def _entries(parts: Sequence[Sequence[str]], entry: Entry, book: CrossReference, part: int, urls: Urls) -> str:
    entries = "".join(entry(name, book, urls) for name in parts[part - 1])
    return f'<dl class="sb-index">{entries}</dl>' if entries else "<p>There are none so far.</p>"


def _symbol(name: str, book: CrossReference, urls: Urls) -> str:
    declarations = book.declared[name]
    declaring = {each.excerpt.id for each, _ in declarations}
    uses = [(each, each.names[name]) for each in book.used.get(name, ()) if each.excerpt.id not in declaring]
    sorts = sorted({_sort_of(found) for _, found in declarations[:_MOST_LINKS]})
    declared = _links([(each, found.line) for each, found in declarations], urls, f"sym:{name} case:yes")
    return (
        f'<div id="s-{escape(name)}"><dt><code>{escape(name)}</code> <small>{escape(", ".join(sorts))}</small></dt>'
        f"<dd><b>Declared in</b> {declared}</dd>"
        + (f"<dd><b>Used in</b> {_links(uses, urls, f'{name} case:yes in:code')}</dd>" if uses else "")
        + "</div>"
    )


def _sort_of(declaration: Declaration) -> str:
    if declaration.keyword == "method":
        return f"method of {declaration.owner}"
    return "const or var" if declaration.keyword == "value" else declaration.keyword


def _package(path: str, book: CrossReference, urls: Urls) -> str:
    url, code = documentation_url(path), f"<code>{escape(path)}</code>"
    name = link(url, code) if url else code
    return f"<div><dt>{name}</dt><dd>{_links(book.packages[path], urls, f'{path} in:code')}</dd></div>"


def _links(places: Sequence[tuple[AnnotatedExcerpt, int]], urls: Urls, query: str) -> str:
    links = [
        link(urls.excerpt(each.excerpt.id, (line, line)), escape(each.title)) for each, line in places[:_MOST_LINKS]
    ]
    if len(places) > _MOST_LINKS:
        links.append(link(urls.search(query), f"and {len(places) - _MOST_LINKS:,} more"))
    return " · ".join(links)
