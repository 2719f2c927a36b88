"""Random histories of a team, in which every line carries an identity that its text does not show."""

import random
from itertools import count
from typing import NamedTuple

from commit_graphs import Graph

GO_FILES = ("a/one.go", "a/two.go", "b/three.go")
YAML_FILE = "deploy/services.yaml"


class Line(NamedTuple):
    identity: int
    text: str


class Unit(NamedTuple):
    """A Go function or a service in YAML. Its statements are runs of lines that are edited and moved together."""

    path: str
    head: Line
    statements: tuple
    tail: tuple = ()

    @property
    def lines(self):
        return [self.head, *(line for statement in self.statements for line in statement), *self.tail]

    @property
    def text(self):
        return [bare(line.text) for line in self.lines if line.text]


class Spot(NamedTuple):
    """Where a line stands at one commit."""

    unit: int
    path: str
    number: int
    text: str


def bare(text):
    return "".join(text.split())


class Team:
    """Makes a history of direct commits, reverts and merges. A *state* is each unit by its identity."""

    def __init__(self, seed, steps):
        self.random, self._numbers = random.Random(seed), count()
        self.graph, self.states, self.spots = Graph(), [], []
        state = {next(self._numbers): self._function(self.random.choice(GO_FILES[:2])) for _ in range(5)}
        state |= {next(self._numbers): self._service() for _ in range(3)}
        self.main = [self._commit(state)]
        for _ in range(steps):
            self.main.append(self.random.choice([self._direct, self._direct, self._merge, self._merge, self._revert])())

    def _direct(self):
        return self._commit(self._changed(self.states[self.main[-1]]), self.main[-1])

    def _revert(self):
        return self._commit(self.states[self.main[-2:][0]], self.main[-1])

    def _merge(self):
        """Merges a branch. Where both sides changed a unit one wins, and sometimes the merge makes a change too."""
        base = side = self.random.choice(self.main[-3:])
        for _ in range(self.random.randint(1, 3)):
            side = self._commit(self._changed(self.states[side]), side)
        then, ours, theirs = (self.states[each] for each in (base, self.main[-1], side))
        ours_changed = {key for key in then.keys() | ours.keys() if then.get(key) != ours.get(key)}
        theirs_changed = {key for key in then.keys() | theirs.keys() if then.get(key) != theirs.get(key)}
        merged = dict(ours)
        if ours_changed & theirs_changed:  # the whole of one side wins, so that no line stands twice
            merged = dict(self.random.choice([ours, theirs]))
        else:
            merged |= {key: theirs.get(key) for key in sorted(theirs_changed)}
        merged = {key: unit for key, unit in merged.items() if unit}
        return self._commit(self._changed(merged) if self.random.random() < 0.3 else merged, self.main[-1], side)

    def _commit(self, state, *parents):
        files = {path: ["package p"] for path in GO_FILES} | {YAML_FILE: ["services:"]}
        spots = {}
        for key, unit in state.items():
            lines = files.setdefault(unit.path, ["package p"])
            lines.append("")
            for line in unit.lines:
                lines.append(line.text)
                spots[line.identity] = Spot(key, unit.path, len(lines), line.text)
        self.states.append(state)
        self.spots.append(spots)
        return self.graph.commit({path: "\n".join(lines) + "\n" for path, lines in files.items()}, *parents)

    def _changed(self, state):
        state = dict(state)
        key = self.random.choice(list(state))
        changes = [self._edit, self._edit, self._insert, self._delete, self._hand_over]
        if state[key].path in GO_FILES:
            changes += [self._shuffle, self._extract, self._rename, self._move, self._copy, self._drop, self._gofmt]
        if len(state[key].statements) < 3:
            changes = [self._insert]
        self.random.choice(changes)(state, key, self.random.randrange(len(state[key].statements)))
        return state

    def _edit(self, state, key, at):
        first, *rest = state[key].statements[at]
        edited = first._replace(text=f"{first.text.removesuffix(')')}, {self._word()})")
        self._splice(state, key, at, at + 1, (edited, *rest))

    def _insert(self, state, key, at):
        self._splice(state, key, at, at, self._setting() if state[key].path == YAML_FILE else self._statement())

    def _delete(self, state, key, at):
        self._splice(state, key, at, at + 1)

    def _hand_over(self, state, key, at):
        """Moves a statement to another unit, where it is not the same any more."""
        is_yaml = state[key].path == YAML_FILE
        others = [each for each, unit in state.items() if each != key and (unit.path == YAML_FILE) == is_yaml]
        self._splice(state, self.random.choice(others), 0, 0, self._copy_of(state[key].statements[at]))
        self._splice(state, key, at, at + 1)

    def _shuffle(self, state, key, at):
        statement = state[key].statements[at]
        self._splice(state, key, at, at + 1)
        self._splice(state, key, 0, 0, statement)

    def _extract(self, state, key, at):
        helper = self._function(self.random.choice([state[key].path, GO_FILES[0]]))
        state[next(self._numbers)] = helper._replace(statements=state[key].statements[at : at + 2])
        self._splice(state, key, at, at + 2, self._lines(f"\t{helper.head.text.split()[1]}"))

    def _rename(self, state, key, _):
        state[key] = state[key]._replace(head=state[key].head._replace(text=f"func {self._word()}() error {{"))

    def _move(self, state, key, _):
        state[key] = state.pop(key)._replace(path=self.random.choice(GO_FILES))

    def _copy(self, state, key, _):
        unit = state[key]
        copy = self._function(self.random.choice([GO_FILES[2], "a/one_test.go"]))
        state[next(self._numbers)] = copy._replace(statements=tuple(map(self._copy_of, unit.statements)))

    def _drop(self, state, key, _):
        if sum(unit.path in GO_FILES for unit in state.values()) > 3:
            del state[key]

    def _gofmt(self, state, key, at):
        first, *rest = state[key].statements[at]
        self._splice(state, key, at, at + 1, (first._replace(text=first.text.replace(" :=", "  :=")), *rest))
        self._splice(state, key, at, at + 1, (*state[key].statements[at], *self._lines("")))

    def _splice(self, state, key, start, stop, *statements):
        old = state[key].statements
        state[key] = state[key]._replace(statements=(*old[:start], *statements, *old[stop:]))

    def _function(self, path):
        [head] = self._lines(f"func {self._word()}() error {{")
        return Unit(path, head, tuple(self._statement() for _ in range(5)), self._lines("\treturn nil", "}"))

    def _statement(self):
        check = ["\tif err != nil {", "\t\treturn err", "\t}"] if self.random.random() < 0.6 else []
        return self._lines(f"\t{self._word()}, err := {self._word()}({self._word()})", *check)

    def _service(self):
        return Unit(YAML_FILE, *self._lines(f"  {self._word()}:"), tuple(self._setting() for _ in range(4)))

    def _setting(self):
        if self.random.random() < 0.5:
            return self._lines(f"    {self._word()}: ({self._word()})")
        return self._lines(f"    {self._word()}: # ({self._word()})", "      root: false")

    def _copy_of(self, statement):
        return self._lines(*(line.text for line in statement))

    def _lines(self, *texts):
        return tuple(Line(next(self._numbers), text) for text in texts)

    def _word(self):
        return f"w{next(self._numbers)}"
