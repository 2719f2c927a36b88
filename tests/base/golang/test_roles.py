"""What a line does with the name X is a fact of its syntax, or is not said."""

import re

import pytest

from seedbook.base.golang.masking import blanked
from seedbook.base.golang.roles import role_of

CASES = {
    "declared": [
        "package X",
        "func X[T any](a T) {",
        "func (r *Rack[T]) X(",
        "type X = Y",
        "var a, X []int",
        '\tX, b *int `json:"x"`',
        "\tX func(int) error",
        "func f(a int, X ...string) (err error) {",
        "func f() (X map[string]int, err error) {",
        "\tif a, X := f(); a {",
        "\tfor _, X := range all {",
        "const (\n\tA = iota\n\tX",
        "\tvar (\n\t\tX = 1",
        "\tX = 1\n)",
        "\tX = 1\n\n\tB Speed = 2",
        "\tX(ctx context.Context)",
        "\tX() error",
        "\tX()\n\tLen() int",
        "type T interface {\n\tX()",
    ],
    "set": [
        "\ta.b[i].X, err = f()",
        "\t(*a).X += 2",
        "\tX++",
        "\tif X = f(); ok {",
        "\tif ok {\n\t\tX = 1",
        "\tX = 1\n}",
        "\t\tX: 1,",
        "\treturn &T{a: 1, X: f(2)}, nil",
        "\tl := List[int]{\n\t\tX: 1,",
    ],
    "given a value": ["\tX = 1"],
    "called": [
        "\tdefer a.X()",
        "\tX(a, 1)",
        "\tX()\n\treturn",
        "func f() {\n\tX()",
        "\t\tX(Low),\n\t\tfunc(a int) error {",
        "\ta.B().\n\t\tX(Low)",
        "\ts := X[string](a)",
        "\tn := X(a) * 2",
    ],
    "read": [
        "\tf(&a.X)",
        "\t*a.X = 1",
        "\ta.X[key] = 1",
        "\ta.X.b = 1",
        "\tb[X] = 1",
        "\tif a.X == 1 || X >= 2 {",
        "\tn := X * b",
        "\tX <- b",
        "\tcase a, X:",
        "\tb = a[X:2]",
        "\tm := map[Speed]int{\n\t\tX: 1,",
        "\tm := [...]string{X: a}",
        "\t\tpkg.X: 1,",
        "\t\tX: 1,\n\t\tpkg.Y: 2,",
        "\tvar a X = 1",
        "func f(a X, b int) {",
        "\tf := func(a int) X {",
    ],
    "used": ["\tX()", "\tX.Do()", "type T struct {\n\tX\n}", "\tb := []X(nil)", "\tX[i](a)", "X is the default one."],
}


def role(text, keywords=()):
    code = blanked(text.split("\n"))
    index, match = next((index, match) for index, line in enumerate(code) if (match := re.search(r"\bX\b", line)))
    return role_of(code, index, match.span(), keywords)


@pytest.mark.parametrize("expected", CASES)
def test_a_role(expected):
    assert {text: role(text) for text in CASES[expected]} == dict.fromkeys(CASES[expected], expected)


def test_a_declaration_elsewhere_settles_a_key_and_an_index():
    assert role("\t\tX: 1,", {"const"}) == "used"
    assert role("\t\tX: 1,", {"const", "field"}) == "set"
    assert role("\tX[Speed](a)", {"func"}) == "called"
