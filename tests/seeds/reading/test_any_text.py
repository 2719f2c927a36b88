"""Whatever a seed or its notes hold, reading neither crashes nor loses a line."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from seed_files import filled, kept_lines, read_folder

from seedbook.seeds.reading.lines import split_lines

SYNTAX = [
    *("\n", "\n", "\n\n", "\r\n", "\t", " ", "{", "}", "(", ")", "`", '"', "/*", "*/", "//", "\\", "\f", "\x85", "x"),
    *("package a\n", "import ", "func f() {", "var a = ", "```", "~~~", "# ", "## ", "> ", "- ", "[a]: b", "[a]"),
]
MARKS = ["a.go", "a.go:", "a.go-", "1", "2", ":", "-", "--\n", "---\n", "\0", "\x1b[m", "Origin: ", "cut_before: "]


def texts_of(*fragments):
    return st.lists(st.sampled_from(fragments) | st.text(max_size=3), max_size=40).map("".join)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return lambda name: tmp_path_factory.mktemp(name)


@pytest.mark.parametrize("name", ["seed.txt", "seed.go"])
@given(text=texts_of(*SYNTAX).filter(lambda text: "\0" not in text and "\ufeff" not in text))
def test_every_line_is_in_one_excerpt_in_order(folder, name, text):
    seeds, problems = read_folder(folder("code"), {name: text})
    assert problems.errors == []
    assert [line for seed in seeds for line in kept_lines(seed)] == filled(split_lines(text))
    for seed in seeds:
        assert all(each.lines == seed.lines[each.seed_lines[0] - 1 : each.seed_lines[1]] for each in seed.excerpts)


@given(parts=st.lists(st.sampled_from(["\n", "\n\n", "\n```\n", "\n# ", "\n## ", "\n> ", "\n- ", "\n    ", "\n===\n"])))
def test_every_word_of_markdown_is_shown_once(folder, parts):
    words = [f"word{number}." for number in range(len(parts))]
    (seed,), _ = read_folder(folder("prose"), {"a.md": "Start" + "".join(map(str.__add__, parts, words))})
    shown = [seed.title, seed.introduction]
    for excerpt in seed.excerpts:
        repeats_heading = (excerpt.title or "").endswith(")")
        shown += [None if repeats_heading else excerpt.title, excerpt.text, *(note.markdown for note in excerpt.notes)]
    assert [word for word in words if " ".join(filter(None, shown)).count(word) != 1] == []


@pytest.mark.parametrize("name", ["seed.txt", "seed.md"])
@given(text=texts_of(*SYNTAX, *MARKS * 2), notes=texts_of(*SYNTAX, *MARKS, "\n## A\n> x\n"))
def test_any_seed_with_any_notes_gives_excerpts_or_a_message(folder, name, text, notes):
    seeds, problems = read_folder(folder("any"), {name: text, f"{name}.notes.md": notes})
    assert seeds or problems.errors or problems.warnings
    assert all(seed.excerpts for seed in seeds)
    assert all(each.lines[0].strip() and each.lines[-1].strip() for seed in seeds for each in seed.excerpts)
    assert all("\n" not in line for line in problems.errors + problems.warnings)
