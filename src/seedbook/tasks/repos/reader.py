"""Adds to what a site stores the code that its pages cite in the listed repositories, and the verdicts on all."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from seedbook.base.core.model import Seed
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.base.core.project import ListedRepository, Project
from seedbook.base.core.upstream import Name, OriginKey
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.history.citations.reader import Link, Renderer
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.seeds.store.lock import read_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.book.citations import Citations
from seedbook.site.build.seeds import Holdings, seed_files
from seedbook.tasks.collect.additions import Addition, plan_additions
from seedbook.tasks.collect.cited import CitedPicker, CitingLink, LeftOut, PageLinks, published_pages, uncollected
from seedbook.tasks.collect.requests import Pick
from seedbook.tasks.repos.listed import ListedCheckout
from seedbook.tasks.sync.session import SyncSession

_IN_CI = "in GitHub Actions, check out with `fetch-depth: 0`"


class _Question(NamedTuple):
    """All that a reading depends on."""

    stored: Holdings
    links: Sequence[CitingLink]
    checkouts: Sequence[ListedCheckout]


class _Reading(NamedTuple):
    """The answer to a question."""

    holdings: Holdings
    unanswered: Mapping[CitingLink, LeftOut]
    notices: Sequence[str]


class RepositoryReader:
    """Reads a site's listed repositories. It outlives a preview's builds, and works again only on what has changed."""

    def __init__(
        self, render: Renderer, *, is_preview: bool = False, announce: Callable[[str], None] = lambda _: None
    ) -> None:
        """A preview also gets what drafts cite, and what was not pushed. `announce` is told when slow work starts."""
        self._is_preview, self._announce = is_preview, announce
        self._page_links = PageLinks(render)
        self._opened: dict[object, ListedCheckout] = {}
        self._names: dict[OriginKey, tuple[Name, ...] | None] = {}
        self._picker: tuple[Sequence[Checkout], CitedPicker] | None = None
        self._last: tuple[_Question, _Reading] | None = None

    def read(self, project: Project, stored: Holdings, problems: Problems) -> Holdings:
        """What the site would hold after `add --cited` and `sync`. Raises SeedbookError for an unusable checkout."""
        checkouts = self._open(project, problems)
        links = self._page_links.of(project.pages if self._is_preview else published_pages(project), problems)
        question = _Question(stored, list(dict(links)), checkouts)
        if self._last is None or self._last[0] != question:
            try:
                self._last = question, self._answer(question, project)
            except SeedbookError:
                self._opened = {}  # so that a checkout which has been mended is read anew
                raise
        _, reading = self._last
        problems.notices += reading.notices
        _report(links, reading.unanswered, problems)
        return reading.holdings

    def _open(self, project: Project, problems: Problems) -> list[ListedCheckout]:
        """The listed repositories as they stand now. One that has not changed keeps its earlier answers."""
        opened: dict[object, ListedCheckout] = {}
        for listed in project.repos:
            settings = listed, tuple(project.forges.items()), project.seeds_dir, project.docs_dir
            checkout = self._opened.get(settings)
            if checkout is None or checkout.has_changed():
                checkout = self._open_anew(listed, project, problems)
            if checkout:
                opened[settings] = checkout
        self._opened = opened
        return list(opened.values())

    def _open_anew(self, listed: ListedRepository, project: Project, problems: Problems) -> ListedCheckout | None:
        """Opens a listed repository, and says so. None, with a notice, if it has no commit yet."""
        repository = Repository(listed.path)
        if listed.revision is None and not repository.has_head():
            problems.notice(listed.path, "has no commits yet, so no link into it is judged")
            return None
        self._announce(f"Reading the history of {os.path.abspath(listed.path)}")  # noqa: PTH100
        return ListedCheckout(listed, repository, project)

    def _picker_for(self, checkouts: Sequence[Checkout], project: Project) -> CitedPicker:
        """The last picker with its answers, if it was made for these very checkouts, or else a new one."""
        if self._picker is None or self._picker[0] != checkouts:
            self._picker = checkouts, CitedPicker(checkouts, project, with_unpushed=self._is_preview)
        return self._picker[1]

    def _answer(self, question: _Question, project: Project) -> _Reading:
        """Collects and judges, as `add --cited` and then `sync` do."""
        stored, links, checkouts = question
        problems = Problems()
        session = SyncSession(project, stored.lock, stored.upstream, problems)
        session.names = self._names

        book = session.completed(stored.seeds)
        opened = [each.checkout for each in checkouts]
        picker = self._picker_for(opened, project)
        picks, unanswered = _pick_lines(links, picker, Citations(book, stored.lock, project))
        additions = plan_additions(_in_order_of(opened, picks), book, project)
        answers = [answer for addition in additions for answer in addition.answers]
        session.keep_resolved((each.excerpt.id, each.resolved) for each in answers if each.resolved)
        seeds = _with_additions(stored.seeds, additions, SeedLoader(stored.lock, project.forges))

        # Only the excerpts of the picks know which address their links gave the repository, so they go first.
        picked = [each.excerpt for each in answers]
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        for some in (picked, excerpts):
            for checkout in opened:
                session.locate(some, checkout, with_search=False)
        cited = {key for share in session.shares(picked, opened) for key in share}
        for listed, share in zip(checkouts, session.shares(excerpts, opened), strict=True):
            listed.judge(share, session, cited)
            problems.extend(listed.problems)

        if damage := [each.repository.damage for each in checkouts if each.repository.damage]:
            raise SeedbookError(*damage)
        lock = updated_lock(session.lock, session.completed(seeds))
        return _Reading(Holdings(seeds, lock, session.upstream), unanswered, list(dict.fromkeys(problems.notices)))


def citations_with_repos(project: Project, render: Renderer, problems: Problems) -> Citations:
    """What the links of a site cite and how that stands upstream, as a build would find. Nothing is written."""
    lock, upstream = read_lock(project.lock_path), read_upstream(project.upstream_dir)
    unread = Problems()
    loader = SeedLoader(lock, project.forges)
    seeds = [loader.cut(each, unread) for each in seed_files(project, lock, unread)]
    unread.stop_on_errors()
    stored = Holdings(seeds, updated_lock(lock, list(map(loader.completed, seeds))), upstream)
    holdings = RepositoryReader(render).read(project, stored, problems)
    return Citations(holdings.completed(project), holdings.lock, project)


def _pick_lines(
    links: Sequence[CitingLink], picker: CitedPicker, citations: Citations
) -> tuple[list[Pick], dict[CitingLink, LeftOut]]:
    """The lines that the links cite and the book lacks, and the links into the repositories that nothing answers."""
    picks, unanswered = [], {}
    for link, answer in picker.picks(uncollected(links, citations), citations):
        if not isinstance(answer, LeftOut):
            picks.append(answer)
        # A hunk of a stored diff, or what was stored for another name of the branch, answers a link too.
        elif not answer.is_foreign and not citations.of(link.address, link.page.source):
            unanswered[link] = answer
    return picks, unanswered


def _in_order_of(checkouts: Sequence[Checkout], picks: Sequence[Pick]) -> list[Pick]:
    """The picks of one repository after another's, as an `add` for each would append them."""

    def position(pick: Pick) -> int:
        return next(at for at, each in enumerate(checkouts) if each.repository.commit_at(pick.place.commit or ""))

    return sorted(picks, key=position)


def _with_additions(seeds: Sequence[Seed], additions: Sequence[Addition], loader: SeedLoader) -> list[Seed]:
    """The seeds as they would be read once the additions were saved, in the order of their names."""
    by_name = {seed.name: seed for seed in seeds}
    for addition in additions:
        if addition.data:
            by_name[addition.seed.name] = loader.cut(addition.seed.source_with(addition.data), Problems())
    return [by_name[name] for name in sorted(by_name)]


def _report(
    links: Sequence[tuple[CitingLink, Link]], unanswered: Mapping[CitingLink, LeftOut], problems: Problems
) -> None:
    """Names each unanswered link, at the line where it stands now."""
    for link, in_source in links:
        if why := unanswered.get(link):
            file, cause = os.path.relpath(link.page.path), f"{in_source.written} is not judged: {why.reason}"
            if why.is_in_shallow_clone:
                problems.warn(file, f"{cause} ({_IN_CI})", in_source.line)
            else:
                problems.notice(file, cause, in_source.line)
