"""`seedbook init`: starts a site."""

import json
import os
import shlex
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import click

from seedbook.base.core.files import real_path, remove_temporary_files, repository_around, write_atomically
from seedbook.base.core.problems import SeedbookError, describe, printable
from seedbook.base.core.project import config_in
from seedbook.base.git.repository import Repository

_STARTER = files("seedbook.app") / "starter"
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
        raise SeedbookError(
            *(describe(path, "is not a folder; give --reviews one that holds Markdown") for path in missing)
        )
    config = config_in(folder)
    listed = [Path(os.path.relpath(path, real_path(folder))).as_posix() for path in reviews]
    option = f"reviews: {json.dumps(listed, ensure_ascii=False)}"
    source = _installed_from()
    is_new = not config.exists()
    contents = {
        folder / "docs/index.md": _starter("index.md"),
        folder / ".gitignore": _starter("gitignore"),
        folder / ".gitattributes": _starter("gitattributes"),
        folder / "requirements.txt": f"seedbook @ {source or _UNKNOWN_SOURCE}\n",
        # Last, since a rerun takes a site that has it for one with a home page.
        config: _config_with(option) if listed else _starter("mkdocs.yml"),
    }
    if not is_new or (folder / "docs/README.md").exists():
        del contents[folder / "docs/index.md"]
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    if is_new:
        (folder / ("docs" if listed else "docs/reviews")).mkdir(parents=True, exist_ok=True)
    for path, content in contents.items():
        _write_unless_there(path, content)
    if b"seedbook" not in config.read_bytes():
        click.echo(f"Add `- seedbook` under `plugins:` in {config.name}.")
    if listed and not is_new:
        click.echo(
            printable(f"To publish the reviews, give the seedbook plugin in {config.name} the option `{option}`.")
        )
    if not (source or "").startswith(("git+http", "http")):
        click.echo("Before CI builds the site, see that requirements.txt names a copy of seedbook that it can reach.")
    go_there = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    if listed:
        repository = shlex.quote(os.path.relpath(repository_around(reviews[0]) or Path.cwd(), real_path(folder)))
        click.echo(printable(f"Next, run: {go_there}seedbook add {repository} --cited && seedbook serve"))
    else:
        click.echo(
            printable(
                f"Next, save Go code in {folder / 'seeds'}/ or use `seedbook add`, and run: {go_there}seedbook serve"
            )
        )


def _starter(name: str) -> str:
    return (_STARTER / name).read_text("utf-8")


def _config_with(option: str) -> str:
    """The starter's configuration for listed folders. Unpruned, every page would carry a link to every document."""
    config = _starter("mkdocs.yml").replace("[navigation.tabs]", "[navigation.tabs, navigation.prune]")
    return config.replace("plugins:\n  - seedbook\n", f"plugins:\n  - seedbook:\n      {option}\n")


def _write_unless_there(path: Path, content: str) -> None:
    if os.path.lexists(path):
        click.echo(printable(f"Kept {path}"))
    else:
        remove_temporary_files(path)
        write_atomically(path, content.encode())
        click.echo(printable(f"Wrote {path}"))


def _installed_from() -> str | None:
    """Where pip can get this very seedbook, without credentials. It is not on PyPI, so a bare name would not do."""
    record = json.loads(distribution("seedbook").read_text("direct_url.json") or "{}")
    if "url" not in record:
        return None
    url = urlsplit(record["url"])
    user = "git@" if url.scheme == "ssh" and url.username == "git" else ""
    address: str = (
        record["url"] if url.scheme == "file" else f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}"
    )
    folder = f"#subdirectory={record['subdirectory']}" if "subdirectory" in record else ""
    if vcs := record.get("vcs_info"):
        return f"{vcs['vcs']}+{address}@{vcs['commit_id']}{folder}"
    if "dir_info" in record:
        with suppress(SeedbookError):  # a folder that is no clone is named as it is
            clone = Repository(Path(url2pathname(url.path)))
            if clone.addresses and not clone.prefix:
                return f"git+{clone.addresses[0]}@{clone.commit_at('HEAD')}"
    return address + folder
