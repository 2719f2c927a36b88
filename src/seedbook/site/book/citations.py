"""Says which lines of the book a link cites today."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.forges import address_key
from seedbook.base.core.identity import digest
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import LineRange
from seedbook.base.core.project import DocPage, Project
from seedbook.base.core.urls import BookLink, book_links
from seedbook.base.core.verdicts import Verdict
from seedbook.history.citations.documents import Document, read_document
from seedbook.history.citations.gfm import gfm_html
from seedbook.history.citations.reader import Link, Renderer, addresses_in, read_links
from seedbook.seeds.forward.fates import Fate, LinkStatus, fates_of, forwarded
from seedbook.seeds.forward.occurrences import OccurrenceKeys
from seedbook.seeds.reading.stored import is_removal
from seedbook.seeds.store.located import ResolvedLink
from seedbook.seeds.store.lock import Lock


@dataclass(frozen=True)
class Citation:
    """What a link cites, as the book stands today."""

    status: LinkStatus
    link: BookLink | None
    """None for a link to a forge, or to a file."""
    fate: Fate | None = None
    """What became of the occurrence that a link to the book was made for."""
    key: str | None = None
    excerpt: Excerpt | None = None
    """The occurrence that has the cited lines, or most of those that survive. None if they are gone or unknown."""
    numbers: tuple[int, ...] = ()
    """The numbers of the cited lines in that excerpt, in order."""
    corrected: "Citation | None" = None
    """For a link that was typed from upstream's line numbers, what it was meant to cite."""
    is_inferred: bool = False
    """Whether the commit was inferred from the date of a link to a branch."""

    @property
    def lines(self) -> LineRange | None:
        """From the first of `numbers` to the last."""
        return (self.numbers[0], self.numbers[-1]) if self.numbers else None

    @property
    def shown_lines(self) -> LineRange | None:
        """The cited lines by the numbers that a page shows: upstream's, where they are known."""
        origin = self.excerpt.origin_of(self.lines) if self.excerpt and self.lines else None
        return origin.lines if origin and origin.lines else self.lines

    @cached_property
    def verdict(self) -> Verdict:
        """What upstream has done with the cited lines, or why that is not known."""
        if self.is_broken or not self.excerpt:
            return Verdict(None, "the book no longer holds the cited lines")
        if verdict := self.excerpt.verdict(self.lines):
            return verdict
        first, last = self.lines or (1, len(self.excerpt.lines))
        if is_removal(self.excerpt) or not any(first <= line <= last for line, _ in self.excerpt.in_file()):
            return Verdict(None, "the cited lines are those that a diff removes")
        return Verdict(None, "not yet synced with upstream")

    @property
    def is_broken(self) -> bool:
        """Whether the book does not hold all that was cited."""
        return self.status not in ("ok", "moved")

    @property
    def better_url(self) -> str | None:
        """The link as it should be written, if its lines have moved or it took upstream's numbers for the excerpt's."""
        if not self.link or not (self.corrected or self.status == "moved"):
            return None
        meant = self.corrected or self
        if meant.is_broken or not (meant.key and meant.lines):
            return None
        return self.link.leading_to(meant.key, meant.lines)


class Citations:
    """Looks links up in a book."""

    def __init__(self, seeds: Iterable[Seed], lock: Lock, project: Project) -> None:
        """The lock must be up to date with the seeds."""
        self._pages = {page.source: page for page in project.pages}
        self.keys = OccurrenceKeys(lock.entries)
        self.fates = fates_of(lock)
        """By its key, what became of each occurrence that was ever published."""
        self._by_key: dict[str, Excerpt] = {}
        self._by_path: dict[str, list[Excerpt]] = defaultdict(list)
        # Of several that hold the lines, the one that can say the most about them is cited.
        excerpts = (excerpt for seed in seeds for excerpt in seed.excerpts)
        for excerpt in sorted(excerpts, key=lambda each: (each.is_diff, each.synced is None)):
            self._by_key.setdefault(self.keys.of_excerpt(excerpt), excerpt)
            if excerpt.origin and excerpt.origin.commit:
                self._by_path[excerpt.origin.path].append(excerpt)
        self._resolved: dict[str, list[ResolvedLink]] = defaultdict(list)
        for each in (each for some in lock.resolved.values() for each in some):
            self._resolved[each.link].append(each)

    def of(self, url: str, page: str | None) -> Citation | None:
        """What a URL on the page with this source cites. None if it leads to no excerpt, nor to lines that one has."""
        if link := next((link for _, link in book_links(url)), None):
            return self._followed(link)
        if not ((file := parse_file_link(url)) and file.lines):
            return None
        resolved = self.resolution_of(file, page)
        if resolved:
            return self._within_an_origin(resolved.commit, resolved.path, resolved.lines, is_inferred=resolved.inferred)
        return self._within_an_origin(file.hash, file.tail.partition("/")[2], file.lines) if file.hash else None

    def resolution_of(self, link: FileLink, page: str | None) -> ResolvedLink | None:
        """What `add` worked out for a link on this page before. It outlasts a new name of the page or of `master`."""
        name = link_name(link, page)
        found = self._resolved.get(name, []) + self._resolved.get(_on_the_other_branch(name), [])
        if own := next((each for each in found if each.page == page or not page), None):
            return own
        if page is None or page not in self._pages:
            return None
        of_former_pages = (each for each in found if each.page not in self._pages)
        return next((each for each in of_former_pages if each.context == context_digest(link, self._pages[page])), None)

    def _followed(self, link: BookLink) -> Citation:
        """What a link into the book cites, and what it meant if it was typed from upstream's line numbers."""
        fate = self.fates.get(self.keys.of_link(link.id, link.mark) or "")
        citation = self._forwarded(link, fate, link.lines)
        if fate and link.lines and citation.status == "unknown":
            excerpt = self._by_key.get(fate.entry.key)
            meant = excerpt.lines_at(link.lines) if excerpt else fate.lines_at(link.lines)
            return Citation("unknown", link, fate, corrected=self._forwarded(link, fate, meant) if meant else None)
        return citation

    def _forwarded(self, link: BookLink, fate: Fate | None, lines: LineRange | None) -> Citation:
        """What a link to the book cites today, after its lines have followed their excerpt's fate."""
        status, key, numbers = forwarded(fate, lines)
        return Citation(status, link, fate, key, self._by_key[key] if key else None, numbers)

    def _within_an_origin(
        self, commit: str, path: str, cited: LineRange, *, is_inferred: bool = False
    ) -> Citation | None:
        """The citation of some lines of a file at a commit, if one excerpt holds them all."""
        for excerpt in self._by_path.get(path, ()):
            assert excerpt.origin and excerpt.origin.commit
            is_that_commit = excerpt.origin.commit.startswith(commit) or commit.startswith(excerpt.origin.commit)
            lines = excerpt.lines_at(cited) if is_that_commit else None
            # In a diff, lines that the file lacks may stand between them.
            if lines and lines[1] - lines[0] == cited[1] - cited[0]:
                numbers = tuple(range(lines[0], lines[1] + 1))
                return Citation(
                    "ok", None, None, self.keys.of_excerpt(excerpt), excerpt, numbers, is_inferred=is_inferred
                )
        return None


def _on_the_other_branch(name: str) -> str:
    """A link's name with `main` in place of `master`, or the other way round."""
    return re.sub(r"/(master|main)/", lambda branch: "/main/" if branch[1] == "master" else "/master/", name, count=1)


def read_page(page: DocPage, render: Renderer) -> tuple[Document, list[Link]]:
    """One of a site's pages, with its links that may be citations. `render` is the site's own Markdown."""
    document = read_document(page.path)
    return document, read_links(document, gfm_html if page.is_gfm else render)


def context_digest(link: FileLink, page: DocPage) -> str:
    """A digest of a page's first paragraph and of the one that holds a link, however they are wrapped."""
    paragraphs = re.split(r"\n\s*\n", read_document(page.path).text.removeprefix("\ufeff"))

    def has_link(text: str) -> bool:
        return any((each := parse_file_link(url)) and each.lines == link.lines for _, url in addresses_in(text))

    words = f"{paragraphs[0]} {next(filter(has_link, paragraphs), '')}".split()
    return digest(" ".join(word for word in words if not addresses_in(word)))


def link_name(link: FileLink, page: str | None) -> str:
    """What the lock files a link's resolution under."""
    lines = "#L{}-L{}".format(*link.lines or (0, 0))
    if not link.repo:
        return posixpath.normpath(posixpath.join(posixpath.dirname(page or ""), link.tail)) + lines
    return f"{address_key(link.repo)}/{link.tail}{lines}"
