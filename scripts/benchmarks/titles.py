"""Compares the titles of real hunks and search results with go/ast, before a sync and after one.

A title that names a declaration or a test block is true if that holds a changed or matched line. What it says is added
must neither start nor lose a line on the hunk's old side, and the reverse holds for what is removed. A title that only
quotes the excerpt or names its file says less, and is counted apart.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Any

from scripts.benchmarks.checkouts import git
from scripts.benchmarks.measuring import measure

TERMS = ("Deprecated:", "TODO", "Timeout", "defer cancel", "sync.Mutex")
_LABEL = re.compile(
    r"[\w.]+ “.*?”(?=$|, | with | \()|(?:func|type|var|const) [\w…]+|imports|the package clause|[\w…]+(?:\.[\w…]+)?"
)
_SAYS_LESS = re.compile(
    r"(?:Changes|Adds|Removes) (?:\S+\.go\b|“|only blank)"
    r"|(?:Imports|Test case|Entry \") ?"
)
_USE = re.compile(
    r"Declares (?P<own>(?:func|type|var|const) \S+|\w+\.\S+)$"
    r"|(?:Declares|Gives a value to|Sets|Calls|Reads|Uses|Imports|Mentions) .+?"
    r"(?: in a comment| in a string| (?:in|above) (?P<holder>.+))?$"
)
_MARK = re.compile(r" \([^()“”]*\)$")
Item = dict[str, Any]


class Oracle:
    """Asks go/ast what holds the lines of a repository's files."""

    def __init__(self, repository: Path) -> None:
        self._repository = repository
        program = Path(__file__).with_name("holders") / "main.go"
        self._go = subprocess.Popen(["go", "run", program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.holders = cache(self._holders)

    def _holders(self, commit: str, path: str) -> list[tuple[str, int, int]]:
        assert self._go.stdin and self._go.stdout
        print(json.dumps(git(self._repository, "show", f"{commit}:{path}")), file=self._go.stdin, flush=True)
        return json.loads(self._go.stdout.readline()) or []

    def holding(self, commit: str, path: str, lines: list[int]) -> set[str]:
        """The labels of all that holds any of these lines."""
        return {label for label, first, last in self.holders(commit, path) if any(first <= n <= last for n in lines)}


def is_among(claim: str, labels: set[str]) -> bool:
    """Whether a title's words, which may be shortened, name one of these. A bare name may be of any sort."""
    pattern = ".*".join(map(re.escape, claim.split("…")))
    return any(re.fullmatch(rf"(?:(?:field|const|var) )?{pattern}", label) for label in labels)


def judge_hunk(item: Item, seed: list[str], oracle: Oracle) -> str:
    title, commit, path = _MARK.sub("", item["title"]), item["origin"]["commit"], item["origin"]["path"]
    if _SAYS_LESS.match(title):
        return "less"
    old, new = map(int, re.findall(r"[-+](\d+)", seed[item["seed_lines"][0] - 2])[:2])
    sides: dict[str, list[int]] = {"-": [], "+": [], "old": [], "new": [], "gaps": []}
    for mark in (line[:1] for line in item["text"].split("\n")):
        if mark != "+":
            sides["old"].append(old)
        if mark != "-":
            sides["new"].append(new)
        if mark in "+-":
            sides[mark].append(new if mark == "+" else old)
        if mark == "+":
            sides["gaps"].append(old)
        old, new = old + (mark != "+"), new + (mark != "-")
    removed, added = oracle.holding(f"{commit}^", path, sides["-"]), oracle.holding(commit, path, sides["+"])
    were = removed | {label for label, first, _ in oracle.holders(f"{commit}^", path) if first in sides["old"]}
    are = added | {label for label, first, _ in oracle.holders(commit, path) if first in sides["new"]}
    # An earlier hunk may rename the declaration that this one adds lines to.
    grown = {
        label
        for label, first, last in oracle.holders(f"{commit}^", path)
        if any(first < n <= last for n in sides["gaps"])
    }
    verb, _, rest = title.partition(" ")
    claims = [claim for claim in _LABEL.findall(rest) if claim != "with"]
    truths = {"Adds": [added - were], "Removes": [removed - are], "Changes": [added | removed | grown]}
    wanted = [removed - are, added - were] if verb == "Replaces" else truths[verb] * len(claims)
    return "true" if len(claims) == len(wanted) and all(map(is_among, claims, wanted)) else "false"


def judge_search(item: Item, seed: list[str], oracle: Oracle) -> str:
    title, origin = _MARK.sub("", item["title"]), item["origin"]
    prefix = f"{origin['commit']}:{origin['path']}:"
    printed = seed[item["seed_lines"][0] - 1 : item["seed_lines"][1]]
    matched = {n: line for n, line in enumerate(printed, origin["lines"][0]) if line.startswith(prefix)}
    holding = oracle.holding(origin["commit"], origin["path"], list(matched))
    if use := _USE.match(title):  # the benchmark `roles` judges its verb
        if not (holder := use["own"] or use["holder"]):
            return "less"
        return "true" if is_among(holder, holding) else "false"
    claims = _LABEL.findall(re.sub(r"^(?:In|Fields|Methods) ", "", title))
    if claims and all(is_among(claim, holding) for claim in claims):
        return "true"
    quoted = set(re.findall(r"\w+", _SAYS_LESS.sub("", title, count=1))) - {"implements", "Licence", "text"}
    is_quote = all(word in " ".join(matched.values()) for word in quoted)
    return "less" if is_quote and not re.match(r"(?:In|func|type|var|const) ", title) else "false"


def write_seeds(repository: Path, seeds: Path, commits: int) -> None:
    """The Go hunks of the last commits, and some searches with much context and with little."""
    head = git(repository, "rev-parse", "HEAD").strip()
    only_go = ("--", "*.go", ":!vendor")
    for commit in git(repository, "rev-list", "--no-merges", f"-{commits}", "HEAD", *only_go).split():
        (seeds / f"{commit}.diff").write_text(git(repository, "show", "--no-renames", commit, *only_go), "utf-8")
    for number, term in enumerate(TERMS):
        for context in (2, 8):
            if found := git(repository, "grep", "-nF", f"-C{context}", term, head, *only_go):
                (seeds / f"{number}-{context}.txt").write_text(found, "utf-8")


def report(repository: Path, site: Path, when: str, oracle: Oracle) -> None:
    measure("-m", "seedbook", "generate", cwd=site)
    seeds = {path.name: path.read_text("utf-8").split("\n") for path in (site / "seeds").iterdir()}
    verdicts: dict[str, Counter[str]] = {"hunks": Counter(), "searches": Counter()}
    for item in json.loads((site / "docs/book/excerpts.json").read_text("utf-8")):
        sort, judge = ("hunks", judge_hunk) if item["language"] == "diff" else ("searches", judge_search)
        verdicts[sort][verdict := judge(item, seeds[item["seed"]], oracle)] += 1
        if verdict == "false":
            print(f"false: {item['seed']} {item['origin']['path']} {item['origin'].get('lines')}: {item['title']}")
    for sort, counts in verdicts.items():
        cells = (repository.name, sort, when, counts.total(), counts["true"], counts["less"], counts["false"])
        print("|", " | ".join(map(str, cells)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=150)
    parser.add_argument("--no-sync", action="store_true", help="leave out the slower half")
    args = parser.parse_args()
    print("| Repository | Of | When | Titles | True | Say less | False |\n|---|---|---|---|---|---|---|")
    for repository in map(Path.resolve, args.repositories):
        with tempfile.TemporaryDirectory() as scratch:
            site, oracle = Path(scratch), Oracle(repository)
            measure("-m", "seedbook", "init", site)
            write_seeds(repository, site / "seeds", args.commits)
            report(repository, site, "pasted", oracle)
            if not args.no_sync:
                measure("-m", "seedbook", "sync", repository, cwd=site, statuses=(0, 1))
                report(repository, site, "synced", oracle)


if __name__ == "__main__":
    main()
