"""What the benchmarks on real repositories share: git, and functions found with none of seedbook's code."""

import re
import resource
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from scripts.benchmarks.measuring import measure

_FUNCTION = re.compile(
    r"^func (?:\((?:\w+ )?\*?(\w+)[^)]*\) )?(\w+)[(\[](?:.*\}(?: //.*)?$|(?:.*\n)+?\}$)", re.MULTILINE
)
_NOT_CODE = re.compile(r"""//.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|(`[^`]*`|/\*[\s\S]*?\*/)""")
_IN_A_SEED = 100


class Function(NamedTuple):
    """A function as gofmt lays it out, without its comment."""

    path: str
    name: str
    first: int
    lines: tuple[str, ...]

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1


def git(repository: Path, *arguments: str) -> str:
    """What git prints."""
    done = subprocess.run(["git", "-C", repository, *arguments], capture_output=True, check=False)
    return done.stdout.decode(errors="replace")


def git_seconds(repository: Path, *arguments: str) -> float:
    """The CPU time that git takes."""
    start = resource.getrusage(resource.RUSAGE_CHILDREN)
    git(repository, *arguments)
    end = resource.getrusage(resource.RUSAGE_CHILDREN)
    return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime


def years_before(repository: Path, years: float) -> str:
    """The commit of the main line that was the latest so long before its last."""
    last = int(git(repository, "log", "-1", "--format=%ct"))
    return git(
        repository, "rev-list", "-1", "--first-parent", f"--before={last - int(years * 31_557_600)}", "HEAD"
    ).strip()


def go_files(repository: Path, commit: str) -> list[str]:
    """The paths of a commit's Go files, less vendored ones."""
    paths = git(repository, "ls-tree", "-rz", "--name-only", commit).split("\0")
    return [path for path in paths if path.endswith(".go") and "/vendor/" not in f"/{path}"]


def functions_in(repository: Path, commit: str, paths: Iterable[str]) -> list[Function]:
    """Every function of these files."""
    functions = []
    for path in paths:
        text = git(repository, "show", f"{commit}:{path}")
        code = _NOT_CODE.sub(lambda match: re.sub(".", "_", match[0]) if match[1] else match[0], text)
        line, done = 1, 0
        for match in _FUNCTION.finditer(code):
            line, done = line + text.count("\n", done, match.start()), match.start()
            name = ".".join(filter(None, match.groups()))
            functions.append(Function(path, name, line, tuple(text[match.start() : match.end()].split("\n"))))
    return functions


def unlist_repositories(site: Path) -> None:
    """Takes the option `repos`, which `init --reviews` writes, out of a site's configuration."""
    config = site / "mkdocs.yml"
    config.write_text(re.sub(r" *repos: .*\n", "", config.read_text("utf-8")), "utf-8")


def site_of(functions: list[Function], root: Path, commit: str = "") -> Path:
    """A site whose seeds hold the functions as `git grep -n` prints them, with the commit if one is given."""
    measure("-m", "seedbook", "init", root)
    for start in range(0, len(functions), _IN_A_SEED):
        hunks = (
            "".join(
                f"{commit}{':' * bool(commit)}{each.path}:{n}:{line}\n" for n, line in enumerate(each.lines, each.first)
            )
            for each in functions[start : start + _IN_A_SEED]
        )
        (root / f"seeds/{start:06}.txt").write_text("--\n".join(hunks), "utf-8")
    return root
