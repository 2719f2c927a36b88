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

from scripts.benchmarks.checkouts import git, git_seconds
from scripts.benchmarks.measuring import Cost, measure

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


def disagreement(repository: Path, cited: Cited, item: dict[str, Any] | None) -> str | None:
    """How a verdict contradicts git, if it does."""
    if not item or item["cited"] != {"commit": cited.commit, "path": cited.path, "lines": [cited.first, cited.last]}:
        return "resolved otherwise"
    old = lines_at(repository, *cited[2:])
    if item["upstream"] in ("same", "moved"):
        return None if old == lines_at(repository, "HEAD", item["now"]["path"], *item["now"]["lines"]) else "FALSE SAME"
    now, then = ("\n".join(["", *lines_at(repository, at, cited.path, 1, 10**9), ""]) for at in ("HEAD", cited.commit))
    text = "\n".join(["", *old, ""])
    return "stale, though its text stands once in its file" if now.count(text) == then.count(text) == 1 else None


def report_check(repository: Path, folder: str, links: list[Cited]) -> None:
    whole = checked(repository, folder)
    items = {(item["file"], item["url"]): item for item in json.loads(whole.output)}
    wrong = [(said, each) for each in links if (said := disagreement(repository, each, items.get(each[:2])))]
    print(f"check: {len(links) - len(wrong)} of {len(links)} links agree with git", *wrong, sep="\n  ")
    places = ((each, (items.get(each[:2]) or {}).get("now")) for each in links)
    logs = sum(
        git_seconds(repository, "log", "-s", "-L{},{}:{}".format(*now["lines"], now["path"]))
        if now
        else git_seconds(repository, "log", "-s", f"-L{each.first},{each.last}:{each.path}", each.commit)
        for each, now in places
    )
    print(f"  {whole.seconds:.1f} s, {whole.seconds / logs:.2f} × a `git log -L` each (target 1)")
    copies = [f"{folder}-{number}" for number in range(9)]
    for copy in copies:
        shutil.copytree(repository / folder, repository / copy)
    print(f"  Ten times the documents: {checked(repository, folder, *copies).megabytes:.0f} MB (target 200)")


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
    print(f"add --cited: {right} of {len(links)} have git's lines; {cost.seconds:.1f} s")
    print(f"  {cost.seconds / whole / len(links):.2f} × a `git log -S` each (target 2)")
    print(f"  {cost.seconds / own:.1f} × one that is limited to its document")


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
