"""Adds code to a site: appends it to seeds, stores its origins, and syncs it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.files import sole_writer_of
from seedbook.base.core.forges import permalink
from seedbook.base.core.model import Seed, Shape
from seedbook.base.core.problems import Problems, SeedbookError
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
from seedbook.tasks.collect.additions import Addition, HeldLines, PickLocation, plan_diff_addition
from seedbook.tasks.collect.cited import cited_picks
from seedbook.tasks.collect.diffs import as_diff
from seedbook.tasks.collect.requests import Picker
from seedbook.tasks.collect.seed_file import SeedFile
from seedbook.tasks.locate.clones import address_of, checkout_for
from seedbook.tasks.sync.revisions import before_own_commits, default_part, pushed_part
from seedbook.tasks.sync.session import SyncSession

_LINES_AROUND = 3
"""Of a link into a file that has no declarations, for its preview."""
_MOST_NAMESAKES = 20


class AddRequest(NamedTuple):
    """What `add` was asked for."""

    asked: Sequence[str]
    texts: Sequence[str]
    cited: bool
    revisions: str | None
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
        session = SyncSession(project, problems)
        before = session.lock
        seeds = _cut_seeds(project, session, {})
        book = list(map(SeedLoader(before, project.forges).completed, seeds.values()))
        session.lock = updated_lock(before, book)
        additions = _additions(
            project, checkout, request, Citations(book, session.lock, project), book, render, problems
        )
        answers = [answer for addition in additions for answer in addition.answers]
        session.locate([each.excerpt for each in answers], checkout)
        session.keep_resolved((each.excerpt.id, each.resolved) for each in answers if each.resolved)
        has_synced = _sync(session, answers, checkout, shows_more=request.cited)
        for addition in (each for each in additions if each.data):
            undo.enter_context(addition.seed.written(addition.data))
            seeds.pop(addition.seed.name, None)
        loader = SeedLoader(session.lock, project.forges)
        book = list(map(loader.completed, _cut_seeds(project, session, seeds).values()))
        if has_synced or session.lock.resolved != before.resolved or any(each.data for each in additions):
            session.save(book)
    _warn_of_local_changes(answers if request.revisions is None else (), checkout, problems)
    return list(_added(answers, loader, OccurrenceKeys(session.lock.entries), project))


def _cut_seeds(project: Project, session: SyncSession, known: Mapping[str, Seed]) -> dict[str, Seed]:
    """The seeds by name. Those that are `known` are not cut again."""
    problems, loader = Problems(), SeedLoader(session.lock, project.forges)
    sources = seed_files(project, session.lock, problems) if project.seeds_dir.exists() else []
    seeds = {each.name: known.get(each.name) or loader.cut(each, problems) for each in sources}
    problems.stop_on_errors()
    return seeds


def _additions(
    project: Project,
    checkout: Checkout,
    request: AddRequest,
    citations: Citations,
    book: Sequence[Seed],
    render: Renderer,
    problems: Problems,
) -> list[Addition]:
    picker, excerpts = Picker(checkout, project.forges), [excerpt for seed in book for excerpt in seed.excerpts]
    if request.revisions is not None:
        paths = [picker.path_in_repository(path) or path for path in request.asked]
        header, diff = as_diff(request.revisions, checkout.repository, paths)
        seed = _seed_file(request.seed, f"{header.split()[1][:10]}.diff", "diff", project)
        return [plan_diff_addition(header, diff, seed, excerpts)]
    picks = [*picker.picks(request.asked), *(pick for text in request.texts for pick in picker.by_grep(text))]
    picks += cited_picks(project, citations, picker, render, problems) if request.cited else ()
    top = checkout.repository.work_tree or checkout.repository.folder.absolute()
    address = address_of(checkout.repository, project.forges) or top.name
    usual = f"{address.rpartition('/')[2].removesuffix('.git').strip('.') or 'code'}.txt"
    names = {pick.seed for pick in picks}
    files = {name: _seed_file(request.seed, name or usual, "grep", project) for name in names}
    by_path = defaultdict(list)
    for pick in picks:
        by_path[files[pick.seed].path].append(pick)
    held = HeldLines(excerpts)
    return [held.plan_addition(some, files[some[0].seed]) for some in by_path.values()]


def _seed_file(given: str | None, usual: str, shape: Shape, project: Project) -> SeedFile:
    """The seed that was named or else the usual one, with a number if that holds something else."""
    if given is not None:
        return SeedFile(given, shape, project)
    stem, _, suffix = usual.rpartition(".")
    for number in range(1, _MOST_NAMESAKES):
        with suppress(SeedbookError):
            return SeedFile(f"{stem}-{number}.{suffix}" if number > 1 else usual, shape, project)
    return SeedFile(usual, shape, project)


def _sync(session: SyncSession, answers: Sequence[PickLocation], checkout: Checkout, *, shows_more: bool) -> bool:
    """Judges what was never judged, by what was pushed of the default branch. Says whether there was any."""
    [share] = session.shares([each.excerpt for each in answers], [checkout])
    if not (unsynced := {key: excerpt for key, excerpt in share.items() if key not in session.upstream}):
        return False
    head = checkout.at(checkout.repository.commit_at("HEAD") or checkout.commit)
    try:
        checkout = before_own_commits(pushed_part(default_part(head), Problems()))
    except SeedbookError:  # nothing was pushed
        return False
    stamp = Stamp(checkout.repository.commit(checkout.commit), "add")
    session.update(unsynced, checkout, stamp, margin=_LINES_AROUND if shows_more else 0)
    return True


def _added(
    answers: Sequence[PickLocation], loader: SeedLoader, keys: OccurrenceKeys, project: Project
) -> Iterator[Added]:
    urls = Urls(project.directory_urls, f"{(project.site_url or '..').rstrip('/')}/{BOOK}/")
    for answer in answers:
        excerpt = loader.completed_excerpt(answer.excerpt)
        at = f"?at={mark_of(excerpt)}" if len(set(keys.marks_of(excerpt.id).values())) > 1 else ""
        url = urls.excerpt(excerpt.id) + at + (line_fragment(answer.lines) if answer.lines else "")
        origin = excerpt.origin_of(answer.lines) if answer.lines else excerpt.origin
        link = permalink(replace(origin, url=None), project.forges) if origin else None
        yield Added(answer.label, excerpt.id, url, link, project.seeds_dir / excerpt.seed if answer.added else None)


def _warn_of_local_changes(answers: Sequence[PickLocation], checkout: Checkout, problems: Problems) -> None:
    """Says which commits were not pushed yet, and which files have been edited since they were committed."""
    repository = checkout.repository
    top, head = repository.work_tree, repository.commit_at("HEAD")
    origins = [each.excerpt.origin for each in answers if each.excerpt.origin]
    note_unpushed(filter(None, (origin.commit for origin in origins)), repository, problems)
    for path in dict.fromkeys(origin.path for origin in origins if origin.commit == head):
        if top and head and (committed := checkout.at(head).file(path)):
            on_disk = SourceFile(path, as_text((top / path).read_bytes()) if (top / path).is_file() else "")
            if committed.lines != on_disk.lines:
                problems.warn(repository.folder, f"{path} differs in the work tree; it was taken as committed")
