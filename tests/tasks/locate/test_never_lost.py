"""Seeded random histories of a repository and a site, in which no excerpt may ever have less than it had."""

import random

import pytest
from histories import function
from repositories import Book, Repo, as_grep, go_file, joined

STEPS = 25


def text(name):
    return "\n".join(function(name)) + "\n"


class World:
    def __init__(self, root, seed):
        self.random = random.Random(seed)
        self.files = {f"{path}.go": [text(f"{path}{n}") for n in range(3)] + [text("twin")] for path in "abc"}
        self.repo = Repo(root / "repo", self.sources(), "https://github.com/acme/retry")
        self.user = Repo(root / "user", {f"vendor/{path}": source for path, source in self.sources().items()})
        twins = (as_grep(path, 30, text("twin")) for path in ("a.go", "b.go"))
        self.seeds = {
            "grep.txt": "--\n".join([*twins, as_grep("a.go", 6, text("a0"))]),
            "pinned.txt": as_grep("c.go", 30, text("twin"), self.repo.head),
            "dump.txt": joined(text("a0"), text("b1"), text("b2"), text("c0")),
        }
        self.book = Book(root / "book", self.seeds)

    def sources(self):
        return {path: go_file(*pieces) for path, pieces in self.files.items()}

    def step(self):
        self.random.choice([self.shift, self.delete, self.locate, self.locate, self.sync, self.leave, self.come_back])()

    def shift(self):
        self.random.choice(list(self.files.values())).insert(0, text(f"n{self.random.randrange(10**6)}"))
        self.repo.commit(self.sources())

    def delete(self):
        pieces = self.random.choice(list(self.files.values()))
        at = self.random.randrange(4)
        del pieces[at : at + 1]
        self.repo.commit(self.sources())

    def locate(self):
        where = self.random.choice([self.repo, self.repo, self.user])
        self.book.locate(where, "--write", *self.random.choice([[], ["--history"]]))

    def sync(self):
        self.book.sync(self.repo)

    def leave(self):
        self.book.write({f"seeds/{self.random.choice(list(self.seeds))}": ""}).run("generate")

    def come_back(self):
        self.book.write({f"seeds/{name}": content for name, content in self.seeds.items()})


@pytest.mark.parametrize("seed", range(4))
def test_an_origin_is_true_and_is_never_lost(tmp_path, without_go, seed):
    world = World(tmp_path, seed)
    world.book.locate(world.repo, "--write")
    first = {(each.seed, each.seed_lines): each for each in world.book.read()}
    assert all(each.origin.commit for each in first.values())
    for _ in range(STEPS):
        world.step()
        for each in world.book.read():
            was = first[each.seed, each.seed_lines]
            assert (each.origin.repo, each.origin.path, each.facts) == (was.origin.repo, was.origin.path, was.facts)
            assert each.seed != "pinned.txt" or each.origin == was.origin
            file = world.repo.git("show", f"{each.origin.commit}:{each.origin.path}").split("\n")
            assert tuple(file[each.origin.lines[0] - 1 : each.origin.lines[1]]) == each.lines
