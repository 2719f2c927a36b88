"""`seedbook init`: starts a site."""

import shlex
from importlib.resources import files
from pathlib import Path

import click

from seedbook.core.problems import printable
from seedbook.core.project import config_in

_STARTER = files("seedbook") / "starter"
_FILES = ("mkdocs.yml", "docs/index.md", ".gitignore", ".gitattributes")


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(path_type=Path), default=".")
def init(folder: Path) -> None:
    """Start a site in DIR, overwriting nothing."""
    config = config_in(folder)
    has_home = config.exists() or (folder / "docs/README.md").exists()
    (folder / "seeds").mkdir(parents=True, exist_ok=True)
    if not config.exists():
        (folder / "docs/reviews").mkdir(parents=True, exist_ok=True)
    for name in [name for name in _FILES if not (has_home and name == "docs/index.md")]:
        path = config if name == "mkdocs.yml" else folder / name
        if path.exists() or path.is_symlink():
            click.echo(printable(f"Kept {path}"))
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes((_STARTER / path.name.lstrip(".")).read_bytes())
            click.echo(printable(f"Wrote {path}"))
    if b"seedbook" not in config.read_bytes():
        click.echo(f"Add `- seedbook` under `plugins:` in {config.name}.")
    go_there = "" if folder == Path() else f"cd {shlex.quote(str(folder))} && "
    click.echo(
        printable(f"Next, save Go code in {folder / 'seeds'}/ or use `seedbook add`, and run: {go_there}seedbook serve")
    )
