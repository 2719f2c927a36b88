"""`seedbook add`: collects code from a checkout into a seed."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from seedbook.book.citations import Citations, page_links
from seedbook.build.library import read_seeds
from seedbook.collect.additions import Addition, Answer, adding_diff, adding_picks
from seedbook.collect.diffs import as_diff
from seedbook.collect.requests import Pick, Picker
from seedbook.collect.seed_file import Target
from seedbook.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.core.files import sole_writer_of
from seedbook.core.forges import parse_permalink
from seedbook.core.model import Excerpt
from seedbook.core.phrases import counted
from seedbook.core.problems import Problems, SeedbookError, describe, printable
from seedbook.core.project import BOOK, Project
from seedbook.core.urls import Urls, line_fragment, place_mark
from seedbook.engine.options import load_project
from seedbook.git.checkout import Checkout, SourceFile, as_text
from seedbook.git.repository import Repository
from seedbook.locate.clones import checkout_for
from seedbook.sync.session import Sync


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.argument("asked", metavar="[WHAT...]", nargs=-1)
@click.option("--to", "name", required=True, metavar="NAME", help="The seed to create or append to, such as retry.txt.")
@rev_option("take the code from")
@click.option("--grep", "texts", multiple=True, metavar="TEXT", help="Add each declaration that holds this text.")
@click.option("--cited", is_flag=True, help="Add each permalink into REPO that the site's pages hold.")
@click.option(
    "--diff", "revisions", metavar="REV[..REV]", help="Add the hunks of a commit or range, in the paths WHAT."
)
@json_option
@config_option
def add(
    repo: Path,
    asked: tuple[str, ...],
    name: str,
    rev: str,
    texts: tuple[str, ...],
    cited: bool,
    revisions: str | None,
    as_json: bool,
    config_file: Path,
) -> None:
    """Collect code from a git checkout, and print links to it.

    WHAT is a declaration (Budget.Take, retry.Budget), a path, path:10-40, or a permalink.
    """
    if not (asked or texts or cited or revisions is not None):
        raise click.UsageError("say what to add: a declaration, a path, a permalink, --grep, --cited or --diff")
    if revisions is not None and (texts or cited):
        raise click.UsageError("a diff needs a seed of its own, so --diff cannot go with --grep or --cited")
    project = load_project(config_file)
    checkout = checkout_for(project, Repository(repo), rev)
    picker, problems = Picker(checkout, project.forges), Problems()
    with sole_writer_of(project.lock_path):
        target = Target(name, "grep" if revisions is None else "diff", project)
        stored = Sync(project, problems)
        book = [excerpt for seed in read_seeds(project, stored.lock, Problems()) for excerpt in seed.excerpts]
        if revisions is None:
            picks = [*picker.picks(asked), *(pick for text in texts for pick in picker.holding(text))]
            addition = adding_picks([*picks, *(_cited(project, book, picker) if cited else ())], target, book)
        else:
            paths = [picker.path_in_repository(path) or path for path in asked]
            addition = adding_diff(*as_diff(revisions, checkout.repository, paths), target, book)
        excerpts = [each.excerpt for each in addition.answers]
        stored.locate(excerpts, checkout)
        [share] = stored.shares(excerpts, [checkout])
        if unsynced := {key: excerpt for key, excerpt in share.items() if key not in stored.upstream}:
            stored.update(unsynced, checkout)
        if unsynced and checkout.commit != checkout.repository.commit_at("HEAD"):
            problems.notice(repo, f"the code was judged as of {rev}; `seedbook sync` judges it by HEAD")
        if addition.data:
            target.write(addition.data)
        if addition.data or unsynced:
            stored.save(read_seeds(project, stored.lock, Problems()))

    print_warnings(
        _differences(addition.answers, checkout) if revisions is None else (), dict.fromkeys(problems.notices)
    )
    urls = Urls(project.directory_urls, f"{(project.site_url or '..').rstrip('/')}/{BOOK}/")
    places = defaultdict(set)
    for excerpt in (*book, *excerpts):
        places[excerpt.id].add(place_mark(excerpt.origin))
    links = [(each, _url(each, urls, is_repeated=len(places[each.excerpt.id]) > 1)) for each in addition.answers]
    if as_json:
        print_json({"id": each.excerpt.id, "url": url, "added": each.added} for each, url in links)
    else:
        for each, url in links:
            click.echo(f"[{_as_markdown(each.label)}]({url})\n")
    click.echo(_summary(addition, target, project), err=True)


def _cited(project: Project, book: Sequence[Excerpt], picker: Picker) -> Iterator[Pick]:
    """The permalinks to lines of this repository that the site's pages hold and the book lacks."""
    citations, problems, seen = Citations(book, {}, project.forges), Problems(), set()
    for path, line, url in page_links(project):
        link = parse_permalink(url, project.forges)
        if link and link.lines and url not in seen and picker.is_linked_by(link) and not citations.of(url):
            seen.add(url)
            try:
                yield picker.linked(link)
            except SeedbookError as error:
                problems.error(path, str(error), line)
    problems.stop_on_errors()


def _differences(answers: Sequence[Answer], checkout: Checkout) -> Iterator[str]:
    """A warning for each file that was taken from, and has been edited since its last commit."""
    top, head = checkout.repository.work_tree, checkout.repository.commit_at("HEAD")
    if not (top and head):
        return
    origins = filter(None, (each.excerpt.origin for each in answers))
    for path in dict.fromkeys(origin.path for origin in origins if origin.commit == head):
        on_disk = SourceFile(path, as_text((top / path).read_bytes()) if (top / path).is_file() else "")
        if (committed := checkout.at(head).file(path)) and committed.lines != on_disk.lines:
            yield describe(checkout.repository.folder, f"{path} differs in the work tree; it was taken as committed")


def _url(answer: Answer, urls: Urls, *, is_repeated: bool) -> str:
    at = f"?at={place_mark(answer.excerpt.origin)}" if is_repeated else ""
    return urls.excerpt(answer.excerpt.id) + at + (line_fragment(answer.lines) if answer.lines else "")


def _as_markdown(label: str) -> str:
    return re.sub(r"[][\\`*<>&$]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"&#{ord(match[0])};", printable(label))


def _summary(addition: Addition, target: Target, project: Project) -> str:
    if not addition.answers:
        return "Nothing was added: the book has every permalink into this repository. A link to a tag is none."
    if not addition.data:
        return "Nothing was added: the book has all of this already."
    stored = f"{project.lock_path.name} and {project.upstream_dir.name}/, which holds upstream code too"
    return describe(
        target.path,
        f"added {counted(sum(each.added for each in addition.answers), 'excerpt')}. Commit it with {stored}.",
    )
