"""Finding seeds, and reading them as people save them."""

import os

import pytest
from seed_files import read_folder, read_seed, texts
from sites import REPOSITORY

from seedbook.base.core.files import decode
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.lines import MAX_FILE_BYTES, MAX_LINE_LENGTH
from seedbook.seeds.reading.sources import read_sources

CODE = "func a() {}\n"
SAMPLES = {
    "dump.txt": "// café\n" + min((REPOSITORY / "seeds").glob("*.txt")).read_text("utf-8"),
    "grep.txt": "a.go-1-// café\na.go:2:func a() {}\n--\nb.go:7:\tb()\nb.go-8-\nb.go-9-}\n",
    "file.go": "package a\n\n// café\nfunc a() {\n\n}\n\nvar b = `\n`\n",
    "fences.md": "# Title\n\nProse.\n\n```go\n// café\n\tx()\n```\n\nMore.\n\n```\ny := 1\n```\n",
}
SAVED_FORMS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "CRLF twice": lambda text: text.replace("\n", "\r\r\n").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 3).encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16, big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "decomposed accents": lambda text: text.replace("é", "e\u0301").encode(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n").encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n\t\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_same_excerpts(tmp_path, name, form):
    clean = read_seed(tmp_path / "clean", SAMPLES[name], name)
    saved = read_seed(tmp_path / "saved", SAVED_FORMS[form](SAMPLES[name]), name.upper())
    assert len(clean.excerpts) > 1
    assert saved.shape == clean.shape
    assert [excerpt.id for excerpt in saved.excerpts] == [excerpt.id for excerpt in clean.excerpts]


@pytest.mark.parametrize("text", ["é", "// ©\n", "\t\t—×}", "é" * 200, '<meta charset="windows-1252"> é', "\x1b[m é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_short_and_odd_texts_are_decoded(text, encoding):
    assert decode(text.encode(encoding))[0] == text


def test_only_line_ends_end_a_line(tmp_path):
    line = 'a := "\f\v\x1c\x85\u2028"  '
    assert read_seed(tmp_path, line).excerpts[0].lines == (line,)


def test_seeds_are_found_in_sub_folders_among_litter(tmp_path):
    seeds = ["#1 50% off.txt", "a.TXT", "a.go", "a.txt", "readme-parser.txt", "readme.go", "sub/deep/b", "日本.txt"]
    litter = [
        ".hidden",
        ".git/config",
        "a.txt~",
        "#a.txt#",
        "a.txt.bak",
        "a.swp",
        "README.md",
        "sub/Readme",
        "Thumbs.db",
    ]
    (tmp_path / "loop").symlink_to(tmp_path)
    found, problems = read_folder(tmp_path, dict.fromkeys(seeds + litter, CODE))
    assert [seed.name for seed in found] == seeds
    assert (problems.errors, problems.warnings) == ([], [])
    assert ["README" in notice.rpartition(": ")[2] for notice in problems.notices] == [True, True]


def test_a_name_that_is_not_utf8_is_spelt_out(tmp_path):
    name = os.fsdecode(b"caf\xe9.txt")
    seed = read_seed(tmp_path, CODE, name, notes="# Found")
    assert (seed.name, seed.title) == ("caf\\xe9.txt", "Found")


def test_sources_are_equal_until_the_seed_or_its_notes_change(tmp_path):
    def current(files):
        read_folder(tmp_path, files)
        return read_sources(tmp_path, Problems())[0]

    first = current({"a.txt": CODE, "a.txt.notes.md": "## A\n> func"})
    assert len({first, current({})}) == 1
    assert len({first, current({"a.txt.notes.md": "## B\n> func"}), current({"a.txt": "func b()"})}) == 3


def test_every_bad_file_gets_one_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dangling.txt").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")
    with (tmp_path / "huge.txt").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    files = {
        "archive.tar": b"a.go\0\0\0\0" + CODE.encode(),
        "blank.txt": " \n\n",
        "empty.txt": "",
        "good.txt": CODE,
        "good.txt.notes.md": "---\nby: [\n---\n",
        "image.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        "long.txt": "a\n" + "x" * (MAX_LINE_LENGTH + 1),
        "lost.notes.md": "# Lost",
        "random.bin": b"\x81\x8d\xff\x90",
    }
    seeds, problems = read_folder(tmp_path, files)
    assert [seed.name for seed in seeds] == ["good.txt"]
    causes = dict(line.split(": ", 1) for line in problems.errors + problems.warnings)
    expected = {
        "dangling.txt": "broken link",
        "pipe": "not an ordinary file",
        "archive.tar": "binary",
        "good.txt.notes.md:2": "not valid YAML",
        "huge.txt": "limit of 25 MB",
        "image.png": "binary",
        "long.txt:2": "limit of 1,000,000 characters",
        "random.bin": "binary",
        "blank.txt": "empty",
        "empty.txt": "empty",
        "lost.notes.md": "no seed lost",
    }
    assert list(causes) == list(expected)
    assert [name for name, cause in expected.items() if cause not in causes[name]] == []
    assert len(problems.warnings) == 3


def test_a_missing_folder_is_an_error(tmp_path):
    _, problems = read_folder(tmp_path / "absent", {})
    assert len(problems.errors) == 1


def test_a_line_of_generated_code_is_within_the_limit(tmp_path):
    line = 'var data = "' + "\\x00" * 50_000 + '"'
    assert texts(read_seed(tmp_path, line)) == [line]


@pytest.mark.parametrize(
    ("name", "text", "first"),
    [
        ("dump.txt", "x++\n" * 20_001, 1),
        ("grep.txt", "".join(f"a.go:{number}:x++\n" for number in range(1, 20_002)), 1),
        ("file.go", "package a\nfunc f() {\n" + "x++\n" * 19_999 + "}", 2),
        ("article.md", "```go\n" + "x++\n" * 20_001 + "```", 2),
    ],
    ids=["dump", "grep", "go", "markdown"],
)
def test_an_excerpt_of_too_many_lines_comes_in_parts(tmp_path, name, text, first):
    seed = read_seed(tmp_path, text, name)
    rest = first + 20_000
    assert [excerpt.seed_lines for excerpt in seed.excerpts[-2:]] == [(first, rest - 1), (rest, rest)]
    assert [(gap.line, gap.cut) for gap in seed.gaps] == [(rest, True)]


def test_an_excerpt_of_too_many_characters_comes_in_parts(tmp_path):
    seed = read_seed(tmp_path, "```go\n" + ("x" * 500_000 + "\n") * 9, "article.md")
    assert [len(excerpt.lines) for excerpt in seed.excerpts] == [4, 4, 1]


@pytest.mark.parametrize("dash", ["–", "”"], ids=["also Windows-1252", "not Windows-1252"])
def test_one_stray_byte_among_utf_8_is_named_and_garbles_nothing(tmp_path, dash):
    seeds, problems = read_folder(tmp_path, {"mixed.txt": f"// a {dash} café\n".encode() + b"// Ren\xe9\n"})
    assert seeds == []
    assert ["mixed.txt:2: this line is not UTF-8" in error for error in problems.errors] == [True]


def test_a_link_out_of_the_project_and_its_repository_is_refused_by_name(tmp_path):
    seeds = tmp_path / "repo/site/seeds"
    for folder in (seeds, tmp_path / "repo/.git", tmp_path / "private"):
        folder.mkdir(parents=True)
    for name in ("repo/oven.go", "repo/.git/config", "private/key.txt"):
        (tmp_path / name).write_text(CODE)
    refused = {"config.txt": "repo/.git/config", "folder": "private", "key.txt": "private/key.txt"}
    for name, target in (refused | {"oven.go": "repo/oven.go"}).items():
        (seeds / name).symlink_to(tmp_path / target)
    problems = Problems()
    assert [source.name for source in read_sources(seeds, problems, seeds.parent)] == ["oven.go"]
    assert [line.partition(": this link leads out")[0] for line in problems.errors] == [
        str(seeds / name) for name in refused
    ]
    assert [source.name for source in read_sources(tmp_path / "private", Problems(), seeds.parent)] == ["key.txt"]
