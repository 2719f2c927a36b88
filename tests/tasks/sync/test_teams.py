"""Random histories of a team, against an oracle that knows which function is which."""

import random
from collections import Counter
from itertools import count

import pytest
from repositories import Book, Repo

SEEDS, STEPS = range(3), 14


class Team:
    """A repository whose functions each carry their identity in `truth`, and never in their text."""

    def __init__(self, root, seed):
        self.random, self._numbers, self._days = random.Random(seed), count(), count(1)
        self.truth = {}
        """By commit, each function's identity with its path and lines."""
        self.functions = {key: (self.random.choice(["a/one.go", "a/two.go"]), self._function()) for key in range(5)}
        self.repo, self._earlier = Repo(root, {}), []
        self.commit()

    def _statement(self):
        return (
            f"\t{self.random.choice(['load', 'store', 'send'])}{next(self._numbers)}(queue, item{next(self._numbers)})"
        )

    def _function(self):
        guard = ["\tif err != nil {", "\t\treturn err", "\t}"]
        return [f"func work{next(self._numbers)}() error {{", self._statement(), *guard, self._statement(), "}"]

    def commit(self):
        files, places = {path: ["package p"] for path in ("a/one.go", "a/two.go", "b/three.go")}, {}
        for key, (path, lines) in self.functions.items():
            places[key] = path, len(files[path]) + 2, lines
            files[path] += ["", *lines]
        date = f"2099-{1 + (day := next(self._days)) // 28:02}-{1 + day % 28:02}"
        self.truth[self.repo.commit({path: "\n".join(text) + "\n" for path, text in files.items()}, date=date)] = places

    def change(self):
        key = self.random.choice(list(self.functions))
        (path, lines), before = self.functions[key], dict(self.functions)
        match self.random.choice(["edit", "edit", "insert", "rename", "move", "copy", "delete", "new", "revert"]):
            case "edit":
                self.functions[key] = path, [lines[0], self._statement(), *lines[2:]]
            case "insert":
                self.functions[key] = path, [*lines[:-1], self._statement(), "}"]
            case "rename":
                self.functions[key] = path, [self._function()[0], *lines[1:]]
            case "move" if path.startswith("a/"):
                self.functions[key] = self.random.choice(["a/one.go", "a/two.go"]), self.functions.pop(key)[1]
            case "copy" if all(lines[0] != text[0] for at, text in self.functions.values() if at.startswith("b/")):
                self.functions[f"copy {next(self._numbers)}"] = "b/three.go", lines
            case "delete" if len(self.functions) > 3:
                del self.functions[key]
            case "revert" if self._earlier:
                self.functions = self._earlier.pop()
            case _:
                self.functions[f"new {next(self._numbers)}"] = "a/one.go", self._function()
        self._earlier = [before]
        self.commit()

    def land(self, branch):
        """By a merge, a squash or a rebase, of which the last two leave nothing of the branch."""
        places, how = self.truth[self.repo.head], self.random.choice(["merge", "squash", "rebase"])
        self.repo.git("checkout", "-q", "main")
        if how == "rebase":
            self.repo.git("cherry-pick", "--allow-empty", f"main..{branch}")
        else:
            self.repo.git("merge", "-q", "--squash" if how == "squash" else "--no-ff", "--no-commit", branch)
        self.repo.git("branch", "-qD", branch)
        self.commit()
        assert self.truth[self.repo.head] == places


def run(folder, seed):
    """Each stored verdict after each sync and merge, with the cited function and its place at the synced commit."""
    team, cited = Team(folder / "repo", seed), {}
    book = Book(folder / "book", {})
    site = Repo(book.root, {".gitattributes": "seedbook.lock merge=union\n"})

    def cite():
        key, (path, first, lines) = team.random.choice(list(team.truth[team.repo.head].items()))
        book.add(team.repo, f"{path}:{first}-{first + len(lines) - 1}")
        cited[team.repo.head, path, first] = key, lines
        site.commit({})

    cite()
    clones = [team.repo.clone("stale")]
    for step in range(STEPS):
        if team.random.random() < 0.3:
            team.repo.git("checkout", "-q", "-b", "side")
            team.change()
            cite()
            team.change() if team.random.random() < 0.5 else None
            team.land("side")
        else:
            team.change()
            cite() if team.random.random() < 0.3 else None
        if step % 4 == 1:
            clones.append(team.repo.clone(f"clone{step}", *team.random.choice([[], ["--depth=1"]])))
            site.git("branch", "-f", "other")
            for branch in ("other", "main"):
                site.git("checkout", "-q", branch)
                book.sync(team.random.choice([team.repo, clones[-1], clones[-1], team.random.choice(clones)]))
                site.commit({})
            site.git("merge", "-q", "--no-edit", "other")
            for excerpt in book.read():
                key, lines = cited[excerpt.origin.commit, excerpt.origin.path, excerpt.origin.lines[0]]
                verdict = excerpt.verdict()
                yield verdict, lines, verdict.as_of and team.truth[verdict.as_of.hash].get(key)


@pytest.mark.usefixtures("without_go")
def test_same_and_moved_are_said_only_of_the_function_that_was_cited(tmp_path):
    seen = Counter()
    for seed in SEEDS:
        for verdict, lines, place in run(tmp_path / str(seed), seed):
            seen[verdict.status] += 1
            stands = place and place[2] == lines
            if verdict.status in ("same", "moved"):
                assert stands and (verdict.now.path, verdict.now.lines[0]) == place[:2], seed
            elif verdict.status:
                assert not stands, seed
    assert seen.keys() >= {"same", "moved", "changed"}
