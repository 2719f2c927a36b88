"""Files run together, listings with line numbers, no-break spaces and stack traces."""

import pytest
from seed_files import read_folder, read_seed, texts

from seedbook.base.core.origin import Origin

A = "// Copyright 2026 A.\n\npackage a\n\nfunc One() int {\n\tn := 1\n\n\treturn n\n}\n"
B = "/*\nCopyright 2026 B.\n*/\n\n// Package b counts.\npackage b\n\nfunc Two() {}\n"
PARTS = [
    "// Copyright 2026 A.\n\npackage a",
    "func One() int {\n\tn := 1\n\n\treturn n\n}",
    "/*\nCopyright 2026 B.\n*/\n\n// Package b counts.\npackage b",
    "func Two() {}",
]
RULE = "=" * 48


@pytest.mark.parametrize(
    "joined",
    [
        f"==> a.go <==\n{A}\n==> util/b.go <==\n{B}",
        f"$ tail -n +1 a.go util/b.go\n==> ./a.go <==\n{A}\n==> ./util/b.go <==\n{B}",
        f"=== a.go ===\n{A}=== util/b.go ===\n{B}",
        f"-- a.go --\n{A}-- empty.txt --\n-- util/b.go --\n{B}",
        f'<file_summary>\nAll the code.\n</file_summary>\n<files>\n<file path="a.go">\n{A}</file>\n\n'
        f'<file path="util/b.go">\n{B}</file>\n\n</files>\n',
        f"Directory structure:\n└── a.go\n\n{RULE}\nFILE: a.go\n{RULE}\n{A}\n\n{RULE}\nFILE: util/b.go\n{RULE}\n{B}",
        f"{RULE}\nFile: a.go\n{RULE}\n{A}\n{RULE}\nFile: util/b.go\n{RULE}\n{B}\n{RULE}\nEnd of Codebase\n{RULE}\n",
    ],
)
@pytest.mark.parametrize("name", ["all.txt", "all.go", "all.md"])
def test_named_files_are_cut_like_files_of_their_own(tmp_path, joined, name):
    seed = read_seed(tmp_path, joined, name)
    assert texts(seed) == PARTS
    places = [("a.go", (1, 3)), ("a.go", (5, 9)), ("util/b.go", (1, 6)), ("util/b.go", (8, 8))]
    assert [each.origin for each in seed.excerpts] == [Origin(*place) for place in places]
    lines = joined.split("\n")
    assert ["\n".join(lines[each.seed_lines[0] - 1 : each.seed_lines[1]]) for each in seed.excerpts] == PARTS


def test_the_tail_of_a_file_has_no_line_numbers(tmp_path):
    seed = read_seed(tmp_path, "==> a.go <==\n\tn++\n\n\treturn n\n}\n\n==> b.yaml <==\nkind: Pod\n")
    assert [(each.origin, each.language) for each in seed.excerpts] == [
        (Origin("a.go"), "go"),
        (Origin("b.yaml"), "yaml"),
    ]


@pytest.mark.parametrize(
    "found",
    [
        "5:func One() int {\n6-\tn := 1\n--\n20:func Two() {}\n",
        "a.go:5:func One() int {\na.go-6-\tn := 1\n--\na.go:20:func Two() {}\n",
    ],
)
def test_a_search_under_each_name_loses_its_prefixes(tmp_path, found):
    seed = read_seed(tmp_path, f"=== a.go ===\n{found}=== b.go ===\n7:func Three() {{}}\n")
    assert texts(seed) == ["func One() int {\n\tn := 1", "func Two() {}", "func Three() {}"]
    assert [(each.origin, each.seed_lines) for each in seed.excerpts] == [
        (Origin("a.go", (5, 6)), (2, 3)),
        (Origin("a.go", (20, 20)), (5, 5)),
        (Origin("b.go", (7, 7)), (7, 7)),
    ]


def test_a_text_file_keeps_the_search_output_that_it_holds(tmp_path):
    held = "5:func One() int {\n20:func Two() {}"
    assert texts(read_seed(tmp_path, f"-- want.txt --\n{held}\n")) == [held]


def test_the_markdown_of_repomix_names_its_files(tmp_path):
    seed = read_seed(tmp_path, f"## File: a.go\n````go\n{A}````\n\n## File: util/b.go\n````go\n{B}````\n", "all.md")
    assert [each.origin for each in seed.excerpts] == [Origin("a.go"), Origin("util/b.go")]


def test_the_comment_of_a_txtar_introduces_it(tmp_path):
    assert read_seed(tmp_path, f"Two files.\n-- a.go --\n{A}").introduction == "Two files."


@pytest.mark.parametrize(
    "text",
    [
        f"func TestA(t *testing.T) {{\n\tconst files = `\n-- a.go --\n{A}`\n}}\n",
        f"-- a.go --\n{A}`\n\tRun(t, files)\n}}\n",
        "-- users --\nSELECT 1;\n",
        f"{A}\n{B}",
        '1: "one",\n2: "two",\n3: "three",\n',
        "1 apple\n2 pears\n3 plums\n",
    ],
)
def test_what_only_looks_joined_or_numbered_is_a_dump(tmp_path, text):
    assert read_seed(tmp_path, text).shape == "dump"


@pytest.mark.parametrize("name", ["all.txt", "all.go"])
def test_plain_cat_is_cut_above_each_licence(tmp_path, name):
    seed = read_seed(tmp_path, A + B + A, name)
    assert texts(seed) == [*PARTS, *PARTS[:2]]
    assert {each.origin for each in seed.excerpts} == {None}


def test_a_comment_that_ends_a_file_stays_with_it(tmp_path):
    seed = read_seed(tmp_path, A + "\n// TODO: more.\n" + B, "all.go")
    assert texts(seed) == [PARTS[0], PARTS[1] + "\n\n// TODO: more.", *PARTS[2:]]


def numbered(form, text=PARTS[1], first=8):
    return "".join(form.format(number, line) + "\n" for number, line in enumerate(text.split("\n"), first))


BLAME = "^f43e79a (Ada King (a) 2026-07-11 18:30:13 -0600 {:2}) {}"


@pytest.mark.parametrize("form", [BLAME, "{:6}\t{}", "{}\t{}", "{:4} │ {}", "{:>3} | {}", "{:6}→{}", "{:3}  {}"])
def test_numbers_are_no_part_of_the_code(tmp_path, form):
    seed = read_seed(tmp_path / "bare", numbered(form))
    assert [(each.text, each.language, each.origin) for each in seed.excerpts] == [(PARTS[1], "go", None)]
    seed = read_seed(tmp_path / "named", "$ cat -n pkg/a.go | sed -n 8,12p\n" + numbered(form))
    assert [(each.text, each.origin) for each in seed.excerpts] == [(PARTS[1], Origin("pkg/a.go", (8, 12)))]
    assert texts(read_seed(tmp_path / "fenced", f"```go\n{numbered(form)}```\n", "a.md")) == [PARTS[1]]


def test_a_jump_in_the_numbers_is_a_cut(tmp_path):
    seed = read_seed(tmp_path, numbered("{:6}\t{}") + numbered("{:6}\t{}", "func Two() {}", 40), "a.go")
    assert [each.origin for each in seed.excerpts] == [Origin("a.go", (8, 12)), Origin("a.go", (40, 40))]


def test_numbers_that_skip_blank_lines_are_no_origin(tmp_path):
    (excerpt,) = read_seed(tmp_path, "     1\tfunc One() {\n       \n     2\t}\n", "a.go").excerpts
    assert (excerpt.text, excerpt.origin) == ("func One() {\n\n}", Origin("a.go"))


def test_files_that_cat_numbered_together_are_parted(tmp_path):
    assert texts(read_seed(tmp_path, numbered("{:6}\t{}", (A + B).rstrip(), 1))) == PARTS


@pytest.mark.parametrize(
    ("name", "frame"), [("a.txt", "{}"), ("a.go", "{}"), ("a.md", "{}"), ("a.md", "```go\n{}```\n")]
)
def test_no_break_spaces_in_code_are_spaces(tmp_path, name, frame):
    code = (A + "\nfunc Two() {}\n").replace("\t", "    ")
    pasted = read_seed(tmp_path / "pasted", frame.format(code.replace(" ", "\xa0")), name)
    assert pasted.excerpts == read_seed(tmp_path / "plain", frame.format(code), name).excerpts


def test_a_no_break_space_in_a_string_is_meant(tmp_path):
    assert texts(read_seed(tmp_path / "a", 'x := "1\xa0km"')) == ['x := "1\xa0km"']
    assert texts(read_seed(tmp_path / "b", '\xa0 f()\nx := "1\xa0km"')) == ['  f()\nx := "1\xa0km"']


TRACE = """\
goroutine 1 [running]:
example.org/pool.(*Pool).Get(0x0, {0x4b2f20, 0x3})
\t/src/pool/pool.go:12 +0x1d
main.main()
\t/src/main.go:8 +0x25
exit status 2"""


@pytest.mark.parametrize(
    "text",
    [
        "--- FAIL: TestA (0.00s)\n    Got{\n    }\nFAIL",
        TRACE,
        f"panic: runtime error: index out of range [3] with length 2\n\n{TRACE}",
    ],
)
def test_a_panic_is_one_excerpt_of_text(tmp_path, text):
    assert [(each.text, each.language) for each in read_seed(tmp_path, text).excerpts] == [(text, "text")]


@pytest.mark.parametrize("data", ["200: ok\n201: created\n202: accepted", "1: one\n2: two\n3: three"])
@pytest.mark.parametrize(
    "frame",
    [
        "==> codes.yaml <==\n{}\n",
        "-- codes.yaml --\n{}\n",
        '<file path="codes.yaml">\n{}\n</file>\n<file path="a.txt">\nhi\n</file>\n',
        "$ cat codes.yaml\n{}\n",
    ],
)
def test_numbers_that_are_data_stay(tmp_path, frame, data):
    assert texts(read_seed(tmp_path, frame.format(data)))[0].endswith(data)


def test_the_numbers_of_repomix_go(tmp_path):
    (excerpt,) = read_seed(tmp_path, '<file path="a.yaml">\n1: a: b\n2: c: d\n3: e: f\n</file>\n').excerpts
    assert (excerpt.text, excerpt.origin) == ("a: b\nc: d\ne: f", Origin("a.yaml", (1, 3)))


@pytest.mark.parametrize(
    ("command", "origin"),
    [
        ("nl -ba pkg/a.go | head -5", Origin("pkg/a.go", (1, 5))),
        ("head -5 pkg/a.go | cat -n", Origin("pkg/a.go", (1, 5))),
        ("cat pkg/a.go | nl -ba", Origin("pkg/a.go", (1, 5))),
        ("git show abc1234:pkg/a.go | cat -n", Origin("pkg/a.go", (1, 5), "abc1234")),
        ("sed -n 40,44p pkg/a.go | cat -n", Origin("pkg/a.go")),
        ("cat pkg/a.go | tail -n 5 | cat -n", Origin("pkg/a.go")),
    ],
)
def test_numbers_are_an_origin_only_if_the_command_counted_the_file(tmp_path, command, origin):
    (excerpt,) = read_seed(tmp_path, f"$ {command}\n" + numbered("{:6}\t{}", first=1)).excerpts
    assert (excerpt.text, excerpt.origin) == (PARTS[1], origin)


def test_a_note_may_quote_code_with_the_spaces_that_it_was_pasted_with(tmp_path):
    line = "n\u2002:=\u20021"
    (excerpt,) = read_seed(tmp_path, f"{line}\n", notes=f"## One\n\n> {line}\n").excerpts
    assert (excerpt.text, excerpt.title) == ("n := 1", "One")


@pytest.mark.parametrize(
    ("head", "text"),
    [
        ("The content has been processed where comments have been removed.", B),
        ("The content has been processed where empty lines have been removed, line numbers have been added.", B),
        ("The content has been processed where content has been compressed (code blocks are separated).", B),
        (None, "package b\nfunc Two() {}\n"),
        (None, "package b\n\n\nfunc Two() {}\n"),
    ],
)
def test_a_pack_that_lost_lines_gives_only_paths(tmp_path, head, text):
    top = f"All files, combined into a single document by Repomix.\n{head}\n" if head else ""
    seed = read_seed(tmp_path, f'{top}<files>\n<file path="b.go">\n{text}</file>\n</files>\n')
    assert [each.origin for each in seed.excerpts] == [Origin("b.go")] * 2


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ('<repomix><files><file path="a.go">a &lt; b</file></files></repomix>', "--parsable-style"),
        ('{\n  "fileSummary": {},\n  "files": {"a.go": "package a"}\n}', "--style json"),
    ],
)
def test_an_escaped_pack_is_named(tmp_path, text, option):
    (warning,) = read_folder(tmp_path, {"all.txt": text})[1].warnings
    assert f"`repomix {option}`" in warning


def test_a_listing_may_have_several_files(tmp_path):
    text = "pkg/a.go\n10\tfunc One() {\n11\t\n12\t}\n\npkg/b.go\n7\tvar two = 2\n"
    seed = read_seed(tmp_path, text)
    assert texts(seed) == ["func One() {\n\n}", "var two = 2"]
    assert [each.origin for each in seed.excerpts] == [Origin("pkg/a.go", (10, 12)), Origin("pkg/b.go", (7, 7))]
