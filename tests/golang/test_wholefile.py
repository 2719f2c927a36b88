"""A complete file's declarations, and the colours of names."""

import pytest

from seedbook.core.model import Opening
from seedbook.core.tokens import CALL, DECLARED, NAMED_TYPE
from seedbook.golang.lexer import lex_go
from seedbook.golang.wholefile import GoFile

FILE = """\
package p

var trailing = 1 // its own
// Take takes.
//
// More.
func (b *Budget[K, V]) Take(
\tn int,
) error {
\treturn nil
}
// not its own

const (
\t// A is first.
\tA, B = 1, 2
\tC    = `
func inString() {
` +
\t\t"x"
)

var handler =
\tfunc() {}
"""


def test_each_declaration_has_its_own_comment_and_no_other():
    file = GoFile(FILE.split("\n"))
    assert (file.whole, file.package) == (True, "p")
    assert [(each.label, each.extent) for each in file.declarations] == [
        ("var trailing", (3, 3)),
        ("Budget.Take", (4, 11)),
        ("const A", (15, 16)),
        ("const B", (15, 16)),
        ("const C", (17, 20)),
        ("var handler", (23, 24)),
    ]
    assert [file.extent_at(line) for line in (1, 5, 12, 18)] == [None, (4, 11), None, (14, 21)]


@pytest.mark.parametrize(
    "newer",
    [
        "func (b Box) Map[V any](v V) V { return v }",
        "var lim = new(base(3))",
        "func f() ?int {\n\tx := g()?\n\treturn match x { _ => |y| y }\n}",
        "type Colour enum {\n\tRed | Green\n}",
    ],
)
def test_syntax_that_go_has_yet_to_gain_spoils_nothing(newer):
    file = GoFile(f"package p\n\nfunc first() {{}}\n\n{newer}\n\nfunc last() {{}}".split("\n"))
    assert file.whole
    assert [each.name for each in file.declarations][::2] == ["first", "last"]


@pytest.mark.parametrize(
    ("code", "declared", "calls", "types"),
    [
        ("func (b *Budget) Take(c time.Clock, xs ...Item) (*Grant, error) {", "Take", "", "Budget Clock Item Grant"),
        ("type Pool struct{ byName map[Key][]*Conn }", "Pool", "", "Key Conn"),
        ("\treturn wrap(b.next(a*c, *p), Grant{n: x * y}).(*Held)", "", "wrap next", "Grant Held"),
        ("\tgo func(w Worker) { for _, v := range xs { use(v) } }", "", "use", "Worker"),
    ],
)
def test_declared_names_calls_and_types_are_told_apart(code, declared, calls, types):
    (tokens,) = lex_go([code], Opening.CODE)
    found = [" ".join(text for kind, text in tokens if kind == role) for role in (DECLARED, CALL, NAMED_TYPE)]
    assert found == [declared, calls, types]
