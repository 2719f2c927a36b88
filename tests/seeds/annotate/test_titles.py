"""A title says what holds the match or the change, or says less."""

import pytest
from books import GLOSSARY, book_of, excerpt
from repositories import Book, Repo

from seedbook.base.core.model import FileFacts, Hunk, Seed
from seedbook.seeds.annotate.seeds import annotate_seed

SUITE_HEADING = 'var _ = Describe("Oven", func() {'
SUITE = f"""package oven

{SUITE_HEADING}
\tloaf := Loaf{{
\t\tName: "rye and wheat",
\t}}
\ttestCases := []struct{{}}{{}}

\tIt("bakes", func() {{
\t\twarm()
\t\twait()
\t\tbake(loaf)
\t\twait()
\t\tcool()
\t}})
}})
"""


def title(text, **fields):
    return book_of(excerpt(text, **fields)).seeds[0].excerpts[0].title


@pytest.mark.parametrize(
    ("heading", "text", "expected"),
    [
        ("func ended() {", " \n-var low = 1\n+var low = 2", "Changes var low"),
        ("func ended() {}", " \n-// A remark.\n+// Another.\n \n func next() {", "Changes “// A remark.”"),
        ("func ended() {", " }\n \n const (\n-\tlow = 1\n+\tlow = 2", "Changes const low"),
        ("type (", " \t\tLow int\n+\t\tHigh int\n \t}", "Adds “High int”"),
        ("func (r *Rack) Hold[T any](t T) {", " loop:\n \tfor {\n-\t\ta()\n+\t\tb()", "Changes “a()”"),
        ("func (r *Rack) Hold[T any](t T) {", " \ta()\n loop:\n-\tb()\n+\tc()", "Changes Rack.Hold"),
        ("func a() {", " \ts := `\n func quoted() {\n-\tb()\n+\tc()\n `", "Changes func a"),
        ("", "+type New int\n \n-func (Old) Go() {\n+func (New) Go() {", "Changes type New, New.Go, Old.Go"),
        ("", "-func a() {}\n \n+func b() {}", "Changes func b, func a"),
        (SUITE_HEADING, " \t\twarm()\n-\t\tbake()\n+\t\tburn()", "Changes Describe “Oven”"),
        (SUITE_HEADING, ' \tIt("bakes", func() {\n-\t\tbake()\n+\t\tburn()', "Changes It “bakes”"),
        (SUITE_HEADING, ' \tIt("bakes", func() {\n \t})\n-\ta()\n+\tb()', "Changes Describe “Oven”"),
        (SUITE_HEADING, ' \t})\n+\tIt("cools", func() {\n+\t\tcool()\n+\t})', "Adds It “cools”"),
        ("func TestOven(t *testing.T) {", ' \tt.Run("hot", func(t *testing.T) {\n+\t\ta()', "Changes t.Run “hot”"),
        ("var _ Baker = &Oven{", "-\tlow: 1,\n+\tlow: 2,", "Changes “low: 1,”"),
    ],
)  # fmt: skip
def test_a_hunk(heading, text, expected):
    assert title(text, language="diff", hunk=Hunk(heading=heading)) == expected


@pytest.mark.parametrize(
    ("text", "language", "line", "expected"),
    [
        ("func old() {\n}\n\n// Deprecated: use bake.", "go", 4, "Deprecated: use bake."),
        ("\tpreheatTheOven()\n\tbake(loaf) // now\n}\n\nfunc next() {", "go", 2, "bake(loaf)"),
        ("Let it rise.\n\n## Baking\n\nBake it.", "markdown", 1, "Let it rise."),
        ("## Rising\n\n## Baking\n\nBake it.\n\n## Cooling", "markdown", 5, "Mentions Bake under “Baking”"),
        ("# warm it first\nwarm\n```\nBake it.", "markdown", 4, "Mentions Bake"),
    ],
)
def test_a_match(text, language, line, expected):
    assert title(text, language=language, matched=(line,)) == expected


def test_a_suite_is_not_named_after_a_fixture():
    assert title(SUITE.partition("\n\n")[2].rstrip()) == "Describe “Oven”"


def test_lines_that_run_into_the_next_suite_are_not_said_to_be_in_the_first():
    text = f"\twarm()\n}}\n\n{SUITE_HEADING}"
    assert title(text, facts=FileFacts(enclosing="func heat")) == "End of func heat, then Describe “Oven”"


def test_a_function_that_an_earlier_hunk_renamed_is_not_said_to_be_new():
    text = " \twarm()\n+}\n+\n+func bake() {\n \tcool()"
    fields = {"hunk": Hunk(heading="func bake() {"), "facts": FileFacts(enclosing="func heat")}
    assert title(text, language="diff", **fields) == "Changes func heat, func bake"


def test_a_sync_tells_which_test_holds_the_lines(tmp_path):
    repo, book = Repo(tmp_path / "repo", {"oven_test.go": SUITE}), Book(tmp_path / "book", {})
    repo.commit({"oven_test.go": SUITE.replace("cool()", "cool()\n\t\tslice()")})
    book.add(repo, "oven_test.go:11-12")
    book.run("add", repo, "--diff", "HEAD", "--to", "change.diff")
    seed = annotate_seed(Seed("a", "grep", (), tuple(book.read())), GLOSSARY)
    assert {each.title for each in seed.excerpts} == {"In It “bakes”", "Changes It “bakes”"}


def test_a_member_is_named_with_its_type(tmp_path):
    repo = Repo(tmp_path / "repo", {"a.go": "package a\n\ntype Oven struct {\n\t// Low is low.\n\tLow int\n}\n"})
    book = Book(tmp_path / "book", {})
    book.add(repo, "a.go:4-5")
    assert book_of(*book.read()).seeds[0].excerpts[0].title == "Oven.Low"
