"""The source of an earlier release, for a benchmark to run beside this one."""

import argparse
import compileall
import subprocess
import tomllib
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
CURRENT = REPOSITORY / "src"


def add_release_option(parser: argparse.ArgumentParser) -> None:
    what = "a commit of this project, or a checkout of one, to compare with; '' for none (default: %(default)s)"
    parser.add_argument("--release", default="23e2862", help=what)


def sources(release: str, scratch: Path) -> dict[str, Path]:
    """The src/ folder of this checkout and of the release, by the name that a report gives each."""
    if not release:
        return {"seedbook": CURRENT}
    checkout = Path(release).resolve()
    if not checkout.is_dir():
        checkout = scratch / "source"
        checkout.mkdir()
        archive = subprocess.check_output(["git", "archive", release, "src", "pyproject.toml"], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=checkout, check=True)
        _register_entry_points(checkout)
    for source in (CURRENT, checkout / "src"):
        compileall.compile_dir(source, quiet=1)  # so that no timed run pays for that
    return {"seedbook": CURRENT, "release": checkout / "src"}


def _register_entry_points(checkout: Path) -> None:
    """Lets MkDocs find a release's own plugin and extension, whose modules may have other names than today's."""
    project = tomllib.loads((checkout / "pyproject.toml").read_text("utf-8"))["project"]
    lines = []
    for group, entries in project["entry-points"].items():
        lines += [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
    metadata = checkout / f"src/seedbook-{project['version']}.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text(f"Name: seedbook\nVersion: {project['version']}\n", "utf-8")
    (metadata / "entry_points.txt").write_text("\n".join(lines), "utf-8")
