"""`seedbook add`: collects code from a checkout into a seed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import load_project
from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems, describe, printable
from seedbook.base.core.project import LOCK, UPSTREAM
from seedbook.tasks.collect.site import Added, AddRequest, add_to_site


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.argument("asked", metavar="[WHAT...]", nargs=-1)
@click.option(
    "--to", "name", metavar="NAME", help="The seed to append to.  [default: named after REPO, or after the review]"
)
@rev_option("take the code from")
@click.option("--grep", "texts", multiple=True, metavar="TEXT", help="Add each declaration that holds this text.")
@click.option("--cited", is_flag=True, help="Add the lines of REPO that the site's pages link to.")
@click.option("--permalink", "as_permalinks", is_flag=True, help="Print links to the forge, in place of the book's.")
@click.option(
    "--diff", "revisions", metavar="REV[..REV]", help="Add the hunks of a commit or range, in the paths WHAT."
)
@json_option
@config_option
def add(
    repo: Path,
    asked: tuple[str, ...],
    name: str | None,
    rev: str,
    texts: tuple[str, ...],
    cited: bool,
    as_permalinks: bool,
    revisions: str | None,
    as_json: bool,
    config_file: Path,
) -> None:
    """Collect code from a git checkout, and print links to it.

    WHAT is a declaration (Budget.Take, retry.Budget), a path, path:10-40, or a link to a forge.
    """
    if not (asked or texts or cited or revisions is not None):
        raise click.UsageError("say what to add: a declaration, a path, a permalink, --grep, --cited or --diff")
    if revisions is not None and (texts or cited):
        raise click.UsageError("a diff needs a seed of its own, so --diff cannot go with --grep or --cited")
    request, problems = AddRequest(asked, texts, cited, revisions, rev, name), Problems()
    added = add_to_site(load_project(config_file), repo, request, site_renderer(config_file), problems)
    if as_permalinks and not all(each.permalink for each in added):
        problems.warn(repo, "has no remote on a known forge, so these links lead to the book")
    print_warnings(problems.warnings, dict.fromkeys(problems.notices))
    if as_json:
        print_json(
            {"id": each.id, "url": each.url, "permalink": each.permalink, "added": bool(each.seed)} for each in added
        )
    else:
        for each in added:
            click.echo(f"[{_as_markdown(each.label)}]({(as_permalinks and each.permalink) or each.url})\n")
    click.echo("\n".join(_summary(added)), err=True)


def _as_markdown(label: str) -> str:
    return re.sub(r"[][\\`*<>&$]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"&#{ord(match[0])};", printable(label))


def _summary(added: Sequence[Added]) -> Iterator[str]:
    counts = Counter(each.seed for each in added if each.seed)
    stored = f"with {LOCK} and {UPSTREAM}/, which holds upstream code too."
    for seed, count in counts.items():
        yield describe(seed, f"added {counted(count, 'excerpt')}." + f" Commit it {stored}" * (len(counts) == 1))
    if len(counts) > 1:
        yield f"Commit these {stored}"
    elif not counts:
        held = "all of this" if added else "every link that this repository can answer"
        yield f"Nothing was added: the book has {held} already."
