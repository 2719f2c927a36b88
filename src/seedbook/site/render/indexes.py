"""The pages that list things: seeds, symbols and packages."""

import os
import posixpath
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from html import escape
from typing import TypeVar

from seedbook.base.core.urls import ENTRIES_PER_PAGE, Urls, index_folder
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.packages import documentation_url
from seedbook.seeds.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.site.book.book import Book
from seedbook.site.book.names import Names
from seedbook.site.render.page import Page, PlannedPage
from seedbook.site.render.templating import render_template
from seedbook.site.render.text import link

Item = TypeVar("Item")
Entry = Callable[[str, Names, Urls], str]

_SEEDS_PER_PAGE = 60
_MOST_LINKS = 8
_SEEDS_AT_HOME = 12
_DESCRIPTIONS = {
    "Code": "What each document cites.",
    "Seeds": "Each seed reads like a chapter.",
    "Symbols": "What the excerpts declare. A use is listed only where it is certain; search finds every mention.",
    "Packages": "What the excerpts import.",
}


def _parts(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """The items in parts of this size. There is always at least one part."""
    return [items[start : start + size] for start in range(0, len(items), size)] or [()]


def shelf(book: Book, urls: Urls) -> str:
    """The first seeds, for a page of the user's own. A document's code is left to the list of all."""
    return _cards(book.own_seeds[:_SEEDS_AT_HOME], book, urls, total=len(book.seeds))


def _cards(seeds: Sequence[AnnotatedSeed], book: Book, urls: Urls, total: int = 0) -> str:
    """The HTML of a card for each of these seeds."""
    folder = os.path.relpath(book.project.seeds_dir, book.project.root)
    return str(render_template("shelf.html", book=book, seeds=seeds, total=total, folder=folder, urls=urls))


def plan_indexes(book: Book) -> Iterator[PlannedPage]:
    """The pages that list the seeds, the symbols and the packages."""
    seeds, names = book.seeds, book.names

    def plan(index: str, labels: Sequence[str], listing: Callable[[int, Urls], str]) -> Iterator[PlannedPage]:
        for part in range(1, len(labels) + 1):
            yield index_folder(index, part), partial(_index_page, index, part, labels, listing, book)

    shelves = _parts(seeds, _SEEDS_PER_PAGE)
    numbers = [str(number) for number in range(1, len(shelves) + 1)]
    yield from plan("seeds", numbers, lambda part, urls: _cards(shelves[part - 1], book, urls))
    for index, parts, entry in (
        ("symbols", _parts(sorted(names.declared, key=lambda name: (name.lower(), name)), ENTRIES_PER_PAGE), _symbol),
        ("packages", _parts(sorted(names.packages), ENTRIES_PER_PAGE), _package),
    ):
        labels = [f"{part[0][:24]}…" if part else "" for part in parts]
        yield from plan(index, labels, partial(_entries, parts, entry, names))


def _index_page(index: str, part: int, labels: Sequence[str], listing: Callable[[int, Urls], str], book: Book) -> Page:
    """One part of the list of `seeds`, `symbols` or `packages`. `labels` names each of its parts."""
    folder = index_folder(index, part)
    title = book.seeds_heading if index == "seeds" else index.capitalize()
    description = _DESCRIPTIONS[title]
    urls = Urls.within(folder, book.project.directory_urls)
    links = [(label, urls.page(index_folder(index, number))) for number, label in enumerate(labels, 1)]
    head = render_template("index.html", title=title, description=description, links=links, part=part)
    return Page(folder, title, description, str(head) + listing(part, urls))


def _entries(parts: Sequence[Sequence[str]], entry: Entry, names: Names, part: int, urls: Urls) -> str:
    """One part of an index as HTML, where `entry` renders each name."""
    entries = "".join(entry(name, names, urls) for name in parts[part - 1])
    return f'<dl class="sb-index">{entries}</dl>' if entries else "<p>There are none so far.</p>"


def _symbol(name: str, names: Names, urls: Urls) -> str:
    """The HTML of one name in the index of symbols: where it is declared, and some of its uses."""
    declarations = names.declared[name]
    users = (use for each, found in declarations for use in names.users(each.excerpt.id, found.line))
    uses = list({use.annotated.excerpt.id: use for use in users}.values())
    sorts = sorted({_sort_of(found) for _, found in declarations[:_MOST_LINKS]})
    places = [(each, found.line) for each, found in declarations]
    declared = _links(places, urls, f"sym:{name} case:yes", with_packages=len(places) > 1)
    mentions = f"{name} case:yes in:code"
    used = f"<b>Some uses</b> {_links(uses[:_MOST_LINKS], urls, mentions)} · " if uses else ""
    return (
        f'<div id="s-{escape(name)}"><dt><code>{escape(name)}</code> <small>{escape(", ".join(sorts))}</small></dt>'
        f"<dd><b>Declared in</b> {declared}</dd><dd>{used}{link(urls.search(mentions), 'All mentions')}</dd></div>"
    )


def _sort_of(declaration: Declaration) -> str:
    """What sort of thing a declaration is, in words."""
    if declaration.keyword in ("method", "interface method") and declaration.owner:
        return f"method of {declaration.owner}"
    return "const or var" if declaration.keyword == "value" else declaration.keyword


def _package(path: str, names: Names, urls: Urls) -> str:
    """The HTML of one import path in the index of packages, with the excerpts that use it."""
    url, code = documentation_url(path), f"<code>{escape(path)}</code>"
    name = link(url, code) if url else code
    return f"<div><dt>{name}</dt><dd>{_links(names.packages[path], urls, f'import:{path}')}</dd></div>"


def _home_of(annotated: AnnotatedExcerpt) -> str:
    """What tells namesakes apart: the folder of an excerpt's package, else its name, else the excerpt's seed."""
    origin = annotated.excerpt.origin
    return (origin and posixpath.dirname(origin.path)) or annotated.package or annotated.excerpt.seed


def _links(
    places: Sequence[tuple[AnnotatedExcerpt, int]], urls: Urls, query: str, *, with_packages: bool = False
) -> str:
    """Links to the first few of these lines, then one to the search `query` for the rest."""
    links = [
        link(urls.excerpt(each.excerpt.id, (line, line)), escape(each.title))
        + (f" <small>{escape(_home_of(each))}</small>" if with_packages else "")
        for each, line in places[:_MOST_LINKS]
    ]
    if len(places) > _MOST_LINKS:
        links.append(link(urls.search(query), f"and {len(places) - _MOST_LINKS:,} more"))
    return " · ".join(links)
