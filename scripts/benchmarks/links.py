"""Judges `check --repo` and `add --cited` on a repository's real documents, against a plain script over git.

The script reads links to GitHub by a pattern, dates those to branches with `git log -S`, and uses none of seedbook.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from scripts.benchmarks.audit import Audit, Place, place_of
from scripts.benchmarks.checkouts import git, git_seconds
from scripts.benchmarks.measuring import Cost, measure

_RUNS = 3
_LINK = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/(?:blob|tree)/([^/\s]+)/([^\s#?)]+)#L(\d+)(?:-L(\d+))?")


class Cited(NamedTuple):
    """A link, and the lines that git says it means."""

    document: str
    url: str
    commit: str
    path: str
    first: int
    last: int


def lines_at(repository: Path, commit: str, path: str, first: int, last: int) -> list[str]:
    return [line.strip() for line in git(repository, "show", f"{commit}:{path}").splitlines()[first - 1 : last]]


def commit_of(repository: Path, document: str, link: re.Match[str]) -> str:
    name, revision = link[1], link[2]
    if re.fullmatch("[0-9a-f]{7,40}", revision):
        return git(repository, "rev-parse", "-q", "--verify", f"{revision}^{{commit}}").strip()
    if not git(repository, "remote", "get-url", "origin").strip().lower().endswith(name.lower()):
        return ""
    if tag := git(repository, "rev-parse", "-q", "--verify", f"refs/tags/{revision}^{{commit}}").strip():
        return tag
    branch = "origin/HEAD" if revision in ("master", "main") else f"origin/{revision}"
    place = link[0][link.start(3) - link.start() :]
    # By the document's name in any folder, since `--follow` reads files that a partial clone lacks.
    dates = git(
        repository, "log", "--no-renames", "--format=%at", f"-S{place}", "--", f"*/{Path(document).name}"
    ).split()
    return git(repository, "rev-list", "-1", "--first-parent", f"--before={dates[-1]}", branch).strip()


def cited_in(repository: Path, folder: str) -> list[Cited]:
    """Each link outside fences that git can answer."""
    found, files = [], (path for path in (repository / folder).rglob("*.md") if not path.is_symlink())
    for document in sorted(path.relative_to(repository).as_posix() for path in files):
        text = re.sub(
            r"(?ms)^ *```.*?^ *```|<!--.*?-->|\[https://[^]]*\]\(", "", (repository / document).read_text("utf-8")
        )
        for link in _LINK.finditer(text):
            first, last = sorted((int(link[4]), int(link[5] or link[4])))
            commit = commit_of(repository, document, link)
            if commit and len(lines_at(repository, commit, link[3], first, last)) == last - first + 1:
                found.append(Cited(document, link[0], commit, link[3], first, last))
    return list(dict.fromkeys(found))


def checked(repository: Path, *arguments: object) -> Cost:
    return measure("-m", "seedbook", "check", *arguments, "--repo", ".", "--json", cwd=repository, statuses=(0, 1))


def faults_of(cited: Cited, item: dict[str, Any] | None, audit: Audit) -> list[str]:
    """Each way in which a link's item contradicts git."""
    if not item or item["cited"] != {"commit": cited.commit, "path": cited.path, "lines": [cited.first, cited.last]}:
        return ["resolved otherwise"]
    return list(audit.faults_of_check(Place(*cited[2:]), item))


def log_seconds(repository: Path, cited: Place, now: Place | None) -> float:
    """How long git takes to list the commits to some lines since they were cited; to their file, if they are gone."""
    lines = [f"-L{now.first},{now.last}:{now.path}"] if now else ["--", cited.path]
    return git_seconds(repository, "log", "-s", f"{cited.commit}..HEAD", *lines)


def report_check(repository: Path, folder: str, links: list[Cited]) -> None:
    items = {(item["file"], item["url"]): item for item in json.loads(checked(repository, folder).output)}
    places = {Place(*each[2:]): place_of(items.get(each[:2], {}).get("now")) for each in links}
    ratios = []
    for _ in range(_RUNS):
        seconds = checked(repository, folder).cpu_seconds - measure("-m", "seedbook", "check", "--help").cpu_seconds
        ratios.append((seconds / sum(log_seconds(repository, *each) for each in places.items()), seconds))
    ratio, seconds = sorted(ratios)[_RUNS // 2]
    print(f"check: {seconds:.1f} s of CPU, {ratio:.2f} × a `git log -L` for each distinct place (target 1)")
    copies = [f"{folder}-{number}" for number in range(9)]
    for copy in copies:
        shutil.copytree(repository / folder, repository / copy)
    print(f"  Ten times the documents: {checked(repository, folder, *copies).megabytes:.0f} MB (target 200)")
    # Last, because a child process is charged with the memory that this one has taken.
    audit = Audit(repository)
    wrong = [(faults, each) for each in links if (faults := faults_of(each, items.get(each[:2]), audit))]
    print(f"  {len(links) - len(wrong)} of {len(links)} links agree with git", *wrong, sep="\n  ")


def report_add(repository: Path, folder: str, links: list[Cited]) -> None:
    measure("-m", "seedbook", "init", "benchmark-site", "--reviews", folder, cwd=repository)
    site = repository / "benchmark-site"
    cost = measure("-m", "seedbook", "add", "..", "--cited", cwd=site)
    excerpts = json.loads(measure("-m", "seedbook", "split", "seeds", "--json", cwd=site).output)
    held = {
        (origin["commit"], origin["path"], number): line.strip()
        for each in excerpts
        for origin in [each["origin"]]
        for number, line in enumerate(each["text"].split("\n"), origin["lines"][0])
    }
    right = sum(
        [held.get((each.commit, each.path, n)) for n in range(each.first, each.last + 1)]
        == lines_at(repository, *each[2:])
        for each in links
    )
    whole = statistics.mean(git_seconds(repository, "log", f"-S{each.url}") for each in links[:2])
    own = sum(git_seconds(repository, "log", f"-S{each.url}", "--", each.document) for each in links)
    print(f"add --cited: {right} of {len(links)} have git's lines; {cost.cpu_seconds:.1f} s")
    print(f"  {cost.cpu_seconds / whole / len(links):.2f} × a `git log -S` each (target 2)")
    print(f"  {cost.cpu_seconds / own:.1f} × one that is limited to its document")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path, help="a clone whose origin is on GitHub")
    parser.add_argument("folder", help="its folder of documents")
    parser.add_argument("--only", choices=("check", "add"))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repository = Path(scratch, "clone")
        subprocess.run(["cp", "-a", args.repository, repository], check=True)
        links = cited_in(repository, args.folder)
        if args.only != "add":
            report_check(repository, args.folder, links)
        if args.only != "check":
            report_add(repository, args.folder, links)


if __name__ == "__main__":
    main()
