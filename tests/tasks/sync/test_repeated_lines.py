"""A line that its declaration repeats is never taken for its twin."""

import random

import pytest
from repositories import Repo

from seedbook.base.core.origin import Origin
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.history.track.judge import judge
from seedbook.history.track.ranges import PinnedLines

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


def go(*lines):
    return "\n".join(["package oven", "", "func Run() error {", *(f"\t{line}" for line in lines), "}", ""])


def rows(**values):
    fields = (["\t{", f'\t\tname: "{name}",', f"\t\tallow: {value},", "\t},"] for name, value in values.items())
    return go("tests := []test{", *(line for row in fields for line in row), "}")


def containers(**values):
    return "".join(f"- name: {name}\n  security:\n    root: {value}\n" for name, value in values.items())


def verdict_after(tmp_path, lines, *versions, path="a.go"):
    """On some lines of the first version, after a commit for each of the others."""
    first, *later = [each if isinstance(each, dict) else {path: each} for each in versions]
    repo = Repo(tmp_path, first)
    pinned = PinnedLines(repo.head, path, lines)
    for number, files in enumerate(later, 1):
        repo.commit(files, str(number))
    trail = judge([pinned], Checkout(Repository(repo.root), repo.head))[pinned]
    verdict = trail.verdict(Origin(path, lines), first[path].split("\n")[lines[0] - 1 : lines[1]], None)
    return verdict.status, verdict.now and verdict.now.lines, [edit.commit.subject for edit in verdict.edits]


CHECK = ["if err != nil {", "\treturn err", "}"]
IDIOM = ["ctx, cancel := WithCancel(Background())", "defer cancel()"]
HASHING = ["sum := sha256.Sum256(body)", "record(sum, ledger)"]
CASES = {
    "the row above is removed": ((9, 12), rows(ann=1, bob=2, cy=3), rows(bob=2, cy=3), ("moved", (5, 8), [])),
    "a row is removed, and a like one added": (
        (7, 7),
        rows(ann="false", bob="true"),
        rows(bob="true", cy="false"),
        ("gone", None, ["1"]),
    ),
    "a row is edited, and one put above it": (
        (9, 12),
        rows(ann=1, bob=2),
        rows(ann=1, cy=2, bob=2),
        rows(ann=1, cy=2, bob=3),
        ("changed", (13, 16), ["2"]),
    ),
    "a new case has the old text": (
        (6, 6),
        go("switch verb {", "case Write:", "\treturn deny()", "}"),
        go("switch verb {", "case Write:", "\treturn allow()", "case Purge:", "\treturn deny()", "}"),
        ("changed", (6, 6), ["1"]),
    ),
    "a check now follows another call": (
        (5, 7),
        go("err = verify(sig)", *CHECK),
        go("_ = verify(sig)", "err = audit(user)", *CHECK),
        ("gone", None, ["1"]),
    ),
    "a block is put above an edited condition": (
        (4, 4),
        go("if cold(oven) {", "\tspark(gas)", "}"),
        go("if open {", "\tshut(door)", "}", "if heat < target {", "\tspark(gas)", "}"),
        ("changed", (7, 7), ["1"]),
    ),
    "an idiom is new to another package": (
        (4, 5),
        go(*IDIOM, "spark(ctx)", *IDIOM, "spin(ctx)"),
        {"a.go": go("spark(ctx)", "spin(ctx)"), "b/b.go": go(*IDIOM).replace("Run", "Light")},
        ("gone", None, ["1"]),
    ),
    "lines are extracted, and then edited": (
        (5, 6),
        go("open(door)", *HASHING, "shut(door)"),
        go("open(door)", "note()", "shut(door)", "}\n\nfunc note() {", *HASHING).replace("\t}", "}"),
        go("open(door)", "note()", "shut(door)", "}\n\nfunc note() {", HASHING[0], "record(sum)").replace("\t}", "}"),
        ("changed", (10, 11), ["1", "2"]),
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_line_is_known_by_its_block(tmp_path, case):
    lines, *versions, expected = CASES[case]
    assert verdict_after(tmp_path, lines, *versions) == expected


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.yaml", containers(web="no"), containers(web="yes", proxy="no")),
        ("a.yaml", containers(web="no", db="yes"), containers(web="yes", db="no")),
        ("a.md", "## Write\n\nAuth: required\n", "## Write\n\nAuth: none\n\n## Purge\n\nAuth: required\n"),
    ],
)
def test_so_is_one_under_a_key_or_a_heading(tmp_path, path, before, after):
    assert verdict_after(tmp_path, (3, 3), before, after, path=path) == ("changed", (3, 3), ["1"])
