import pytest

from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import COMMENT, STRING
from seedbook.base.golang.lexer import lex_go
from seedbook.base.golang.opening import opening_of
from seedbook.seeds.splitting.language import language_of
from seedbook.seeds.splitting.term import search_term

CODE, IN_COMMENT, IN_STRING = Opening.CODE, Opening.COMMENT, Opening.RAW_STRING

GO = [
    ("x := 1", CODE),
    ("go run(ctx)", CODE),
    ("return -x", CODE),
    ("still a comment, for now\n*/\nvar x int", IN_COMMENT),
    ("*/\n\npackage p", IN_COMMENT),
    (" * Unless required by applicable law\n * or agreed to in writing\n */", IN_COMMENT),
    (
        'Licensed under the Apache License, Version 2.0 (the "License");\nYou may obtain a copy of the License',
        IN_COMMENT,
    ),
    ("/*\nCopyright 2024 The Authors.", CODE),
    ('glob := "*/*.go" // or */ alone', CODE),
    ("  replicas: 3\n`\n\tcheck(want)", IN_STRING),
    ("b\n`,\n\t\t\twant: `\nc", IN_STRING),
    ("func main() {}\n`)\n\tif err != nil {", IN_STRING),
    ("\tSELECT name FROM users\n\tWHERE id = $1 AND age > $2", IN_STRING),
    ("const usage = `\nUsage: retry [flags]", CODE),
    ("\tquery := `SELECT name", CODE),
    ('\tName string `json:"name"`\n\tAge  int    `json:"age"`', CODE),
    ("// Use `go vet` to check it, and see [the docs](https://go.dev).\nfunc Vet() {}", CODE),
    ("if r == '`' {\n\treturn\n}", CODE),
    ("func f() {\n\tx := prepare('old', 1)\n\tuse(x)\n}", CODE),
    ("// x\nvar cafe\u0301 = 1", CODE),
    ("\tpoints := [][]float64{{-1, .5}}", CODE),
]


@pytest.mark.parametrize(("text", "opening"), GO)
@pytest.mark.parametrize("line_end", ["", "  "])
def test_where_go_starts(text, opening, line_end):
    lines = [line + line_end for line in text.split("\n")]
    assert (language_of(lines), opening_of(lines)) == ("go", opening)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("## Upgrading\n\nStop the server first.", "markdown"),
        ("- Fixed a leak in the pool ([#12](https://example.org/12))", "markdown"),
        ("Call it so:\n\n```go\nx := retry.New()\n```", "markdown"),
        ("Set `budget` to zero and nothing is retried.", "markdown"),
        ("| Flag | Default |\n|---|---|", "markdown"),
        ("A. Person <a@example.org> 1700000000 +0100", "text"),
        ("We talked about this on Monday, and agreed to wait.", "text"),
        ("go test ./...", "text"),
        ("make build\n./run.sh", "text"),
        ("kubectl apply -f pod.yaml", "text"),
        ("kind: Pod\nmetadata:\n  name: web", "text"),
    ],
)
def test_what_is_not_go(text, language):
    assert language_of(text.split("\n")) == language


@pytest.mark.parametrize(
    ("text", "comments", "strings"),
    [
        ("still a comment\n*/\nvar x int", ["still a comment", "*/"], []),
        ("x := 1 /* cut\noff", ["/* cut", "off"], []),
        ("a: 1\n`\nb := `\nc // d", [], ["a: 1", "`", "`", "c // d"]),
    ],
)
def test_a_cut_literal_keeps_its_colour(text, comments, strings):
    lines = text.split("\n")
    tokens = [token for line in lex_go(lines, opening_of(lines)) for token in line]
    assert [text for kind, text in tokens if kind == COMMENT] == comments
    assert [text for kind, text in tokens if kind == STRING] == strings


def term_of(*lines):
    return search_term([[line] for line in lines])


def test_the_term_is_found_inside_names_and_spelt_as_it_mostly_stands():
    uses = ["newRetryBudget()", "a.RetryBudget", "// a retrybudget", "var RetryBudgets", "oldRetryBudget = 1"]
    assert term_of(*uses) == "RetryBudget"


def test_one_stray_excerpt_does_not_hide_the_term():
    assert term_of(*(f"lease{number}()" for number in range(9)), "nothing") == "lease"


@pytest.mark.parametrize(
    "lines",
    [
        [],
        ["retryBudget"],
        ["retryBudget := 1", "use(retryBudget)"],
        ["retryBudget := 1"] * 9,
        [f"return {name}, nil" for name in "abcdefghij"],
        [f"func {name}() (string, error)" for name in "abcdefghij"],
        ["lease", "lease()", "clock", "pool", "queue", "timer"],
    ],
)
def test_no_term_where_none_is_evident(lines):
    assert term_of(*lines) is None
