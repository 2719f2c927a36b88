"""The notes file beside a seed."""

import pytest
from seed_files import read_folder, read_seed

from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.notes.apply import settling_line
from seedbook.seeds.reading.notes.quotes import Quotable
from seedbook.seeds.reading.sources import read_sources

DRAIN = """\
func drain(budget *Budget) error {
\tif budget.Empty() {
\t\treturn errExhausted
\t}

\t*budget = <-next
\treturn nil
}"""
REFILL = "func refill() error {\n\treturn nil\n}"
SEED = f"{DRAIN}\n\n{REFILL}\n"
CUTS = '---\ncut_before: ["func refill("]\nno_cut_before: ["*budget = "]\n---\n'
COMMIT = "0123456789abcdef0123456789abcdef01234567"


@pytest.fixture
def noted(tmp_path, monkeypatch):
    """Reads a seed with these notes, and gives it with the lines reported."""
    monkeypatch.chdir(tmp_path)

    def read(notes, seed=SEED):
        (seed,), problems = read_folder(tmp_path, {"a.txt": seed, "a.txt.notes.md": notes})
        return seed, problems

    return read


NOTES = f"""\
---
by: model-written  # a comment
cut_before: ["func refill("]
no_cut_before:
  - "*budget = "
---
# Retry budgets

The introduction.

> An ordinary quote.

## Where (*T) <b> is spent

> func drain(

Origin: https://github.com/o/r/blob/{COMMIT}/retry/budget.go#L40-L47

On *all* of it.

> if budget.Empty() {{
>     return errExhausted

On two lines.

### Still that note
"""


@pytest.mark.parametrize("saved", [NOTES, f"\n{NOTES}".replace("\n", "\r\n").encode("utf-16")])
def test_every_part_of_a_notes_file(tmp_path, saved):
    seed = read_seed(tmp_path, SEED, notes=saved)
    assert (seed.title, seed.notes_by) == ("Retry budgets", "model-written")
    assert seed.introduction == "The introduction.\n\n> An ordinary quote."
    drain, refill = seed.excerpts
    assert drain.title == "Where (*T) <b> is spent"
    assert drain.notes == (Note("On *all* of it."), Note("On two lines.\n\n### Still that note", (2, 3)))
    assert (drain.origin.path, drain.origin.lines, drain.origin.commit) == ("retry/budget.go", (40, 47), COMMIT)
    assert drain.origin_from == "notes"
    assert (refill.title, refill.notes, refill.origin) == (None, (), None)


def test_notes_pasted_with_no_break_spaces(tmp_path):
    seed = read_seed(tmp_path, REFILL, notes="## A\n> func refill".replace(" ", "\xa0"))
    assert seed.excerpts[0].title == "A"


@pytest.mark.parametrize(
    ("quote", "lines"),
    [
        ("> }\n>\n> *budget", (4, 6)),
        ("> <-next", (6, 6)),
        (">\t\t*budget = <-\n>return", (6, 7)),
        (">\n> Empty\n>", (2, 2)),
    ],
)
def test_quotes_are_literal_and_a_note_may_follow_at_once(tmp_path, quote, lines):
    seed = read_seed(tmp_path, SEED, notes=f"{CUTS}## A\n> func drain\n- a list\n{quote}\nThe note.")
    assert seed.excerpts[0].notes == (Note("- a list"), Note("The note.", lines))


def test_markdown_marks_in_a_quote_are_text(tmp_path):
    lines = ["# one", "- two", "```", "> three", "---", "<b>"]
    quote = "".join(f"> {line}\n" for line in lines)
    seed = read_seed(tmp_path, "\n".join(["zero", *lines]), notes=f"## A\n> zero\n\n{quote}\nThe note.")
    assert seed.excerpts[0].notes == (Note("The note.", (2, 7)),)


def test_a_fenced_block_in_a_note_holds_no_heading_quote_or_origin(tmp_path):
    note = "```sh\n## comment\n> output\nOrigin: header\n```\n\nText\n---"
    seed = read_seed(tmp_path, SEED, notes=f"{CUTS}## A\n> func drain\n\n{note}")
    assert (seed.excerpts[0].notes, seed.excerpts[0].origin) == ((Note(note),), None)


def test_link_definitions_reach_every_note_that_uses_them(tmp_path):
    seed = read_seed(tmp_path, SEED, notes=f"{CUTS}[Why]: https://example.com\n\n## A\n> func drain\n\nSee [why].")
    assert seed.excerpts[0].notes == (Note("See [why].\n\n[Why]: https://example.com"),)


@pytest.mark.parametrize(
    ("notes", "line", "cause"),
    [
        ("## A\n> absent", 6, "“absent” matches nothing"),
        ("## A\n> return nil", 6, "matches 2 places in the seed's excerpts (seed lines 7, 11)"),
        ("## A\n> }\n> func refill", 7, "“func refill” does not follow “}”"),
        ("## A\n> drain\n\n>\n> func drain\n> slip", 10, "“slip” does not follow “func drain” in this excerpt"),
        ("## A\n> drain\n\nSee [it](#L164).", 8, "leads to no line"),
        ("## A\n> drain\n\nOrigin: a.go:160-167\n\nSee [it](#L164).", 10, "upstream's line numbers; write #L5"),
        ("## A\n> drain\n\nOrigin: a.go:3-10\n\nSee [line 5](#L5), [this](#L6).", 10, "write #L3"),
        ("## A\n>\n", 6, "matches nothing"),
        ("## A\n> drain\n\n> return", 8, "matches 2 places in this excerpt (seed lines 3, 7)"),
        ("## A\n> drain\n\n> refill", 8, "matches nothing in this excerpt"),
        ("## A\n> drain\n```go\nx\n\n## B\n> refill\n\n", 7, "never closed"),
        ("## A\nNo quote.", 5, "no quote"),
        ("## A\n> drain\n## B\n> Empty", 7, "the heading at line 5 is about the same excerpt"),
        ("## A\n> drain\n\nOrigin: a.go\nOrigin: b.go", 9, "one origin"),
    ],
)
def test_warnings_name_the_file_and_line(noted, notes, line, cause):
    _, problems = noted(CUTS + notes)
    (warning,) = problems.warnings
    assert warning.startswith(f"a.txt.notes.md:{line}: ")
    assert cause in warning
    assert problems.errors == []


def test_a_note_whose_lines_are_gone_is_kept_with_its_quote(noted):
    seed, _ = noted(f"{CUTS}## A\n> drain\n\n> gone()\n\nThe note.")
    assert seed.excerpts[0].notes == (Note(">     gone()\n\nThe note."),)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("cut_before: [absent]", "matches nothing"),
        ("cut_before: [return nil]", "matches 2 places in the seed (seed lines 7, 11)"),
        ("cut_before: [{text: return nil, occurrence: 3}]", "has no occurrence 3"),
        ("no_cut_before: Empty", "both forced and forbidden"),
        ("cut_befor: [refill]", "cut_befor is not a setting"),
    ],
)
def test_warnings_in_the_front_matter(noted, setting, cause):
    _, problems = noted(f"---\ncut_before: [Empty]\n{setting}\n---\n")
    (warning,) = problems.warnings
    assert warning.startswith("a.txt.notes.md:3: ")
    assert cause in warning


@pytest.mark.parametrize(
    ("notes", "cause"),
    [
        ("---\nby: me\n# Title", ":1: the front matter is never closed"),
        ('---\nby: me\ncut_before: ["a]\n---', ":3: the front matter is not valid YAML"),
        ("---\nby: \x01\n---", "not valid YAML"),
        ("---\nby: " + "[" * 1000 + "\n---", "not valid YAML"),
        ("---\n- a\n---", ":2: the front matter must be"),
        ("---\nby: [a, b]\n---", ":2: by must be"),
        ("---\ncut_before: [[a]]\n---", ":2: cut_before takes a list of quotes"),
        ("---\ncut_before:\n  - key: value\n---", ":3: cut_before takes a list of quotes"),
        (b"# A\0", "binary"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_broken_notes_are_one_error(noted, notes, cause):
    _, problems = noted(notes)
    (error,) = problems.errors
    assert error.startswith("a.txt.notes.md")
    assert cause in error


@pytest.mark.parametrize("notes", ["", "---\n---\n", "---\nby:\ncut_before:\nno_cut_before: []\n---"])
def test_empty_notes_change_nothing(noted, tmp_path, notes):
    seed, problems = noted(notes)
    assert problems == Problems()
    assert seed == read_seed(tmp_path / "plain", SEED, "a.txt")


def test_cuts_are_forced_anywhere_and_a_repeated_setting_adds_up(noted):
    rules = 'cut_before: ["return nil\\n}\\n\\nfunc"]\ncut_before: Empty\nno_cut_before: [refill, "*budget ="]'
    seed, problems = noted(f"---\n{rules}\n---")
    assert problems == Problems()
    assert [excerpt.seed_lines for excerpt in seed.excerpts] == [(1, 1), (2, 6), (7, 12)]
    assert {gap.settled_by for gap in seed.gaps} == {"notes"}


def test_notes_overrule_a_checkout(noted, tmp_path):
    noted("---\nno_cut_before: [refill]\n---")
    (source,) = read_sources(tmp_path, Problems())
    seed = assemble(source, Problems(), {}, {6: True, 10: True})
    assert [(gap.line, gap.cut, gap.settled_by) for gap in seed.gaps] == [(6, True, "checkout"), (10, False, "notes")]


def test_notes_cut_a_hunk_but_cannot_join_two(noted):
    notes = "---\ncut_before: [two]\nno_cut_before: [far]\n---\n## Far\n> far\n\nOrigin: b.go:1-1"
    seed, problems = noted(notes, "a.go:4:one\na.go-5-two\n--\na.go:90:far\n")
    origins = [Origin("a.go", (4, 4)), Origin("a.go", (5, 5)), Origin("b.go", (1, 1))]
    assert [excerpt.origin for excerpt in seed.excerpts] == origins
    assert problems.warnings == ["a.txt.notes.md: the cut before line 4 cannot be forbidden: the seed itself marks it"]


def test_identical_excerpts_are_picked_in_order_and_one_inside_another_by_all_its_lines(noted):
    output = "a.go:1:use(x)\nb.go:1:use(x)\nc.go:1:use(x) // more\n"
    seed, problems = noted("## First\n> use(x)\n## Second\n> use(x)\n## Third\n> more", output)
    assert problems == Problems()
    assert [excerpt.title for excerpt in seed.excerpts] == ["First", "Second", "Third"]


def test_every_line_of_a_repetitive_dump_can_be_settled_as_offered(noted):
    dump = f'{REFILL}\n\n{REFILL}\n\n\t"a\\b": `é\u00a0\x1b` # \'\n{"x" * 300}\n\n{DRAIN}\n\n{REFILL}'
    lines = dump.split("\n")
    for number in (number for number, line in enumerate(lines, 1) if line and number > 1):
        for cut in (True, False):
            seed, problems = noted(f"---\n{settling_line(Quotable(lines), number, cut)}\n---", dump)
            assert problems == Problems()
            assert [(gap.line, gap.cut) for gap in seed.gaps if gap.settled_by] == [(number, cut)]


def test_the_offer_is_the_shortest_quote():
    seed = Quotable(SEED.split("\n"))
    assert settling_line(seed, 10, cut=True) == 'cut_before: ["func refill() error {"]'
    assert settling_line(seed, 7, cut=False) == 'no_cut_before: ["return nil\\n}\\n\\nfunc refill() error {"]'
