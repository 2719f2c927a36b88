"""Picks the lines that a site's pages link to, and its book lacks."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import DocPage, Project
from seedbook.base.git.checkout import Checkout
from seedbook.history.citations.reader import Link, Renderer
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.seeds.store.located import ResolvedLink
from seedbook.site.book.citations import Citations, context_digest, link_name, read_page
from seedbook.site.book.collected import seed_name_for
from seedbook.site.publish.drafts import is_draft
from seedbook.site.publish.folders import text_of
from seedbook.tasks.collect.requests import Pick, Picker
from seedbook.tasks.collect.seed_file import refuse_misread
from seedbook.tasks.locate.revisions import PublicHistory


class CitingLink(NamedTuple):
    """A link to lines of a file, on one page. It stays equal to itself while the text around it is edited."""

    page: DocPage
    address: str
    file: FileLink


class LeftOut(NamedTuple):
    """Why there are no lines for a link."""

    reason: str
    is_foreign: bool = False
    """Whether the link leads into none of the repositories."""
    is_in_shallow_clone: bool = False
    """Whether a shallow clone has failed to resolve it, where a full one might not."""


class PageLinks:
    """Reads pages for their links to lines. A page is rendered again only after its text has changed."""

    def __init__(self, render: Renderer) -> None:
        self._render = render
        self._known: dict[DocPage, tuple[str, list[tuple[CitingLink, Link]]]] = {}

    def of(self, pages: Iterable[DocPage], problems: Problems) -> list[tuple[CitingLink, Link]]:
        """Each link with its place in its page's source. A page that cannot be read gets a warning."""
        found, unreadable = [], Problems()
        for page in pages:
            with unreadable.collecting(page.path):
                found += self._links_in(page)
        problems.warnings += unreadable.errors
        return found

    def _links_in(self, page: DocPage) -> list[tuple[CitingLink, Link]]:
        """A page's links to files of repositories. The page is read again only if its text has changed."""
        text = text_of(page.path)
        if page not in self._known or self._known[page][0] != text:
            _, links = read_page(page, self._render)
            files = ((link, parse_file_link(link.address)) for link in links if not link.is_to_the_book)
            self._known[page] = text, [(CitingLink(page, link.address, file), link) for link, file in files if file]
        return self._known[page][1]


def published_pages(project: Project) -> list[DocPage]:
    """The site's pages less its drafts. Outside reviews, as in a blog, another plugin keeps a draft from the site."""
    pages = (page for page in project.pages if not page.is_draft)
    return [page for page in pages if page.is_review or not is_draft(text_of(page.path))]


def uncollected(links: Iterable[CitingLink], citations: Citations) -> list[CitingLink]:
    """The links whose lines the book does not have from their own file."""
    lacking = []
    for link in links:
        citation = citations.of(link.address, link.page.source)
        has_lines = citation and citation.excerpt and not citation.excerpt.is_diff
        # What was stored for a link to `master` also serves one to `main`, but those may be two branches.
        stored = citations.resolution_of(link.file, link.page.source)
        is_another_links = stored and stored.link != link_name(link.file, link.page.source)
        if not has_lines or is_another_links:
            lacking.append(link)
    return lacking


class CitedPicker:
    """Picks from some repositories the lines that links cite, and remembers its answers."""

    def __init__(self, checkouts: Sequence[Checkout], project: Project, *, with_unpushed: bool = False) -> None:
        """`with_unpushed` is for a preview, which publishes nothing."""
        self._checkouts = checkouts
        self._resolver = Resolver(checkouts)
        self._pickers = {each.repository: Picker(each, project.forges) for each in checkouts}
        self._public = {each.repository: PublicHistory(each.repository, project.forges) for each in checkouts}
        self._with_unpushed = with_unpushed
        self._answers: dict[tuple[CitingLink, ResolvedLink | None], Pick | LeftOut] = {}

    def picks(self, links: Iterable[CitingLink], citations: Citations) -> Iterator[tuple[CitingLink, Pick | LeftOut]]:
        """Each link with its lines, or with the reason why there are none."""
        for link in with_progress(list(links), "Reading cited lines"):
            stored = citations.resolution_of(link.file, link.page.source)
            if (link, stored) not in self._answers:
                try:
                    self._answers[link, stored] = self._pick(link, stored)
                except SeedbookError as error:
                    self._answers[link, stored] = LeftOut(str(error))
            yield link, self._answers[link, stored]

    def _pick(self, link: CitingLink, stored: ResolvedLink | None) -> Pick | LeftOut:
        """The code to collect for one link, or the reason why it is left out."""
        meant = self._stored_target(link, stored) or self._resolver.resolve(link.file, link.page.path)
        if not isinstance(meant, Target):
            return LeftOut(meant.reason, meant.is_foreign, self._leads_into_shallow_clone(link))
        target = self._as_pushed(meant)
        if target is None and not self._with_unpushed:
            return LeftOut(f"it means lines of {meant.commit[:12]}, which is not pushed yet")
        target = target or meant
        pick = self._pickers[target.checkout.repository].for_link(target, link.file)
        refuse_misread(pick)
        return pick._replace(resolved=_resolution(link, target, pick), seed=seed_name_for(link.page))

    def _leads_into_shallow_clone(self, link: CitingLink) -> bool:
        """Whether a link's repository is one of the checkouts that are shallow."""
        shallow = [each for each in self._checkouts if each.repository.is_shallow]
        if not shallow:
            return False
        answer = Resolver(shallow).resolve(link.file, link.page.path)
        return isinstance(answer, Target) or not answer.is_foreign

    def _stored_target(self, link: CitingLink, stored: ResolvedLink | None) -> Target | None:
        """What was worked out for a link before. That stays, even if its excerpt has left the book."""
        if not stored or stored.link != link_name(link.file, link.page.source):
            return None
        permalink = FileLink(link.file.repo or "-", f"{stored.commit}/{stored.path}", stored.lines, "commit")
        target = self._resolver.resolve(permalink)
        if not isinstance(target, Target):
            return None
        return self._as_pushed(target._replace(by="date" if stored.inferred else "branch"))

    def _as_pushed(self, target: Target) -> Target | None:
        """The target at a commit that may be published. None if its lines were not pushed.

        An author who names a commit or a tag has chosen to publish it.
        """
        if target.by in ("commit", "tag"):
            return target
        pushed = self._public[target.checkout.repository].last_pushed(target.commit)
        if pushed and (pushed == target.commit or _has_same_lines(pushed, target)):
            return target._replace(commit=pushed)
        return None


def _has_same_lines(commit: str, target: Target) -> bool:
    """Whether a commit has the target's file unchanged, from its top to the end of the cited declaration."""
    meant = target.checkout.at(target.commit).file(target.path)
    other = target.checkout.at(commit).file(target.path)
    if not (meant and other and target.lines):
        return False
    _, end = meant.go.extent_at(target.lines[1]) or target.lines
    return meant.lines[:end] == other.lines[:end]


def _resolution(link: CitingLink, target: Target, pick: Pick) -> ResolvedLink | None:
    """What a build needs in order to find a link's lines in the book. None if the link itself tells."""
    if target.by == "commit" and pick.wanted == link.file.lines and link.file.tail.partition("/")[2] == target.path:
        return None
    return ResolvedLink(
        link=link_name(link.file, link.page.source),
        page=link.page.source,
        context=context_digest(link.file, link.page),
        commit=target.commit,
        path=target.path,
        lines=pick.wanted,
        inferred=target.by == "date",
    )
