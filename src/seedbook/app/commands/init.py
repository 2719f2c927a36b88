"""`seedbook init`: starts a site."""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import click

from seedbook.app.engine.starter import (
    config_for_documents,
    option_lines,
    repositories_holding,
    site_name_for,
    starter_file,
)
from seedbook.base.core.files import real_path, remove_temporary_files, write_atomically
from seedbook.base.core.problems import SeedbookError, describe, printable
from seedbook.base.core.project import config_in
from seedbook.base.git.repository import Repository

_UNKNOWN_SOURCE = "git+https://HOST/seedbook@COMMIT"


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
@click.option(
    "--reviews",
    metavar="FOLDER",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Publish the Markdown in this folder where it lives. May be repeated.",
)
def init(folder: Path, reviews: Sequence[Path]) -> None:
    """Start a site in DIR, overwriting nothing."""
    if missing := [path for path in reviews if not path.is_dir()]:
        cause = "is not a folder; give --reviews one that holds Markdown"
        raise SeedbookError(*(describe(path, cause) for path in missing))
    config = config_in(folder)
    is_new = not config.exists()
    options = {"reviews": _from_site(reviews, folder), "repos": _from_site(repositories_holding(reviews), folder)}
    source = _installed_from()
    _write_site(config, reviews, options, source, is_new=is_new)

    if b"seedbook" not in config.read_bytes():
        click.echo(f"Add `- seedbook` under `plugins:` in {config.name}.")
    if reviews and not is_new:
        wanted = " and ".join(f"`{line}`" for line in option_lines(options))
        click.echo(printable(f"To publish the reviews, give the seedbook plugin in {config.name} {wanted}."))
    if not (source or "").startswith(("git+http", "http")):
        click.echo("Before CI builds the site, see that requirements.txt names a copy of seedbook that it can reach.")
    click.echo(printable(_next_step(folder, has_reviews=bool(reviews))))


def _write_site(
    config: Path, reviews: Sequence[Path], options: dict[str, list[str]], source: str | None, *, is_new: bool
) -> None:
    """Writes the files that a site lacks. `options` are the plugin's, and `source` is where pip can get seedbook."""
    folder = config.parent
    if not reviews:
        (folder / "seeds").mkdir(parents=True, exist_ok=True)
    if is_new:
        (folder / ("docs" if reviews else "docs/reviews")).mkdir(parents=True, exist_ok=True)
    if is_new and not (folder / "docs/README.md").exists():
        _write_unless_there(folder / "docs/index.md", starter_file("documents.md" if reviews else "index.md"))
    _write_unless_there(folder / ".gitignore", starter_file("gitignore"))
    _write_unless_there(folder / ".gitattributes", starter_file("gitattributes"))
    _write_unless_there(folder / "requirements.txt", f"seedbook @ {source or _UNKNOWN_SOURCE}\n")
    # Last, since a rerun takes a site that has a configuration for one that has a home page.
    if reviews:
        _write_unless_there(config, config_for_documents(site_name_for(reviews[0]), options))
    else:
        _write_unless_there(config, starter_file("mkdocs.yml"))


def _from_site(paths: Sequence[Path], site: Path) -> list[str]:
    """The paths as the plugin's options take them: relative to the site's folder."""
    return [Path(os.path.relpath(path, real_path(site))).as_posix() for path in paths]


def _next_step(folder: Path, *, has_reviews: bool) -> str:
    """The sentence that says how to see the new site."""
    command = "seedbook serve" if folder == Path() else f"cd {shlex.quote(str(folder))} && seedbook serve"
    if has_reviews:
        return f"Next, run: {command}"
    return f"Next, save Go code in {folder / 'seeds'}/ or use `seedbook add`, and run: {command}"


def _write_unless_there(path: Path, content: str) -> None:
    """Writes a file unless something has its name, and prints which it did."""
    if os.path.lexists(path):
        click.echo(printable(f"Kept {path}"))
    else:
        remove_temporary_files(path)
        write_atomically(path, content.encode())
        click.echo(printable(f"Wrote {path}"))


def _without_credentials(address: str) -> str:
    """A URL without its password, token and query. SSH keeps the user `git`, which is no secret."""
    url = urlsplit(address)
    if url.scheme == "file":
        return address
    user = "git@" if url.scheme == "ssh" and url.username == "git" else ""
    return f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}"


def _installed_from() -> str | None:
    """Where pip can get this very seedbook, without credentials. It is not on PyPI, so a bare name would not do."""
    record = json.loads(distribution("seedbook").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return None
    url = urlsplit(record["url"])
    address = _without_credentials(record["url"])
    folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{address}@{vcs['commit_id']}{folder}"
    if "dir_info" in record:
        with suppress(SeedbookError):  # a folder that is no clone is named as it is
            clone = Repository(Path(url2pathname(url.path)))
            if clone.addresses and not clone.prefix:
                return f"git+{clone.addresses[0]}@{clone.commit_at('HEAD')}"
    return address + folder
