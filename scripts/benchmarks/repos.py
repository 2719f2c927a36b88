"""Times a site that reads its repository: its build beside a release's three commands, and a save in its preview."""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from scripts.benchmarks.checkouts import git, unlist_repositories
from scripts.benchmarks.measuring import Cost, measure
from scripts.benchmarks.release import CURRENT, add_release_option, sources
from scripts.serving import free_address, wait_for

STORING = (("add", "..", "--cited"), ("sync", ".."), ("build",))
SAVED = "saved-by-the-benchmark"
"""The name of the document that is edited."""


def working_clone(repository: Path, folder: Path) -> Path:
    """A clone with the repository's own remote and branches, which the benchmark may write in."""
    subprocess.run(["git", "clone", "-q", "--shared", repository, folder], check=True)
    git(folder, "fetch", "-q", "origin", "+refs/remotes/origin/*:refs/remotes/origin/*")
    git(folder, "remote", "set-url", "origin", git(repository, "config", "remote.origin.url").strip())
    return folder


def new_site(site: Path, documents: Path, source: Path) -> Path:
    """Starts a site for the documents, in place of any earlier one."""
    shutil.rmtree(site, ignore_errors=True)
    measure("-m", "seedbook", "init", site, "--reviews", documents, source=source)
    return site


def cost_of(commands: tuple[tuple[str, ...], ...], site: Path, source: Path) -> Cost:
    """The commands' times together, the most memory that any of their processes took, and the last one's output."""
    costs = [measure("-m", "seedbook", *command, cwd=site, source=source) for command in commands]
    seconds, cpu_seconds = sum(each.seconds for each in costs), sum(each.cpu_seconds for each in costs)
    return Cost(seconds, cpu_seconds, max(each.megabytes for each in costs), costs[-1].output)


def report_builds(clone: Path, documents: Path, release: Path, runs: int) -> None:
    """Builds new sites both ways in turn. The first pair fills Go's cache, and does not count."""
    ours, theirs = [], []
    for _ in range(1 + runs):
        ours.append(cost_of((("build",),), new_site(clone / "site-a", documents, CURRENT), CURRENT))
        theirs.append(cost_of(STORING, new_site(clone / "site-b", documents, release), release))
    for name, costs in (("With repos", ours), ("The release", theirs)):
        [collected] = re.findall(r"[\d,]+ excerpts?", costs[-1].output.decode())
        print(f"{name}: {collected}, {max(each.megabytes for each in costs[1:]):.0f} MB (target 400)")
    for name, field in (("Time", "seconds"), ("CPU time", "cpu_seconds")):
        one, three = (median(getattr(each, field) for each in costs[1:]) for costs in (ours, theirs))
        print(f"{name}: {one:.1f} s, add, sync and build {three:.1f} s, {one / three:.2f} × (target 1.0)")


@contextmanager
def preview_of(site: Path) -> Iterator[str]:
    """The address of the site's preview, while that runs."""
    address = free_address()
    command = [sys.executable, "-m", "seedbook", "serve", "-a", address]
    with subprocess.Popen(command, cwd=site, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(f"http://{address}/", "")
            yield f"http://{address}/"
        finally:
            server.terminate()


def seconds_to_show(document: Path, page: str, word: str) -> float:
    """Adds a word to a document, and measures how long its page takes to show it."""
    start = time.perf_counter()
    document.write_text(f"{document.read_text('utf-8')}\n{word}\n", "utf-8")
    wait_for(page, word)
    return time.perf_counter() - start


def report_saves(repository: Path, folder: str, scratch: Path, saves: int) -> None:
    """Saves a document in two previews in turn: one reads its repository, and one has what `add` and `sync` stored."""
    edited = []
    with ExitStack() as previews:
        for name in ("reading", "storing"):
            clone = working_clone(repository, scratch / name)
            site = new_site(clone / "website", clone / folder, CURRENT)
            document = clone / folder / f"{SAVED}.md"
            document.write_text("# Saved\n", "utf-8")
            if name == "storing":
                unlist_repositories(site)
                cost_of(STORING[:2], site, CURRENT)
            url = previews.enter_context(preview_of(site))
            edited.append((document, f"{url}reviews/{Path(folder).name}/{SAVED}/"))
        rounds = [[seconds_to_show(*each, f"word{number}x") for each in edited] for number in range(saves)]
    reading, storing = (median(times) for times in zip(*rounds, strict=True))
    print(f"A save: {reading:.2f} s, without repos {storing:.2f} s, {reading / storing:.2f} × (target 1.0)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a full clone with its remote on the forge")
    parser.add_argument("--folder", default="design", help="of documents, in the repository (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=3, help="of each build; the median counts")
    parser.add_argument("--saves", type=int, default=15, help="in each preview; the median counts")
    add_release_option(parser)
    parser.set_defaults(release="23e2862")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch, repository = Path(name), args.repository.resolve()
        if args.release and args.runs:
            clone = working_clone(repository, scratch / "built")
            report_builds(clone, clone / args.folder, sources(args.release, scratch)["release"], args.runs)
        if args.saves:
            report_saves(repository, args.folder, scratch, args.saves)


if __name__ == "__main__":
    main()
