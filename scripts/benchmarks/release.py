"""The source of an earlier release, for a benchmark to run beside this one."""

import argparse
import compileall
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
CURRENT = REPOSITORY / "src"


def add_release_option(parser: argparse.ArgumentParser) -> None:
    what = "a commit of this project, or a checkout of one, to compare with; '' for none (default: %(default)s)"
    parser.add_argument("--release", default="127a3cc", help=what)


def sources(release: str, scratch: Path) -> dict[str, Path]:
    """The src/ folder of this checkout and of the release, by the name that a report gives each."""
    if not release:
        return {"seedbook": CURRENT}
    checkout = Path(release).resolve()
    if not checkout.is_dir():
        checkout = scratch / "source"
        checkout.mkdir()
        archive = subprocess.check_output(["git", "archive", release, "src"], cwd=REPOSITORY)
        subprocess.run(["tar", "-x"], input=archive, cwd=checkout, check=True)
    for source in (CURRENT, checkout / "src"):
        compileall.compile_dir(source, quiet=1)  # so that no timed run pays for that
    return {"seedbook": CURRENT, "release": checkout / "src"}
