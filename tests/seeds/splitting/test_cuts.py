import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sites import REPOSITORY, Site

from seedbook.base.core.origin import Opening
from seedbook.base.golang.opening import opening_of
from seedbook.seeds.splitting.cuts import find_gaps
from seedbook.seeds.splitting.language import language_of
from seedbook.seeds.splitting.term import search_term

EXCERPTS = {
    "000_40cfb45554b80945.txt": [
        (1, 19),
        (21, 25),
        (27, 28),
        (30, 39),
        (41, 50),
        (52, 59),
        (61, 70),
        (72, 81),
        (83, 90),
        (92, 104),
    ],
    "001_2a0417d640572a72.txt": [
        (1, 1),
        (3, 6),
        (8, 13),
        (15, 19),
        (21, 27),
        (29, 34),
        (36, 52),
        (54, 70),
        (72, 72),
        (74, 83),
    ],
    "002_708b3f2372aa3975.txt": [
        (1, 8),
        (10, 19),
        (21, 29),
        (31, 40),
        (42, 50),
        (52, 61),
        (63, 74),
        (76, 91),
        (93, 99),
        (101, 109),
    ],
}
FIRST, SECOND, THIRD = EXCERPTS

WHOLE_FILE = """\
// Copyright 2024 The Authors.

// Package retry spends budgets.
package retry

import "fmt"

const usage = `
Usage:

    retry [flags]

package main
`

func Area(r float64) float64 {
\treturn r * r
}

type Zebra struct{ stripes int }

/*
func old() {

*/

func TestNothing(t *testing.T) {
\tfmt.Println("}")
}"""

BUDGET = """\
func (b *Budget) Take() error {
\tb.mu.Lock()
\tremaining := b.tokens - 1

\tif remaining < 0 {
\t\treturn errExhausted
\t}
\tb.tokens = remaining
\treturn nil
}"""


def lines_of(name):
    return (REPOSITORY / "seeds" / name).read_text("utf-8").split("\n")


def excerpts_of(name):
    return [lines_of(name)[first - 1 : last] for first, last in EXCERPTS[name]]


def cuts(lines, settled=None):
    return [gap.line for gap in find_gaps(lines, settled or {}) if gap.cut]


def gap_between(above, below):
    line = above.count("\n") + 3
    return next(gap for gap in find_gaps(f"{above}\n\n{below}".split("\n"), {}) if gap.line == line)


@pytest.mark.parametrize("name", EXCERPTS)
@pytest.mark.parametrize("tab", ["\t", "  ", "    ", " " * 8])
def test_our_seeds_come_apart_unaided(name, tab):
    lines = [line.replace("\t", tab) for line in lines_of(name)]
    assert cuts(lines) == [first for first, _ in EXCERPTS[name][1:]]


@pytest.mark.parametrize("name", EXCERPTS)
def test_trailing_spaces_and_outer_blank_lines_change_nothing(name):
    clean = find_gaps(lines_of(name), {})
    padded = find_gaps(["", " ", *(line + " \t" for line in lines_of(name)), "", ""], {})
    assert [(gap.line - 2, gap.cut, gap.reasons) for gap in padded] == [(g.line, g.cut, g.reasons) for g in clean]


def test_few_of_our_gaps_are_doubtful():
    assert sum(gap.doubtful for name in EXCERPTS for gap in find_gaps(lines_of(name), {})) <= 3


def test_our_excerpts_have_their_languages_and_openings():
    excerpts = {(name, first): lines_of(name)[first - 1 : last] for name in EXCERPTS for first, last in EXCERPTS[name]}
    others = {place: language for place, lines in excerpts.items() if (language := language_of(lines)) != "go"}
    assert others == {(FIRST, 27): "markdown", (SECOND, 1): "text", (SECOND, 72): "markdown"}
    openings = {place: opening_of(lines) for place, lines in excerpts.items() if place not in others}
    inside = {place: opening for place, opening in openings.items() if opening is not Opening.CODE}
    assert inside == dict.fromkeys([(SECOND, 36), (SECOND, 54), (THIRD, 76)], Opening.COMMENT)


def test_our_seeds_have_their_terms():
    assert [search_term(excerpts_of(name)) for name in EXCERPTS] == ["Controller", "noderesources", "listers"]


@pytest.mark.parametrize(
    ("above", "below", "reason"),
    [
        (BUDGET, "\t\t\tcount++\n\t\t}", "the indentation jumps in"),
        (BUDGET, "package clock", "a file's header follows code"),
        (BUDGET, 'import "time"', "imports follow other code"),
        (BUDGET, BUDGET, "a declaration is repeated"),
        (BUDGET, "## Changes\n- Fixed the [clock](https://example.org) again", "code gives way to prose"),
        (BUDGET, "under the License.\n*/", "code gives way to a block comment"),
        ('import (\n\t"fmt"', "\treturn nil\n}", "the two sides stand in different sorts of block"),
        ("func f() int {\n\treturn 1", "\tx := 2\n\tuse(x)", "code follows a return"),
        ("type A struct {\n\tName string", "\tName string\n}", "a field is repeated"),
    ],
)
def test_a_cut_names_its_reason(above, below, reason):
    gap = gap_between(above, below)
    assert gap.cut
    assert reason in gap.reasons


@pytest.mark.parametrize(
    "text",
    [
        BUDGET,
        'import (\n\t"fmt"\n\n\t"example.org/clock"\n)',
        "switch kind {\ncase ticking:\n\tstopClock(kind)\n\ncase stopped:\n\tstartClock(kind)\n}",
        "\tconfig := `\nretry:\n  budget: 3\n\nretry:\n  budget: 4\n`\n\tparse(config)",
        "limitations under the License.\n*/\n\npackage clock",
        "// Wind.\nfunc (c *Clock) Wind(key *Key,\n\tturns int) error {\n\n\tif turns > 0 {\n\t\tc.wind(key, turns)",
    ],
)
def test_code_that_runs_on_is_not_cut(text):
    assert cuts(text.split("\n")) == []


def test_a_close_call_is_doubtful_and_tells_both_sides():
    gap = gap_between(
        "func Area(r Radius) Size {\n\treturn r * r\n}", "func Greet(who Person) {\n\twave(who)\n\trest()"
    )
    assert gap.doubtful
    assert gap.reasons[-1].startswith("but ")


def test_whole_functions_of_different_files_come_apart_and_none_is_torn():
    functions = [
        "func parsePort(address string) int {\n\t_, port := splitHost(address)\n\n\treturn atoi(port)\n}",
        "func (c *Canvas) Fill(colour RGBA) {\n\n\tdraw.Draw(c.image, c.bounds, colour)\n}",
        "func median(samples []float64) float64 {\n\tsort.Float64s(samples)\n\treturn samples[len(samples)/2]\n}",
    ]
    assert cuts("\n\n".join(functions).split("\n")) == [7, 12]


def test_wider_spaces_mark_the_cuts():
    functions = [f"func {name}() {{\n\tbegin()\n\n\tfinish()\n}}" for name in ("One", "Two", "Three")]
    assert cuts("\n\n\n".join(functions).split("\n")) == [8, 15]


def test_a_whole_file_stays_whole():
    gaps = find_gaps(WHOLE_FILE.split("\n"), {})
    assert {(gap.cut, gap.doubtful, gap.reasons) for gap in gaps} == {
        (False, False, ("the seed is one complete Go file",))
    }


def test_two_whole_files_come_apart():
    assert WHOLE_FILE.count("\n") + 3 in cuts(f"{WHOLE_FILE}\n\n{WHOLE_FILE}".split("\n"))


def test_settled_gaps_are_obeyed():
    lines = lines_of(THIRD)
    assert set(cuts(lines, {3: True, 5: True, 10: False})) ^ set(cuts(lines)) == {3, 5, 10}
    assert cuts(WHOLE_FILE.split("\n"), {6: True}) == [6]


def test_a_large_dump_is_cut_like_its_parts():
    one = [*lines_of(THIRD), ""]
    expected = [first + copy * len(one) for copy in range(40) for first, _ in EXCERPTS[THIRD]]
    assert cuts(one * 40) == expected[1:]


@pytest.mark.parametrize("unit", ["a", "a ", "(", '\\"', "`", "/*", "aB", "a.", "a, ", "*", "[", " ", "'", "x := "])
def test_lines_of_100_kb(unit):
    line = "x" + unit * (100_000 // len(unit)) + "x"
    lines = ["func f() {", f"\t{line}", "", f"\t{line}", "}", "", f"// {line}", "", line]
    assert [gap.line for gap in find_gaps(lines, {})] == [4, 7, 9]
    assert language_of(lines[:2]) in ("go", "markdown", "text")


def test_the_order_of_sets_changes_nothing():
    program = (
        "import json; from seedbook.seeds.splitting.cuts import find_gaps; print(find_gaps(json.loads(input()), {}))"
    )
    lines = json.dumps([line for name in EXCERPTS for line in (*lines_of(name), "")])
    outputs = {
        subprocess.check_output([sys.executable, "-c", program], input=lines, text=True, env={"PYTHONHASHSEED": seed})
        for seed in "12"
    }
    assert len(outputs) == 1


SCRAPS = ["", "", " ", "\t", "`", "```", "/*", "*/", "//", '"', "}", ")", "func f() {", "import (", "package p", "# A"]
ANY_LINE = st.one_of(
    st.lists(st.sampled_from([*SCRAPS, "case x:", "return", "var ", "x := ", "a b"]), max_size=3).map("".join),
    st.sampled_from([line for name in EXCERPTS for line in lines_of(name)]),
    st.text(st.characters(exclude_characters="\n"), max_size=12),
)


@given(st.lists(ANY_LINE, max_size=60), st.dictionaries(st.integers(1, 60), st.booleans(), max_size=3))
def test_any_text_has_a_gap_at_each_blank_line(lines, settled):
    settled = {line: cut for line, cut in settled.items() if line <= len(lines)}
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]
    gaps = find_gaps(lines, settled)
    assert [gap.line for gap in gaps] == sorted({n for n in filled[1:] if not lines[n - 2].strip()} | set(settled))
    assert all(gap.cut == settled[gap.line] if gap.line in settled else gap.reasons for gap in gaps)
    assert language_of(lines) in ("go", "markdown", "text")
    term = search_term([[line] for line in lines])
    assert term is None or any(term in line for line in lines)


def test_the_manuals_example(tmp_path):
    manual = (REPOSITORY / "docs/manual/splitting.md").read_text("utf-8")
    examples = dict(re.findall(r'^```\w+ title="(.*?)"\n(.*?)^```$', manual, re.DOTALL | re.MULTILINE))
    site = Site(tmp_path).write({"shapes.txt": examples["shapes.txt"]})
    assert set(examples["What split says"].splitlines()) <= set(site.seedbook("split", "shapes.txt").stdout.split("\n"))
    site.write({"shapes.txt.notes.md": examples["shapes.txt.notes.md"]})
    excerpts = json.loads(site.seedbook("split", "shapes.txt", "--json").stdout)
    assert [excerpt["seed_lines"] for excerpt in excerpts] == [[1, 7], [9, 10]]
