"""Holds a verdict on some lines against git, with none of seedbook's code.

It knows functions by their names, and steps as the commits along first parents. Its rules:

- Lines that stand have their text, spacing aside, at the place that is given.
- Lines are in another function only if that one came with a step which took some of its lines from elsewhere.
- Lines do not count as changed or gone while their function has their text once, as before.
- Changed and gone lines name a commit. Each commit that is named changed their function.
- Each step that changed their function has a commit that is named.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from scripts.benchmarks.checkouts import Function, functions_in, git

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|\S')
"""A string, in which spaces count, or any other character but a space."""


class Place(NamedTuple):
    """Some lines of a file at a commit."""

    commit: str
    path: str
    first: int
    last: int


def place_of(said: Mapping[str, Any] | None, commit: str = "HEAD") -> Place | None:
    """The place that a field of seedbook's JSON gives, such as `now`."""
    return Place(commit, said["path"], *said["lines"]) if said else None


class Audit:
    """The rules, for verdicts as of one repository's HEAD."""

    def __init__(self, repository: Path) -> None:
        self._repository = repository
        self._git = lru_cache(maxsize=256)(lambda *arguments: git(repository, *arguments))
        self._lost_in = cache(self._lines_lost_in)
        self.functions = lru_cache(maxsize=512)(self._read_functions)
        """By name, those functions of a file at a commit whose name it has once."""

    def faults_of_check(self, cited: Place, item: Mapping[str, Any]) -> Iterator[str]:
        """Each rule that an item of `check --json` breaks."""
        status, now = item["upstream"], place_of(item["now"])
        yield from self.faults_of_status(cited, status, now)
        if status in ("changed", "gone") and not item["commits"]:
            yield "stale, by no commit"
        if self._git("merge-base", cited.commit, "HEAD").strip() == cited.commit:
            yield from self._faults_of_commits(cited, now, [*item["commits"], *item["nearby"]])

    def faults_of_status(self, cited: Place, status: str | None, now: Place | None) -> Iterator[str]:
        """Each rule that a status and a new place break."""
        text, holder = self.text_of(cited), self.holder_of(cited)
        stands = status in ("same", "moved")
        if status is None:
            yield "not judged"
        if stands and not (now and self.text_of(now) == text):
            yield "stands, but other text is there"
        if not holder:
            return
        if status in ("changed", "gone") and self._stands_once_as_before(text, holder):
            yield "stale, but its function has the text once, as before"
        heir = self.holder_of(now) if now else None
        if heir and (heir.path, heir.name) != (holder.path, holder.name) and not self._was_moved_in(heir, cited):
            yield "in a function that no step moved code to"

    def text_of(self, place: Place) -> list[str]:
        """The lines that are not blank, without their spacing."""
        lines = self._git("show", f"{place.commit}:{place.path}").split("\n")
        return _without_spacing(lines[place.first - 1 : place.last])

    def holder_of(self, place: Place) -> Function | None:
        """The function that has all of these lines, if one does."""
        functions = self.functions(place.commit, place.path).values()
        return next((each for each in functions if each.first <= place.first and place.last <= each.last), None)

    def _faults_of_commits(self, cited: Place, now: Place | None, named: Collection[str]) -> Iterator[str]:
        """Each rule that the named commits break. Only a function that always kept its file and name is judged."""
        holder, heir = self.holder_of(cited), self.holder_of(now) if now else None
        if not holder or (now and not (heir and (heir.path, heir.name) == (holder.path, holder.name))):
            return
        steps = self._steps(cited.commit, cited.path)
        if not all(self._body_at(step, holder) for step in steps):
            return
        for commit in named:
            if not any(self._differs(parent, commit, holder) for parent in self._parents(commit)):
                yield f"names {commit[:10]}, which leaves the function as it was"
        if not self._differs(cited.commit, "HEAD", holder):
            return
        for step in steps:
            brought = self._git("rev-list", f"{step}^..{step}").split()
            start = cited.commit if cited.commit in brought else f"{step}^"
            if self._differs(start, step, holder, with_comment=False) and set(brought).isdisjoint(named):
                yield f"names no commit of the step {step[:10]}, which changes the function"

    def _read_functions(self, commit: str, path: str) -> dict[str, Function]:
        functions = functions_in(self._repository, commit, [path]) if path.endswith(".go") else []
        names = [each.name for each in functions]
        return {each.name: each for each in functions if names.count(each.name) == 1}

    def _stands_once_as_before(self, text: Sequence[str], holder: Function) -> bool:
        if not any(re.search(r"\w", line) for line in text):
            return False
        bodies = _without_spacing(holder.lines), self._body_at("HEAD", holder)
        return all(sum(body[at : at + len(text)] == text for at in range(len(body))) == 1 for body in bodies)

    def _was_moved_in(self, heir: Function, cited: Place) -> bool:
        """Whether a step since the citation added this function, and took any of its lines from another."""
        for step in self._steps(cited.commit, heir.path):
            body = self._body_at(step, heir)
            if body and not self._body_at(f"{step}^", heir) and not self._lost_in(step).isdisjoint(body):
                return True
        return False

    def _lines_lost_in(self, step: str) -> set[str]:
        """The lines with a word that a step took out of any function, or that it removed with their function."""
        lost: set[str] = set()
        for path in self._git("diff", "--name-only", "--no-renames", f"{step}^", step, "--", "*.go").splitlines():
            for function in self.functions(f"{step}^", path).values():
                lost.update(Counter(_without_spacing(function.lines)) - Counter(self._body_at(step, function)))
        return {line for line in lost if re.search(r"\w", line)}

    def _steps(self, since: str, path: str) -> list[str]:
        return self._git("rev-list", "--first-parent", "--reverse", f"{since}..HEAD", "--", path).split()

    def _parents(self, commit: str) -> list[str]:
        return self._git("rev-parse", f"{commit}^@").split()

    def _differs(self, old: str, new: str, function: Function, *, with_comment: bool = True) -> bool:
        if self._body_at(old, function) != self._body_at(new, function):
            return True
        return with_comment and self._comment_at(old, function) != self._comment_at(new, function)

    def _body_at(self, commit: str, function: Function) -> list[str]:
        """The text that a function's namesake in its file has at a commit. Empty if there is none."""
        namesake = self.functions(commit, function.path).get(function.name)
        return _without_spacing(namesake.lines) if namesake else []

    def _comment_at(self, commit: str, function: Function) -> list[str]:
        """The comment above that namesake, and the build constraint of its file."""
        namesake = self.functions(commit, function.path).get(function.name)
        lines = self._git("show", f"{commit}:{function.path}").split("\n")
        above = "\n".join(lines[: namesake.first - 1] if namesake else [])
        constraints = [line for line in lines if line.startswith(("//go:build", "// +build"))]
        return _without_spacing([*constraints, *re.split(r"\n\n|\n\}", above)[-1].split("\n")])


def _without_spacing(lines: Iterable[str]) -> list[str]:
    return [text for line in lines if (text := "".join(_TOKEN.findall(line)))]
