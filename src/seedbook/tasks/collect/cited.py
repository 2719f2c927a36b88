"""`add --cited`: the lines that a site's pages link to, and its book lacks."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import DocPage, Project
from seedbook.history.citations.reader import Renderer
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.seeds.store.located import ResolvedLink
from seedbook.site.book.citations import Citations, context_digest, link_name, read_page
from seedbook.tasks.collect.requests import Pick, Picker
from seedbook.tasks.collect.seed_file import refuse_misread


def cited_picks(
    project: Project, citations: Citations, picker: Picker, render: Renderer, problems: Problems
) -> Iterator[Pick]:
    """One for each link that the checkout can answer. Every other link gets a warning, and stops nothing."""
    resolver = Resolver([picker.checkout])
    for page in with_progress(project.pages, "Reading reviews"):
        unreadable = Problems()
        with unreadable.collecting(page.path):
            _, links = read_page(page, render)
            seed = None if page.is_draft else _seed_for(page)  # a seed's name is published
            for link in links:
                file = parse_file_link(link.address)
                if not file or link.is_to_the_book or _is_collected(link.address, file, page, citations):
                    continue
                try:
                    target = _target(file, page, citations, resolver)
                    refuse_misread(pick := picker.for_link(target, file))
                    yield pick._replace(resolved=_resolution(file, page, target, pick), seed=seed)
                    if page.is_draft:
                        problems.notice(page.path, "is a draft, but the code that it cites will be published")
                except SeedbookError as error:
                    problems.warn(page.path, f"left out {link.written}: {error}", link.line)
        problems.warnings += unreadable.errors


def _is_collected(address: str, link: FileLink, page: DocPage, citations: Citations) -> bool:
    """Whether the book has the file's own lines, and for this very link: `main` and `master` may be two branches."""
    known, stored = citations.of(address, page.source), citations.resolution_of(link, page.source)
    is_this_link = not stored or stored.link == link_name(link, page.source)
    return bool(known and known.excerpt and not known.excerpt.is_diff and is_this_link)


def _target(link: FileLink, page: DocPage, citations: Citations, resolver: Resolver) -> Target:
    """What was worked out for a link before stays, even if its excerpt has left the book."""
    if (stored := citations.resolution_of(link, page.source)) and stored.link == link_name(link, page.source):
        pinned = resolver.resolve(FileLink(link.repo or "-", f"{stored.commit}/{stored.path}", stored.lines, "commit"))
        if isinstance(pinned, Target):
            return pinned._replace(by="date" if stored.inferred else "branch")
    target = resolver.resolve(link, page.path)
    if not isinstance(target, Target):
        raise SeedbookError(target.reason)
    return target


def _resolution(link: FileLink, page: DocPage, target: Target, pick: Pick) -> ResolvedLink | None:
    if target.by == "commit" and pick.wanted == link.lines:
        return None
    return ResolvedLink(
        link_name(link, page.source),
        page.source,
        context_digest(link, page),
        target.commit,
        target.path,
        pick.wanted,
        target.by == "date",
    )


def _seed_for(page: DocPage) -> str:
    source = PurePosixPath(page.source)
    return source.with_name(
        "index.txt" if source.stem.lower().startswith("readme") else f"{source.stem}.txt"
    ).as_posix()
