"""Who declares, uses or imports what, and where each name in an excerpt leads."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.annotate.names import is_compound
from seedbook.core.project import Project
from seedbook.core.tokens import NAME, STRING
from seedbook.core.urls import ENTRIES_PER_PAGE, Urls, index_folder
from seedbook.golang.outline import Declaration
from seedbook.golang.packages import documentation_url


class Link(NamedTuple):
    """Whole tokens of a line that lead somewhere."""

    line: int
    start: int
    end: int
    to: str
    """A URL, or an address relative to the book."""


class Names:
    """The names of a book."""

    def __init__(self, excerpts: Iterable[AnnotatedExcerpt], project: Project) -> None:
        self.declared: dict[str, list[tuple[AnnotatedExcerpt, Declaration]]] = defaultdict(list)
        self.used: dict[str, list[AnnotatedExcerpt]] = defaultdict(list)
        self.packages: dict[str, list[tuple[AnnotatedExcerpt, int]]] = defaultdict(list)
        """By import path, the excerpts that import or use it, each with its first such line."""
        for each in excerpts:
            for declaration in each.outline.declarations:
                self.declared[declaration.name].append((each, declaration))
            for name in each.names:
                self.used[name].append(each)
            lines = {name.package: name.line for name in reversed(each.qualified)}
            for path, line in (lines | {spec.path: spec.line for spec in each.outline.imports}).items():
                self.packages[path].append((each, line))
        self.symbols = sorted(self.declared, key=lambda name: (name.lower(), name))

        urls = Urls(project.directory_urls, book="")
        shared = {name for name, users in self.used.items() if len(users) > 1}
        self.addresses = {name: urls.search(name) for name in shared - self.declared.keys() if is_compound(name)}
        """Where each name that excerpts share leads: to its symbol if the book declares it, else to a search."""
        for place, name in enumerate(self.symbols):
            is_exported = name[0].isupper() and any(found.keyword != "field" for _, found in self.declared[name])
            if name in shared and (is_compound(name) or is_exported):
                self.addresses[name] = f"{urls.page(index_folder('symbols', place // ENTRIES_PER_PAGE + 1))}#s-{name}"

    def links(self, annotated: AnnotatedExcerpt) -> list[Link]:
        """The links in an excerpt's code, in order."""
        imports = {spec.line: documentation_url(spec.path) for spec in annotated.outline.imports}
        qualified = {(name.line, name.place): name for name in annotated.qualified}
        links = []
        for number, line in enumerate(annotated.tokens if annotated.excerpt.language == "go" else (), 1):
            start = linked = 0
            for place, (kind, text) in enumerate(line):
                end = start + len(text)
                if kind == NAME and start >= linked:
                    if (name := qualified.get((number, place))) and (url := documentation_url(name.package)):
                        linked = end + 1 + len(name.name)
                        links.append(Link(number, start, linked, f"{url}#{name.name}"))
                    elif text in self.addresses:
                        links.append(Link(number, start, end, self.addresses[text]))
                elif kind == STRING and (url := imports.pop(number, None)):
                    links.append(Link(number, start, end, url))
                start = end
        return links
