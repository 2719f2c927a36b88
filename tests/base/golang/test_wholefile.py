"""A complete file's declarations, and the colours of names."""

import pytest

from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import CALL, DECLARED, NAMED_TYPE
from seedbook.base.golang.lexer import lex_go
from seedbook.base.golang.outline import outline_of
from seedbook.base.golang.wholefile import GoFile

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


def test_members_have_their_owner_and_their_comment():
    text = """package p

type Oven[T any] struct {
\t// Low and High
\t// bound it.
\tLow, High int `json:"x"`
\t*sync.Mutex // held
\tdoor struct {
\t\topen bool
\t}
}

type (
\tBaker interface {
\t\tio.Closer
\t\t// Bake bakes.
\t\tBake(
\t\t\tloaf Loaf,
\t\t) error
\t}
\tTray struct{ x int; Rack[int] }
)

func (o Oven[T]) Warm() { o.Low++ }"""
    file = GoFile(text.split("\n"))
    assert [(each.keyword, each.full_name, each.extent) for each in file.members] == [
        ("field", "Oven.Low", (4, 6)),
        ("field", "Oven.High", (4, 6)),
        ("field", "Oven.Mutex", (7, 7)),
        ("field", "Oven.door", (8, 10)),
        ("interface method", "Baker.Bake", (16, 19)),
        ("field", "Tray.x", (21, 21)),
        ("field", "Tray.Rack", (21, 21)),
    ]
    assert (file.declarations[-1].label, file.declarations[-1].extent) == ("Oven.Warm", (24, 24))


@pytest.mark.parametrize(
    ("code", "labels"),
    [
        ("func (r *Rack) Hold[T any](t T) {", ["Rack.Hold"]),
        ("func (Rack[K, V]) Hold[S ~[]E, E interface{ Len() int }](s S) {", ["Rack.Hold"]),
        ("func(r*Rack)Hold(){}", ["Rack.Hold"]),
        ("func Hold[", ["func Hold"]),
        ("var low, high int", ["var low", "var high"]),
        ("func(r Rack) List[int] {", []),
        ("func(r Rack) func(int) {", []),
        ("func(r Rack) map[string]int {", []),
    ],
)
def test_a_fragment_and_a_whole_file_declare_the_same(code, labels):
    fragment = outline_of(lex_go([code], Opening.CODE), Opening.CODE)
    for found in (fragment, GoFile(["package p", code])):
        assert [each.label for each in found.declarations] == labels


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
        ("func (r *Rack) Hold[T any](t T) {", "Hold", "", "Rack T"),
        ("type Pool struct{ byName map[Key][]*Conn }", "Pool", "", "Key Conn"),
        ("\treturn wrap(b.next(a*c, *p), Grant{n: x * y}).(*Held)", "", "wrap next", "Grant Held"),
        ("\tgo func(w Worker) { for _, v := range xs { use(v) } }", "", "use", "Worker"),
    ],
)
def test_declared_names_calls_and_types_are_told_apart(code, declared, calls, types):
    (tokens,) = lex_go([code], Opening.CODE)
    found = [" ".join(text for kind, text in tokens if kind == role) for role in (DECLARED, CALL, NAMED_TYPE)]
    assert found == [declared, calls, types]
