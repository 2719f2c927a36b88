"""A line that its declaration repeats is never taken for its twin."""

import random

import pytest
from repositories import Repo

from seedbook.core.origin import Origin
from seedbook.git.checkout import Checkout
from seedbook.git.repository import Repository
from seedbook.track.judge import judge
from seedbook.track.ranges import PinnedLines

SHAPES = {
    "steps": ("func Run() error {", ["\t{0}, err := {0}Client()", "\tif err != nil {{", "\t\treturn {1}", "\t}}"]),
    "table": ("var cases = []test{", ["\t{{", '\t\tname: "{0}",', "\t\twant: {1},", "\t}},"]),
}
TWIN = 2
"""The index of the line that the items repeat."""


def source(shape, items):
    head, template = SHAPES[shape]
    return ["package oven", "", head, *(line.format(*item) for item in items for line in template), "}", ""]


def edited(items, rng):
    """The items after some are edited, one is removed and one is added."""
    after = [(name, rng.choice([value, value, "other"])) for name, value in items]
    removed, added = rng.sample(range(len(items)), 2)
    after.insert(added + (added > removed), ("fresh", "err"))
    return [item for item in after if item[0] != items[removed][0]]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_repeated_line_has_the_fate_of_its_own_item(tmp_path, shape):
    rng, items = random.Random(1), [(name, "err") for name in ("kube", "oven", "lamp", "door", "tray")]
    outcomes = {f"{number}/a.go": edited(items, rng) for number in range(40)}
    repo = Repo(tmp_path, dict.fromkeys(outcomes, "\n".join(source(shape, items))))
    old = repo.head
    repo.commit({path: "\n".join(source(shape, after)) for path, after in outcomes.items()})
    ranges = {
        PinnedLines(old, path, (4 + 4 * index + TWIN,) * 2): item
        for path in outcomes
        for index, item in enumerate(items)
    }
    for pinned, trail in judge(list(ranges), Checkout(Repository(repo.root), repo.head)).items():
        item, after = ranges[pinned], outcomes[pinned.path]
        verdict = trail.verdict(Origin(pinned.path, pinned.lines), [source(shape, items)[pinned.lines[0] - 1]], None)
        if item in after:
            assert (verdict.is_stale, verdict.now.lines[0]) == (False, 4 + 4 * after.index(item) + TWIN), (item, after)
        else:
            assert (verdict.is_stale, len(verdict.edits)) == (True, 1), (item, after)


def test_an_idiom_that_was_removed_has_not_moved_to_where_it_is_new(tmp_path):
    idiom = "\tctx, cancel := WithCancel(Background())\n\tdefer cancel()\n"
    text = "package oven\n\nfunc Heat() {{\n{0}\tspark(ctx)\n}}\n\nfunc Cool() {{\n{0}\tspin(ctx)\n}}\n"
    repo = Repo(tmp_path, {"a.go": text.format(idiom)})
    pinned = PinnedLines(repo.head, "a.go", (4, 5))
    repo.commit({"a.go": text.format(""), "b/b.go": f"package b\n\nfunc Light() {{\n{idiom}}}\n"})
    trail = judge([pinned], Checkout(Repository(repo.root), repo.head))[pinned]
    assert trail.verdict(Origin("a.go", (4, 5)), idiom.splitlines(), None).status == "gone"


def test_an_edited_condition_has_become_the_one_that_opens_its_block(tmp_path):
    text = "package oven\n\nfunc Heat() {{\n{}\tif {} {{\n\t\tspark(gas)\n\t}}\n}}\n"
    repo = Repo(tmp_path, {"a.go": text.format("", "cold(oven)")})
    pinned = PinnedLines(repo.head, "a.go", (4, 4))
    repo.commit({"a.go": text.format("\tif open {\n\t\tshut(door)\n\t}\n", "heat < target")})
    trail = judge([pinned], Checkout(Repository(repo.root), repo.head))[pinned]
    assert trail.verdict(Origin("a.go", (4, 4)), ["\tif cold(oven) {"], None).text == ("\tif heat < target {",)
