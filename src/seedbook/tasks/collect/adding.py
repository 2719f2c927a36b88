"""`add`: appends code to a site's seeds, stores its origins, and syncs it."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.forges import permalink
from seedbook.base.core.model import Seed
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import BOOK, Project
from seedbook.base.core.upstream import Stamp
from seedbook.base.core.urls import Urls, line_fragment
from seedbook.base.git.checkout import Checkout, SourceFile, as_text, note_unpushed
from seedbook.base.git.repository import Repository
from seedbook.history.citations.reader import Renderer
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.forward.occurrences import OccurrenceKeys, mark_of
from seedbook.seeds.reading.stored import SeedLoader
from seedbook.site.book.citations import Citations
from seedbook.site.build.seeds import seed_files
from seedbook.tasks.collect.additions import Addition, PickLocation, plan_additions, plan_diff_addition
from seedbook.tasks.collect.cited import CitedPicker, LeftOut, PageLinks, published_pages, uncollected
from seedbook.tasks.collect.diffs import as_diff
from seedbook.tasks.collect.requests import Pick, Picker
from seedbook.tasks.collect.seed_file import seed_file_for
from seedbook.tasks.collect.whole_files import note_whole_files
from seedbook.tasks.locate.clones import checkout_for, name_of
from seedbook.tasks.locate.revisions import NothingPushed, PublicHistory, before_own_commits
from seedbook.tasks.sync.context import LINES_AROUND_A_CITATION
from seedbook.tasks.sync.session import SyncSession


class AddRequest(NamedTuple):
    """What `add` was asked for."""

    asked: Sequence[str]
    """Declarations, paths and links; or, with `revisions`, the paths whose hunks are wanted."""
    texts: Sequence[str]
    """To search for."""
    cited: bool
    revisions: str | None
    """The commit or range whose diff is wanted."""
    revision: str
    seed: str | None


class Added(NamedTuple):
    """One piece that was asked for, as the book now has it."""

    label: str
    id: str
    url: str
    permalink: str | None
    seed: Path | None
    """The file that it was appended to, unless the book had it already."""


def add_to_site(
    project: Project, folder: Path, request: AddRequest, render: Renderer, problems: Problems
) -> list[Added]:
    """Collects what the book lacks of a request. If anything fails, the seeds are left as they were."""
    checkout = checkout_for(project, Repository(folder), request.revision)
    with sole_writer_of(project.lock_path), ExitStack() as undo:
        session = SyncSession.of_stored(project, problems)
        resolved_before = session.lock.resolved
        seeds = _cut_seeds(project, session, known={})
        book = session.completed(seeds.values())
        session.lock = updated_lock(session.lock, book)

        if request.revisions is not None:
            additions = [_diff_addition(request.revisions, request, project, checkout, book)]
        else:
            picks = _asked_picks(request, project, checkout)
            if request.cited:
                picks += _cited_picks(project, checkout, Citations(book, session.lock, project), render, problems)
            additions = plan_additions(picks, book, project, given_seed=request.seed)

        answers = [answer for addition in additions for answer in addition.answers]
        session.locate([each.excerpt for each in answers], checkout)
        session.keep_resolved((each.excerpt.id, each.resolved) for each in answers if each.resolved)
        margin = LINES_AROUND_A_CITATION if request.cited else 0
        has_synced = _sync_new_excerpts(session, answers, checkout, project, margin)

        appended = [each for each in additions if each.data]
        for addition in appended:
            undo.enter_context(addition.seed.written(addition.data))
            seeds.pop(addition.seed.name, None)
        if appended or has_synced or session.lock.resolved != resolved_before:
            session.save(session.completed(_cut_seeds(project, session, known=seeds).values()))
    if request.revisions is None:
        _warn_of_local_changes(answers, checkout, problems)
    return list(_added(answers, session, project))


def _cut_seeds(project: Project, session: SyncSession, known: Mapping[str, Seed]) -> dict[str, Seed]:
    """The project's seeds by name. Those that are `known` are not cut again."""
    problems, loader = Problems(), SeedLoader(session.lock, project.forges)
    sources = seed_files(project, session.lock, problems) if project.seeds_dir.exists() else []
    seeds = {each.name: known.get(each.name) or loader.cut(each, problems) for each in sources}
    problems.stop_on_errors()
    return seeds


def _diff_addition(
    revisions: str, request: AddRequest, project: Project, checkout: Checkout, book: Sequence[Seed]
) -> Addition:
    """What a seed gains by the hunks of a commit or a range. By default that seed is named after the last commit."""
    picker = Picker(checkout, project.forges)
    paths = [picker.path_in_repository(path) or path for path in request.asked]
    header, diff = as_diff(revisions, checkout.repository, paths)
    seed = seed_file_for(request.seed, f"{header.split()[1][:10]}.diff", "diff", project)
    return plan_diff_addition(header, diff, seed, book)


def _asked_picks(request: AddRequest, project: Project, checkout: Checkout) -> list[Pick]:
    """The lines that a request names or searches for, each meant for the seed that is named after the repository."""
    picker = Picker(checkout, project.forges)
    picks = picker.picks(request.asked)
    for text in request.texts:
        picks += picker.by_grep(text)
    seed = f"{name_of(checkout.repository, project.forges) or 'code'}.txt"
    return [pick._replace(seed=seed) for pick in picks]


def _cited_picks(
    project: Project, checkout: Checkout, citations: Citations, render: Renderer, problems: Problems
) -> list[Pick]:
    """The lines that the published pages cite. Each link that is left out gets a warning, and stops nothing."""
    pages = published_pages(project)
    links = PageLinks(render).of(pages, problems)
    lacking = uncollected(dict(links), citations)
    answers = dict(CitedPicker([checkout], project).picks(lacking, citations))
    picks = []
    for link, in_source in links:
        answer = answers.get(link)
        if isinstance(answer, LeftOut):
            cause = f"left out {in_source.written}: {answer.reason}"
            problems.warn(os.path.relpath(link.page.path), cause, in_source.line)
        elif answer:
            picks.append(answer)
    drafts = [page for page in project.pages if page not in pages]
    for page in dict.fromkeys(link.page for link, _ in PageLinks(render).of(drafts, Problems())):
        problems.notice(os.path.relpath(page.path), "is a draft, so the code that it cites is not collected")
    note_whole_files(pages, checkout, problems)
    return picks


def _sync_new_excerpts(
    session: SyncSession, answers: Sequence[PickLocation], checkout: Checkout, project: Project, margin: int
) -> bool:
    """Judges what was never judged, by what was pushed of the default branch. Returns whether there was any."""
    [share] = session.shares([each.excerpt for each in answers], [checkout])
    unsynced = {key: excerpt for key, excerpt in share.items() if key not in session.upstream}
    if not unsynced:
        return False
    repository = checkout.repository
    public = PublicHistory(repository, project.forges)
    head = checkout.at(repository.commit_at("HEAD") or checkout.commit)
    try:
        upstream = before_own_commits(public.pushed_part(public.default_part(head), Problems()))
    except NothingPushed:
        return False
    session.update(unsynced, upstream, Stamp(repository.commit(upstream.commit), "add"), margin=margin)
    return True


def _added(answers: Sequence[PickLocation], session: SyncSession, project: Project) -> Iterator[Added]:
    """Each answer with its links: into the book, and to the forge."""
    urls = Urls(project.directory_urls, f"{(project.site_url or '..').rstrip('/')}/{BOOK}/")
    loader, keys = SeedLoader(session.lock, project.forges), OccurrenceKeys(session.lock.entries)
    for answer in answers:
        excerpt = loader.completed_excerpt(answer.excerpt)
        url, origin = urls.excerpt(excerpt.id), excerpt.origin
        if len(set(keys.marks_of(excerpt.id).values())) > 1:
            url += f"?at={mark_of(excerpt)}"
        if answer.lines:
            url += line_fragment(answer.lines)
            origin = excerpt.origin_of(answer.lines)
        on_forge = permalink(replace(origin, url=None), project.forges) if origin else None
        seed = project.seeds_dir / excerpt.seed if answer.added else None
        yield Added(answer.label, excerpt.id, url, on_forge, seed)


def _warn_of_local_changes(answers: Sequence[PickLocation], checkout: Checkout, problems: Problems) -> None:
    """Says which commits were not pushed yet, and which files have been edited since they were committed."""
    repository = checkout.repository
    origins = [each.excerpt.origin for each in answers if each.excerpt.origin]
    note_unpushed((origin.commit for origin in origins if origin.commit), repository, problems)
    top, head = repository.work_tree, repository.commit_at("HEAD")
    if not (top and head):
        return
    for path in dict.fromkeys(origin.path for origin in origins if origin.commit == head):
        committed = checkout.at(head).file(path)
        on_disk = SourceFile(path, as_text((top / path).read_bytes()) if (top / path).is_file() else "")
        if committed and committed.lines != on_disk.lines:
            problems.warn(repository.folder, f"{path} differs in the work tree; it was taken as committed")
