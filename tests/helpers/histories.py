"""Books that change from build to build, and the links that were issued along the way."""

import itertools
import random
from dataclasses import dataclass

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Seed
from seedbook.seeds.forward.fates import fates_of, forwarded
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Lock


def function(name, statements=4):
    body = [f'\t{name}{step} := prepare("{name}", {step})' for step in range(statements)]
    return [f"func {name}() error {{", *body, "\treturn nil", "}"]


def edited(lines, number, text="\tsomethingElse()"):
    return [*lines[: number - 1], text, *lines[number:]]


def as_seeds(book):
    """Seeds from a mapping of names to excerpts, each a list of lines."""
    return [
        Seed(name, "dump", (), tuple(Excerpt(excerpt_id(e), name, (1, len(e)), tuple(e), "go") for e in excerpts))
        for name, excerpts in sorted(book.items())
    ]


def as_markdown(excerpts):
    """A seed whose fences state its cuts."""
    return "".join("```go\n" + "\n".join(lines) + "\n```\n\n" for lines in excerpts)


def after(*books, lock=None):
    """The lock after a build of each book. A list stands for a book of one seed."""
    lock = lock or Lock()
    for book in books:
        lock = updated_lock(lock, as_seeds(book if isinstance(book, dict) else {"a.txt": book}))
    return lock


def follow(lock, excerpt, lines=None):
    status, key, numbers = forwarded(fates_of(lock).get(excerpt_id(excerpt)), lines)
    return (status, key, (numbers[0], numbers[-1])) if status == "moved" else status


@dataclass(frozen=True, eq=False)
class Line:
    """Has an identity, so that the truth about each `}` is known."""

    text: str


def texts(lines):
    return [line.text for line in lines]


class RandomHistory:
    """Changes a book at random. Its excerpts share imports, braces and error checks, and some are near-duplicates."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = (f"n{number}" for number in itertools.count())
        self.seeds = {f"{next(self.names)}.md": [self.new_excerpt() for _ in range(3)] for _ in range(3)}
        for excerpts in self.seeds.values():
            twin = [Line(line.text) for line in excerpts[0]]
            twin[-3] = self.statement()
            excerpts.insert(self.random.randint(0, 3), twin)
        self.deleted = []
        self.links = []

    @property
    def book(self):
        return {name: [texts(lines) for lines in excerpts] for name, excerpts in self.seeds.items()}

    @property
    def excerpts(self):
        return [lines for excerpts in self.seeds.values() for lines in excerpts]

    def issue_links(self):
        """Cite every excerpt whole, and some of its lines."""
        for lines in self.excerpts:
            first, last = sorted(self.random.choices(range(1, len(lines) + 1), k=2))
            id_ = excerpt_id(texts(lines))
            self.links += [(id_, None, lines), (id_, (first, last), lines[first - 1 : last])]

    def change(self):
        steps = [self.insert, self.edit, self.edit, self.delete, self.restore, self.recut, self.recut, self.move]
        step = self.random.choice([*steps, self.rename])
        excerpts = self.random.choice([excerpts for excerpts in self.seeds.values() if excerpts])
        step(excerpts, self.random.randrange(len(excerpts)))

    def statement(self):
        return Line(f"\t{next(self.names)} := load()")

    def new_excerpt(self):
        head = ["import (", '\t"fmt"', '\t"os"', ")", ""] if self.random.random() < 0.4 else []
        lines = [*map(Line, head), Line(f"func {next(self.names)}() error {{")]
        for _ in range(self.random.randint(3, 5)):
            check = ["\tif err != nil {", "\t\treturn err", "\t}", ""] if self.random.random() < 0.4 else []
            lines += [*map(Line, check), self.statement()]
        return [*lines, Line("\treturn nil"), Line("}")]

    def insert(self, excerpts, index):
        excerpts.insert(index, self.new_excerpt())

    def edit(self, excerpts, index):
        lines = list(excerpts[index])
        if len(lines) > 2:
            at = self.random.randrange(1, len(lines) - 1)
            lines[at : at + 1] = self.random.choice([[], [self.statement()], [lines[at], self.statement()]])
        excerpts[index] = lines

    def delete(self, excerpts, index):
        if len(self.excerpts) > 4:
            self.deleted.append(excerpts.pop(index))

    def restore(self, excerpts, index):
        if self.deleted:
            excerpts.insert(index, self.deleted.pop())

    def recut(self, excerpts, index):
        lines = excerpts[index]
        blanks = [at for at, line in enumerate(lines) if not line.text and lines[at - 1].text and lines[at + 1].text]
        if blanks and self.random.random() < 0.6:
            at = self.random.choice(blanks)
            excerpts[index : index + 1] = [lines[:at], lines[at + 1 :]]
        elif index + 1 < len(excerpts):
            excerpts[index : index + 2] = [[*lines, Line(""), *excerpts[index + 1]]]

    def move(self, excerpts, index):
        lines = excerpts.pop(index)
        target = self.random.choice(list(self.seeds.values()))
        target.insert(self.random.randint(0, len(target)), lines)

    def rename(self, *_):
        self.seeds[f"{next(self.names)}.md"] = self.seeds.pop(self.random.choice(list(self.seeds)))
