"""`seedbook add`: collects code from a checkout into a seed."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from seedbook.app.commands.terminal import config_option, json_option, print_json, print_warnings, rev_option
from seedbook.app.engine.markdown import site_renderer
from seedbook.app.engine.options import load_project
from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems, describe, printable
from seedbook.base.core.project import LOCK, UPSTREAM
from seedbook.tasks.collect.adding import Added, AddRequest, add_to_site


@click.command()
@click.argument("repo", type=click.Path(path_type=Path))
@click.argument("asked", metavar="[WHAT...]", nargs=-1)
@click.option(
    "--to", "name", metavar="NAME", help="The seed to append to.  [default: named after REPO, or after the review]"
)
@rev_option("take the code from")
@click.option("--grep", "texts", multiple=True, metavar="TEXT", help="Add each declaration that holds this text.")
@click.option("--cited", is_flag=True, help="Add the lines of REPO that the site's pages link to.")
@click.option("--permalink", "as_permalinks", is_flag=True, help="Print links to the forge, as on a site of documents.")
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
    project = load_project(config_file)
    added = add_to_site(project, repo, request, site_renderer(config_file), problems)
    # A document is also read on the forge, where a link into the book leads nowhere.
    as_permalinks = as_permalinks or bool(project.review_folders)
    if as_permalinks and not all(each.permalink for each in added):
        problems.warn(repo, "has no remote on a known forge, so these links lead to the book")
    print_warnings(problems.warnings, dict.fromkeys(problems.notices))
    if as_json:
        print_json(
            {"id": each.id, "url": each.url, "permalink": each.permalink, "added": bool(each.seed)} for each in added
        )
    else:
        for each in added:
            url = each.permalink if as_permalinks and each.permalink else each.url
            click.echo(f"[{_as_markdown(each.label)}]({url})\n")
    click.echo("\n".join(_summary(added)), err=True)


def _as_markdown(label: str) -> str:
    """A link's text, with an entity for each character that Markdown would act on."""
    return re.sub(r"[][\\`*<>&$]|(?<![^\W_])_|_(?![^\W_])", lambda match: f"&#{ord(match[0])};", printable(label))


def _summary(added: Sequence[Added]) -> list[str]:
    """The lines that say how much each seed has gained, and what to commit."""
    counts = Counter(each.seed for each in added if each.seed)
    if not counts:
        held = "all of this" if added else "every link that this repository can answer"
        return [f"Nothing was added: the book has {held} already."]
    lines = [describe(seed, f"added {counted(count, 'excerpt')}.") for seed, count in counts.items()]
    stored = f"with {LOCK} and {UPSTREAM}/, which holds upstream code too."
    if len(lines) == 1:
        return [f"{lines[0]} Commit it {stored}"]
    return [*lines, f"Commit these {stored}"]
