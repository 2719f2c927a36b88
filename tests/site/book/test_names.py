"""Where names lead when no compiler has spoken."""

import pytest
from books import book_of, excerpt

from seedbook.base.core.origin import Origin

DECLARED = """\
type Budget struct {
\tleft int
}

func (b *Budget) String() string { return "" }

func refillBucket(b *Budget) {}

var sharedBudget Budget"""


def linked(text, here="retry/b.go", there="retry/a.go", others=()):
    """The names in the text that lead into DECLARED, with their lines there."""
    declared = excerpt(DECLARED, there and Origin(there))
    book = book_of(excerpt(text, here and Origin(here)), declared, *others)
    user = book.seeds[0].excerpts[0]
    return [
        (user.excerpt.lines[link.line - 1][link.start : link.end], link.to.line)
        for link in book.names.links(user)
        if link.to.id == declared.id
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("func f(b *Budget) {\n\trefillBucket(b)\n}", [("Budget", 1), ("refillBucket", 7)]),
        ("func (r *Budget) f() {\n\tprint(r.left, r.String(), sharedBudget)\n}",
         [("Budget", 1), ("left", 2), ("String", 5), ("sharedBudget", 9)]),
        ("func f(x Other) {\n\tprint(x.String(), x.Spec.Budget, other.Budget{})\n}", []),
        ("func (r *Other) f() {\n\tprint(r.String())\n}", []),
        ("func f(sharedBudget int) {\n\trefillBucket := g\n\trefillBucket(sharedBudget)\n}", []),
        ("\tprint(sharedBudget)\n\trefillBucket(nil)", [("refillBucket", 7)]),
        ("var c = Config{\n\tBudget: 1,\n}", []),
        ("type Config struct {\n\tBudget *Budget\n}", [("Budget", 1)]),
        ('func f() {\n\tprint("Budget") // Budget\n}', []),
    ],
)  # fmt: skip
def test_a_name_is_a_link_only_where_the_text_settles_it(text, expected):
    assert linked(text) == expected


def test_a_namesake_in_another_package_is_not_linked():
    assert linked("var b Budget", here="other/b.go") == []
    assert linked("var b Budget", there="retry/a_test.go") == []


def test_without_paths_only_a_long_name_that_is_declared_once_is_linked():
    call = "func f(b Budget) {\n\trefillBucket(b)\n}"
    assert linked(call, None, None) == [("refillBucket", 7)]
    assert linked(call, None, None, [excerpt("func refillBucket() {}")]) == []


def test_a_declaration_knows_its_users():
    declared, user = excerpt(DECLARED, Origin("p/a.go")), excerpt("// f\nvar b Budget", Origin("p/b.go"))
    names = book_of(declared, user).names
    assert [(each.excerpt.id, line) for each, line in names.users(declared.id)] == [(user.id, 2)]
    assert names.users(declared.id, line=7) == []
