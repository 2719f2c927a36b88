"""Times `seedbook locate --history` beside one `git log -S`, on functions from all through a real history."""

import argparse
import json
import random
import tempfile
from pathlib import Path

from scripts.benchmarks.checkouts import Function, functions_in, git, git_seconds, go_files
from scripts.benchmarks.measuring import measure

_PER_COMMIT = 10


def sample(repository: Path, count: int) -> list[Function]:
    chance = random.Random(1)
    commits = git(repository, "rev-list", "--first-parent", "HEAD").split()
    functions: list[Function] = []
    while len(functions) < count:
        commit = chance.choice(commits)
        paths = go_files(repository, commit)
        found = functions_in(repository, commit, chance.sample(paths, min(len(paths), _PER_COMMIT)))
        functions += chance.sample(found, min(len(found), _PER_COMMIT))
    return functions[:count]


def holds(repository: Path, commit: str, path: str, lines: tuple[str, ...], first: int | None = None) -> bool:
    file = [line.strip() for line in git(repository, "show", f"{commit}:{path}").split("\n")]
    there = file if first is None else file[first - 1 : first - 1 + len(lines)]
    return "\n".join(line.strip() for line in lines) in "\n".join(there)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--excerpts", type=int, default=1000)
    args = parser.parse_args()
    repository = args.repository.resolve()
    # One that was never there, so that the whole history is read.
    functions = [*sample(repository, args.excerpts - 1), Function("", "", 1, ("func neverCommitted() {}",))]
    with tempfile.TemporaryDirectory() as scratch:
        measure("-m", "seedbook", "init", scratch)
        fences = ("``````go\n" + "\n".join(each.lines) + "\n``````\n" for each in functions)
        Path(scratch, "seeds/all.md").write_text("\n".join(fences), "utf-8")
        cost = measure("-m", "seedbook", "locate", repository, "--history", "--json", cwd=Path(scratch))
    pickaxe = git_seconds(repository, "log", "--oneline", "-S", functions[0].lines[0])

    main_line = git(repository, "rev-list", "--first-parent", "HEAD").split()
    following = dict(zip(main_line[1:], main_line, strict=False))
    found = [
        (each, item["matches"][0])
        for each, item in zip(functions, json.loads(cost.output), strict=True)
        if item["matches"]
    ]
    false = sum(not holds(repository, m["commit"], m["path"], each.lines, m["lines"][0]) for each, m in found)
    late = sum(
        holds(repository, following[m["commit"]], m["path"], each.lines)
        for each, m in found
        if m["commit"] in following
    )
    print(
        f"{git(repository, 'rev-list', '--count', 'HEAD').strip()} commits; found {len(found)} of {len(functions) - 1}"
    )
    print(f"False matches: {false}; still there in the next commit: {late}")
    ratio = cost.cpu_seconds / pickaxe
    print(f"{cost.seconds:.1f} s, {ratio:.1f} × one `git log -S` (target 15), {cost.megabytes:.0f} MB")


if __name__ == "__main__":
    main()
