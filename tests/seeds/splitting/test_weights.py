"""The table of weights: each key is a clue that can occur, wording is no part of it, and it cuts well."""

import random
from itertools import pairwise, product

import pytest
from sites import REPOSITORY

from seedbook.seeds.splitting import phrases
from seedbook.seeds.splitting.cuts import WEIGHTS, find_gaps
from seedbook.seeds.splitting.evidence import EvidenceFinder
from seedbook.seeds.splitting.paragraphs import read_paragraphs

STATEMENTS = [
    "run(item)",
    "if ok {\n\t\trun()\n\t}",
    "run(\n\t\tone,\n\t)",
    "// Walks the tree.",
    "defer done()",
    "item := next()",
    "var count int",
    "count = 1",
    "Limit = 1",
    "return item",
    "for range all {\n\t}",
    "switch kind {\n\t}",
    "Name string",
    "Name: name,",
    "first,",
    "{\n\t\t1,\n\t},",
    "Close() error",
    '"os"',
    '"example.org/a/b"',
    "a.b[c]",
    "text := `\nwords`",
]
OPENERS = ["run(func() {", "for {", "if ok {", "} else {", "}(func() {", "x := func() {", "case 1:"]
CLOSERS = ["}", ")", "},", "} else {", "case 1:", "again:"]
DECLARATIONS = [
    "func Parse() {",
    "func (p *Pool) Get() {",
    "func TestParse(t *testing.T) {",
    "type Pool struct {",
    "var limit = T{",
]
ABOVE_AND_BELOW = [
    *(f"\t{each}" for each in STATEMENTS),
    *(f"{each}\n}}" for each in DECLARATIONS),
    "package pool",
    'import (\n\t"sync"\n)',
    "// Lease lends.\nfunc (l *Lease) Parse() error {\n\tsync.Do(Pool)\n\treturn nil\n}",
    "\trun()\n\tt.Fatal(p.size)\n}",
    "// Copyright 2026 The Authors.",
    "// Copyright 2026 The Authors",
    "//go:build linux",
]
ABOVE = [*DECLARATIONS, *(f"\t\trun()\n\t{each}" if each[0] == "}" else f"\t{each}" for each in OPENERS)]
BELOW = [*CLOSERS, "\t\trun(item)"]
PROSE = ["## Use", "```go", "| a | b |", "- one more thing", "---", "It uses `Get` to lend.", "see `Get` for more"]
LONG = "The pool lends each of its connections to one caller at a time and"
TEXTS = [LONG, "It lends them.", "\t\t\tlike this:", "} and then {"]
FRAMES = [
    *product(["/*\n{}", "{}"], ["{}\n*/\nvar a int", "{}"]),
    *product(["var usage = `\n{}", "{}"], ["{}\n`\nvar a int", "{}"]),
    ("/*\nCopyright 2026 The Authors.\n{}", "{}\n*/"),
    ("/*\nCopyright 2026 The Authors. All rights reserved.\n{}", "{}\nAll rights reserved.\n*/"),
    ("# The pool\n{}", "{}\n## The end"),
]
EDGES = [
    "/*\nIt lends.",
    "It lends.\n*/",
    "var usage = `\nIt lends.",
    "It lends.\n`)\n\trun()\n}",
    "## Use `Get`\n```go",
    "}",
]
OTHERS = [
    "func a() {\n\n\trun()\n}\n\nfunc b() {\n\n\trun()\n}\n\n\nfunc c() {}\n\n\nfunc d() {}\n\n\nfunc e() {}",
    "\terr := open()\n\tn := 1\n\tuse(n)\n\n\tif err != nil {\n\t\tuse(n, first, second, x.y)\n\t}",
    "func f() error {\n\treturn err\n}\n\n\t\t\trun()\n\n\t\t\trun()\n\t\t}",
    "func f() error {\n\tif ok {\n\t\treturn err\n\t}\n\n\treturn nil\n}",
    "\tt.Fatal(err)\n\n\treturn nil",
    "\tx := a +\n\n\tb",
    f"// Get lends one.\n// {LONG}\n\n// and more. So it goes.\nvar a int\n// It ends.\n\n//\n// +optional\n//",
    "// +optional\n\n/*\nA word.\n*/\nvar a int\n//\n\nvar b int",
    f"// {LONG}\n// A does.\ntype A int\n\n// {LONG}\n// B does.\ntype B int\n\nvar c int\n\ntype A int",
    "func TestA() {}\n\nfunc TestB() {}\n\nfunc (p *P) A() {}\n\nfunc (p *P) B() {}\n\nvar a int\n\nvar b int",
    "\tp.mu.Lock()\n}\n\nfunc (p *P) A() {}",
    "run()\n\nrun()\n\n// The end.",
    '\t"os"\n)\n\nvar mu sync.Mutex',
    "\tA struct {\n\t}\n\n\tB int\n\n\tC int\n\n\ttype T int",
    "\tif ok {\n\t}\n\n\t// A word.\n\n\tLimit = 1",
    "// A word.\n\n// Package a lends.\npackage a",
    "var a int\n\n// Copyright 2026 The Authors.\n\n// Package a lends.\n\npackage a",
    *(f"{end}\n\n// A word.\n\npackage a" for end in ("var a int", 'import "os"', "func (p P) A() {}", "\trun()\n}")),
    "var a int\n\n// A word.\n\n// Copyright 2026 The Authors.",
    "# Use\n```go\nget()\n\nput()\n```\n## More\n\n\n## Yet more",
    "\t\t// One.\n\t\t// Two.\n\t\trun()\n\n## Use `Get`\n## More",
]


def dumps():
    for above, below in product([*ABOVE_AND_BELOW, *ABOVE], [*ABOVE_AND_BELOW, *BELOW]):
        yield f"func first() {{}}\n\n{above}\n\n{below}"
    for above, below in product(PROSE, repeat=2):
        yield f"# The pool\n{above}\n\n{below}\n## The end"
    for (opening, closing), above, below in product(FRAMES, TEXTS, TEXTS):
        yield f"{opening.format(above)}\n\n{closing.format(below)}"
    for edges in product(EDGES, repeat=2):
        yield from (between.join(edges) for between in ("\n\n", "\n\nSo it goes on.\n\nAnd on it goes.\n\n"))
    for statements in product(STATEMENTS, repeat=2):
        yield "\t{}\n\n\t// Goes on.\n\n\t{}".format(*statements)
    yield from OTHERS


def clues_in(dump):
    paragraphs = read_paragraphs(dump.split("\n"))
    finder = EvidenceFinder(paragraphs)
    return {clue for gap in range(1, len(paragraphs)) for clues in finder.evidence(gap) for clue in clues}


def test_every_key_is_a_clue_that_occurs_and_every_clue_has_words():
    found = set().union(*map(clues_in, dumps()))
    assert sorted(WEIGHTS.keys() - found) == []
    nouns = {name: map(phrases._NOUNS.get, phrases._SLOT.findall(text)) for name, text in phrases._PHRASES.items()}
    assert sorted(found - {" ".join(each) for name in nouns for each in product([name], *nouns[name])}) == []


def excerpts_by_seed():
    """Our own seeds are cut rightly, as test_cuts.py shows."""
    for path in sorted((REPOSITORY / "seeds").glob("*.txt")):
        lines = path.read_text("utf-8").strip("\n").split("\n")
        starts = [1, *(gap.line for gap in find_gaps(lines, {}) if gap.cut), len(lines) + 2]
        yield [lines[start - 1 : stop - 2] for start, stop in pairwise(starts)]


def test_other_wording_moves_no_cut(monkeypatch):
    lines = [line for seed in excerpts_by_seed() for excerpt in seed for line in (*excerpt, "")]
    before = find_gaps(lines, {})
    monkeypatch.setattr(
        phrases, "_PHRASES", {name: f"{phrase}, so to say" for name, phrase in phrases._PHRASES.items()}
    )
    monkeypatch.setitem(phrases._NOUNS, "kind", dict.fromkeys(phrases._NOUNS["kind"], "a line"))
    monkeypatch.setattr("seedbook.seeds.splitting.cuts.worded", phrases.worded.__wrapped__)  # without its cache
    after = find_gaps(lines, {})
    assert after != before
    assert [(gap.cut, gap.doubtful) for gap in after] == [(gap.cut, gap.doubtful) for gap in before]


@pytest.mark.parametrize(("most_trimmed", "floor"), [(0, 0.97), (3, 0.95)])
def test_accuracy_on_our_excerpts_shuffled_and_trimmed(most_trimmed, floor):
    """Boundary F1."""
    rng = random.Random(0)
    excerpts = [excerpt for seed in excerpts_by_seed() for excerpt in seed]
    right = claimed = 0
    for _ in range(60):
        lines, truth = [], set()
        for excerpt in rng.sample(excerpts, 8):
            trim = min(most_trimmed, len(excerpt) // 3)
            text = "\n".join(excerpt[rng.randint(0, trim) : len(excerpt) - rng.randint(0, trim)]).strip("\n")
            truth |= {len(lines) + 1} - {1}
            lines += [*text.split("\n"), ""]
        cuts = {gap.line for gap in find_gaps(lines, {}) if gap.cut}
        right, claimed = right + len(cuts & truth), claimed + len(cuts) + len(truth)
    assert 2 * right / claimed >= floor
