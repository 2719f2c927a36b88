"""Finds the links that may cite the book, and says which lines each one cites today."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from seedbook.citations.documents import read_document, without_code
from seedbook.core.forges import parse_permalink, same_address
from seedbook.core.model import Excerpt
from seedbook.core.origin import LineRange, Origin
from seedbook.core.project import Project
from seedbook.core.upstream import STALE, Standing
from seedbook.core.urls import BookLink, book_links, place_mark
from seedbook.forward.fates import Fate, Status, judge, survivors

_IN_URL = r"""[^\s<>"'`()\[\]{}|\udc80-\udcff“”‘’«»]"""
_PINNED_URL = re.compile(
    rf"""
    https?:// (?: (?!://) {_IN_URL} ){{1,500}}? / [0-9a-f]{{7,64}} /
    (?: (?: (?!\#) {_IN_URL} )++ \# (?:L|lines-) [0-9]+ (?:C[0-9]+)? (?: [-:] L? [0-9]+ (?:C[0-9]+)? )?
      | {_IN_URL}* (?<![.,;:!?*_]) )
    """,
    re.VERBOSE,
)


class Mention(NamedTuple):
    """A link in a file."""

    path: Path
    line: int
    url: str


@dataclass(frozen=True)
class Citation:
    """What a link cites, as the book stands today."""

    status: Status
    link: BookLink | None
    """None for a forge's permalink."""
    excerpt: Excerpt | None = None
    """Where the cited lines stand, or the most of those that survive. None if they are gone or unknown."""
    numbers: tuple[int, ...] = ()
    """Those lines of it, in order."""

    @property
    def lines(self) -> LineRange | None:
        """From the first of `numbers` to the last."""
        return (self.numbers[0], self.numbers[-1]) if self.numbers else None

    @property
    def shown_lines(self) -> LineRange | None:
        """The same, by the numbers that a page shows: upstream's, where they are known."""
        origin = self.excerpt and self.lines and self.excerpt.origin_of(self.lines)
        return (origin and origin.lines) or self.lines

    @cached_property
    def standing(self) -> Standing | None:
        """What upstream has done with the cited lines. None unless all of them are in the book, and synced."""
        return self.excerpt.standing(self.lines) if self.excerpt and self.lines and self.status != "changed" else None

    @property
    def is_stale(self) -> bool:
        """Whether the book no longer holds all that was cited."""
        return self.status not in ("ok", "moved")

    @property
    def has_changed_upstream(self) -> bool:
        """Whether the last sync found the cited lines edited or removed."""
        return self.standing is not None and self.standing.status in STALE


def links_in(text: str) -> list[tuple[int, str]]:
    """The offset and URL of each link to an excerpt, and of each that looks like a permalink, in order."""
    found = {match.start(): match[0] for match in _PINNED_URL.finditer(text)}
    return sorted((found | {start: link.url for start, link in book_links(text)}).items())


def page_links(project: Project) -> Iterator[Mention]:
    """Those links in the site's own pages, outside their code and comments."""
    for page in project.pages:
        document = read_document(page.path)
        for start, url in links_in(without_code(document.text)):
            yield Mention(page.path, document.line_at(start), url)


class Citations:
    """Looks links up in a book."""

    def __init__(self, excerpts: Iterable[Excerpt], fates: Mapping[str, Fate], forges: Mapping[str, str]) -> None:
        self._fates, self._forges = fates, forges
        self._by_id: dict[str, list[Excerpt]] = defaultdict(list)
        self._by_path: dict[str, list[Excerpt]] = defaultdict(list)
        # Of several that hold the lines, the one that can say the most about them is cited.
        for excerpt in sorted(excerpts, key=lambda each: (each.synced is None, each.language == "diff")):
            self._by_id[excerpt.id].append(excerpt)
            if excerpt.origin:
                self._by_path[excerpt.origin.path].append(excerpt)

    def of(self, url: str) -> Citation | None:
        """What a URL cites. None unless it is an excerpt's address, or a permalink within an excerpt's origin."""
        if (origin := parse_permalink(url, self._forges)) and (citation := self._within_an_origin(origin)):
            return citation
        return next((self._followed(link) for _, link in book_links(url)), None)

    def _followed(self, link: BookLink) -> Citation:
        fate = self._fates.get(link.id)
        verdict = judge(fate, link.lines)
        if fate is None or verdict.status in ("gone", "unknown"):
            return Citation(verdict.status, link)
        id_, lines = verdict.moved_to or (link.id, link.lines or (1, len(fate.entry.hashes)))
        numbers = tuple(range(lines[0], lines[1] + 1))
        if verdict.status == "changed":
            id_, numbers = survivors(fate, lines)
        meant = (each for each in self._by_id[id_] if link.place and link.place == place_mark(each.origin))
        return Citation(verdict.status, link, next(meant, self._by_id[id_][0]), numbers)

    def _within_an_origin(self, cited: Origin) -> Citation | None:
        for excerpt in self._by_path.get(cited.path, ()):
            lines = cited.lines and _same_version(excerpt.origin, cited) and excerpt.lines_at(cited.lines)
            if lines and (upstream := excerpt.numbers()):
                # In a diff, the other side's lines stand between those of the file.
                return Citation("ok", None, excerpt, tuple(n for n in range(lines[0], lines[1] + 1) if upstream[n - 1]))
        return None


def _same_version(one: Origin | None, other: Origin) -> bool:
    """Whether both are pinned to one commit of one repository. Either hash may be abbreviated."""
    if not (one and one.repo and one.commit and other.repo and other.commit):
        return False
    is_commit = one.commit.startswith(other.commit) or other.commit.startswith(one.commit)
    return is_commit and same_address(one.repo, other.repo)
