"""Where each name in an excerpt leads, and who declares, uses or imports what.

In a synced excerpt, Go's type checker has resolved the names. In any other, a name is a link only where the text
leaves no doubt.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import Origin
from seedbook.base.core.tokens import STRING
from seedbook.base.core.upstream import Name
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.packages import documentation_url
from seedbook.base.golang.scope import Reference
from seedbook.seeds.annotate.model import AnnotatedExcerpt
from seedbook.site.book.packages import PackageUses

_MOST_DECLARERS = 50
"""A name that more excerpts declare than this gets no link: it is ambiguous, and comparing them takes too long."""
_BY_SPELLING = 1
_SHORTEST_COMPOUND = 7


class ExcerptLine(NamedTuple):
    """A line of an excerpt."""

    id: str
    line: int
    copy: int = 1
    """Which occurrence, where that is known."""


class NameLink(NamedTuple):
    """Whole tokens of a line, what they name, and where that is: in the book, upstream, or at a URL."""

    line: int
    start: int
    end: int
    to: ExcerptLine | Origin | str | None
    declared: str | None = None
    """`PATH:LINE` in the origin's repository."""
    signature: str = ""
    doc: str = ""


class NameUse(NamedTuple):
    """A line of an excerpt, for a list that names it."""

    annotated: AnnotatedExcerpt
    line: int


class Names:
    """The names of a book's excerpts."""

    def __init__(self, occurrences: Sequence[tuple[AnnotatedExcerpt, int]]) -> None:
        """Takes every occurrence, in the book's order, with the number of its page."""
        excerpts = [each for each, _ in occurrences]
        self._declarers: dict[str, list[tuple[AnnotatedExcerpt, Declaration]]] = defaultdict(list)
        self._in_file: dict[tuple[str | None, str], list[Excerpt]] = defaultdict(list)
        self._copies = {id(each.excerpt): copy for each, copy in occurrences}
        """Which occurrence each excerpt is, by its identity."""
        for each in excerpts:
            for declaration in each.outline.declarations:
                if declaration.owner or not declaration.is_member:
                    self._declarers[declaration.full_name].append((each, declaration))
            if (origin := each.excerpt.origin) and each.excerpt.numbers():
                self._in_file[origin.commit, origin.path].append(each.excerpt)

        first = list({each.excerpt.id: each for each in reversed(excerpts)}.values())[::-1]
        self.declared = _declared(first)
        """By name, each excerpt that declares it."""
        uses = PackageUses(excerpts)
        self.packages = _packages(first, uses)
        """By import path, the excerpts that import or use it, each at its first such line."""
        self.with_unknown_imports = sum(map(uses.may_use_others, first))
        """The number of excerpts that may use more packages than `packages` has them under."""
        self._users: dict[str, dict[tuple[int, str, str | None], NameUse]] = defaultdict(dict)
        for each in excerpts:
            for line, used, path in sorted(self._used_by(each)):
                if used.id != each.excerpt.id:
                    self._users[used.id].setdefault((used.line, each.excerpt.id, path), NameUse(each, line))

    def links(self, annotated: AnnotatedExcerpt) -> list[NameLink]:
        """The links in an excerpt's code: on its import paths and its names."""
        return [*_imports_in(annotated), *self._names_in(annotated)]

    def users(self, id_: str, line: int | None = None, origin: Origin | None = None) -> list[NameUse]:
        """The other excerpts that use what this one declares, on that line or on any. Each is at its first use.

        An `origin` leaves out those that use the same text in another file.
        """
        found: dict[str, NameUse] = {}
        for (declared_at, user, path), place in self._users.get(id_, {}).items():
            if line in (None, declared_at) and (not origin or path in (None, origin.path)):
                found.setdefault(user, place)
        return list(found.values())

    def _used_by(self, annotated: AnnotatedExcerpt) -> Iterator[tuple[int, ExcerptLine, str | None]]:
        """Lines of an excerpt, each with a declaration in the book that it uses from outside, and its file if known."""
        excerpt, synced = annotated.excerpt, annotated.excerpt.synced
        if not (synced and synced.names is not None and synced.origin.lines):
            links = self._names_in(annotated)
            yield from ((link.line, link.to, None) for link in links if isinstance(link.to, ExcerptLine))
            return
        first, last = synced.origin.lines
        # What the excerpt's own declaration declares further up, such as a parameter, is not used from outside.
        inside = range((synced.context.top or (first,))[0], last + 1)
        for name in synced.names:
            if name.place and name.uses and not (name.place[0] == synced.origin.path and name.place[1] in inside):
                line = synced.side[min(name.uses)[0] - first][0]
                yield from (
                    (line, each, name.place[0]) for each in self._excerpts_holding(name.place, excerpt, synced.origin)
                )

    def _names_in(self, annotated: AnnotatedExcerpt) -> Iterator[NameLink]:
        """The links on an excerpt's names: as a sync resolved them, or else where the text settles them."""
        excerpt = annotated.excerpt
        if excerpt.synced and excerpt.synced.names is not None:
            yield from sorted(link for name in excerpt.synced.names for link in self._uses_of(name, excerpt))
            return
        for each in annotated.references:
            if each.package:
                url = documentation_url(each.package)
                to: ExcerptLine | str | None = url and f"{url}#{each.name}"
            else:
                to = self._only_declaration(annotated, each)
            if to:
                yield NameLink(each.line, each.start, each.start + len(each.name), to)

    def _uses_of(self, name: Name, excerpt: Excerpt) -> Iterator[NameLink]:
        """A link for each use of a synced name in an excerpt, with its signature and its declaration's place."""
        synced = excerpt.synced
        assert synced and synced.origin.lines
        to = self._declaration(name.place, excerpt, synced.origin) if name.place else name.url
        declared = name.place and "{}:{}".format(*name.place)
        for number, column in name.uses:
            line, text = synced.side[number - synced.origin.lines[0]]
            start = len(excerpt.lines[line - 1]) - len(text.lstrip()) + column
            if excerpt.lines[line - 1].startswith(name.name, start):  # the seed may have cut this line short
                yield NameLink(line, start, start + len(name.name), to, declared, name.signature, name.doc)

    def _declaration(self, place: tuple[str, int], user: Excerpt, origin: Origin) -> ExcerptLine | Origin:
        """Where a name's link leads: the line of an excerpt that holds its declaration, or else its origin."""
        path, line = place
        return next(
            iter(self._excerpts_holding(place, user, origin)), Origin(path, (line, line), origin.commit, origin.repo)
        )

    def _excerpts_holding(self, place: tuple[str, int], user: Excerpt, origin: Origin) -> list[ExcerptLine]:
        """Where the book has a line of upstream: in the user first, in diffs last, else with most lines after it."""
        path, line = place
        found = [
            (
                (other is not user, bool(other.hunk), lines[0] - len(other.lines)),
                ExcerptLine(other.id, lines[0], self._copies[id(other)]),
            )
            for other in self._in_file.get((origin.commit, path), ())
            if other.origin and other.origin.lines and other.origin.lines[0] <= line <= other.origin.lines[1]
            if (lines := other.lines_at((line, line)))
        ]
        return [held for _, held in sorted(found, key=lambda each: each[0])]

    def _only_declaration(self, user: AnnotatedExcerpt, reference: Reference) -> ExcerptLine | None:
        """The one declaration of that name which is in the user's package, taking the closest evidence first."""
        name = f"{reference.owner}.{reference.name}" if reference.owner else reference.name
        candidates = self._declarers.get(name, ()) if reference.certain else ()
        if not candidates or len(candidates) > _MOST_DECLARERS:
            return None
        ranked = [
            (_same_package_rank(user, each, name), ExcerptLine(each.excerpt.id, found.line))
            for each, found in candidates
        ]
        best = max(rank for rank, _ in ranked)
        places = {place for rank, place in ranked if rank == best or best == _BY_SPELLING}
        return places.pop() if best and len(places) == 1 else None


def _same_package_rank(user: AnnotatedExcerpt, declarer: AnnotatedExcerpt, name: str) -> int:
    """How sure it is that two excerpts are of one package. 0 if nothing says so."""
    ours, theirs = user.excerpt.origin, declarer.excerpt.origin
    same_seed = user.excerpt.seed == declarer.excerpt.seed
    if user is declarer:
        return 5
    if len({user.outline.package, declarer.outline.package} - {None}) > 1:
        return 0
    if not (ours and theirs):
        # With no path to go by, only a long name that one search found twice is unlikely to be a namesake.
        return _BY_SPELLING if same_seed and _is_compound(name.replace(".", "")) else 0
    folder = posixpath.dirname(ours.path)
    # Files that were saved side by side among the seeds may come from anywhere.
    is_placed = same_seed or (ours.repo, ours.commit) != (None, None) or (ours.path != user.excerpt.seed and folder)
    if not is_placed or folder != posixpath.dirname(theirs.path) or ours.repo != theirs.repo:
        return 0
    if theirs.path.endswith("_test.go") and not ours.path.endswith("_test.go"):
        return 0
    return 2 + (ours.commit == theirs.commit) + (ours.commit == theirs.commit and ours.path == theirs.path)


def _is_compound(name: str) -> bool:
    """Whether a name is long and made of several words, as `podLister` is."""
    return len(name) >= _SHORTEST_COMPOUND and re.search(r"[a-z0-9][A-Z_]", name) is not None


def _imports_in(annotated: AnnotatedExcerpt) -> Iterator[NameLink]:
    """A link to the package's documentation for each import path in an excerpt."""
    for spec in annotated.outline.imports:
        tokens = annotated.tokens[spec.line - 1]
        place = next(place for place, token in enumerate(tokens) if token.kind == STRING)
        start = sum(len(token.text) for token in tokens[:place])
        if url := documentation_url(spec.path):
            yield NameLink(spec.line, start, start + len(tokens[place].text), url)


def _declared(excerpts: Sequence[AnnotatedExcerpt]) -> Mapping[str, Sequence[tuple[AnnotatedExcerpt, Declaration]]]:
    """By name, each declaration in these excerpts, with its excerpt."""
    declared = defaultdict(list)
    for each in excerpts:
        for declaration in each.outline.declarations:
            declared[declaration.name].append((each, declaration))
    return dict(declared)


def _packages(excerpts: Sequence[AnnotatedExcerpt], uses: PackageUses) -> Mapping[str, Sequence[NameUse]]:
    """By import path, the first use of that package in each excerpt."""
    packages = defaultdict(list)
    for each in excerpts:
        for path, line in uses.first_lines(each).items():
            packages[path].append(NameUse(each, line))
    return dict(packages)
