"""Search output, from the real programs."""

import os
import shlex
import subprocess

import pytest
from seed_files import filled, kept_lines, read_folder, read_seed, texts
from sites import Site

from scripts.provision import find_ripgrep
from seedbook.base.core.origin import Origin

CODE = """\
package a

func one() {
\tbefore := s[1:2:3] // see b.go:12: and c.go-4-x
\tneedle(needle)
\tafter := 7-2-1
}

func two() {
\tfirst()

\tneedle("é")
\tsecond()
\tlast()
}
"""
LINES = CODE.split("\n")
PATHS = [
    "01-intro.go",
    "a.go",
    "pkg/a:7:b.go",
    "pkg/my file-2.go",
    "pkg/x-12-y.go",
    "pkg/yaml.v3-x/k=1=v.go",
    "pkg/é世.go",
]
HUNKS = [(3, 7), (10, 14)]
MATCHES = [(5, 5), (12, 12)]


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    root = tmp_path_factory.mktemp("searched")
    Site(root).write(dict.fromkeys(PATHS, CODE))
    environment = {"PATH": os.environ["PATH"], "HOME": str(root), "LC_ALL": "C.UTF-8"}

    def run(command):
        program, *arguments = shlex.split(command)
        program = find_ripgrep() if program == "rg" else program
        done = subprocess.run(
            [program, *arguments], cwd=root, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
        return done.stdout

    run("git init --quiet --initial-branch=release-1.x")
    run("git add .")
    run("git -c user.name=Test -c user.email=test@example.com commit --quiet --message=Start")
    return run


def found(seed):
    return sorted((each.origin.path, each.origin.lines or (), each.text) for each in seed.excerpts)


def expected(ranges, numbered, paths=PATHS):
    return sorted(
        (path, (first, last) if numbered else (), "\n".join(LINES[first - 1 : last]))
        for path in paths
        for first, last in ranges
    )


PREFIXED = [
    "grep -r --include=*.go needle",
    "grep -r --include=*.go needle .",
    "grep -r --include=*.go --color=always needle",
    "grep -rZ --include=*.go needle",
    "git grep needle",
    "git grep --color=always needle",
    "git grep -z needle",
    "git grep needle HEAD",
    "git grep needle release-1.x",
    "git grep -z needle HEAD",
    "rg needle",
    "rg --color=always needle",
    "rg -0 needle",
]
HEADED = [
    "git grep --heading needle",
    "git grep --heading --break needle",
    "git grep --heading needle HEAD",
    "git grep --heading --break --color=always needle HEAD",
    "rg --heading needle",
    "rg --heading --color=always needle",
]
WITH_COLUMNS = [
    "git grep --column needle",
    "git grep --column -z needle",
    "rg --column needle",
    "rg -p --column needle",
]


def with_flags(command, flags):
    return command.replace(" needle", f" {flags} needle")


@pytest.mark.parametrize("command", [*PREFIXED, *HEADED, *WITH_COLUMNS, "rg --json needle", "rg --vimgrep needle"])
@pytest.mark.parametrize(("flags", "ranges"), [("-n -C2", HUNKS), ("-n", MATCHES)])
def test_numbered_output_keeps_paths_and_lines(search, tmp_path, command, flags, ranges):
    seed = read_seed(tmp_path, search(with_flags(command, flags)))
    assert found(seed) == expected(ranges, numbered=True)
    assert {(each.language, each.origin_from) for each in seed.excerpts} == {("go", "seed")}


@pytest.mark.parametrize("command", [*PREFIXED, *HEADED, "rg --json -N needle"])
def test_hunks_without_numbers_keep_their_paths(search, tmp_path, command):
    assert found(read_seed(tmp_path, search(with_flags(command, "-C2")))) == expected(HUNKS, numbered=False)


@pytest.mark.parametrize("command", PREFIXED)
def test_bare_matches_are_not_shown_as_neighbours(search, tmp_path, command):
    assert found(read_seed(tmp_path, search(command))) == expected(MATCHES, numbered=False)


@pytest.mark.parametrize("command", HEADED)
def test_bare_matches_under_a_heading_stay_together(search, tmp_path, command):
    assert found(read_seed(tmp_path, search(command))) == [(path, (), f"{LINES[4]}\n{LINES[11]}") for path in PATHS]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("command", ["grep -Hn -C2 needle", "git grep -n -C2 needle HEAD --", "rg -Hp -C2 needle"])
def test_one_odd_path_alone(search, tmp_path, command, path):
    assert found(read_seed(tmp_path, search(f"{command} '{path}'"))) == expected(HUNKS, numbered=True, paths=[path])


@pytest.mark.parametrize("program", ["grep", "rg", "grep --color=always", "git grep -h"])
@pytest.mark.parametrize("flags", ["-C2", "-n -C2"])
def test_output_of_one_unnamed_file_has_no_origin(search, tmp_path, program, flags):
    seed = read_seed(tmp_path, search(f"{program} {flags} needle a.go"))
    assert texts(seed) == ["\n".join(LINES[first - 1 : last]) for first, last in HUNKS]
    assert [excerpt.origin for excerpt in seed.excerpts] == [None, None]


@pytest.mark.parametrize("program", ["grep", "rg", "git grep -h"])
def test_colour_alone_marks_search_output(search, tmp_path, program):
    assert texts(read_seed(tmp_path, search(f"{program} --color=always before a.go"))) == [LINES[3]]


def test_a_hash_is_kept_as_the_commit_and_a_branch_is_not(search, tmp_path):
    commit = search("git rev-parse HEAD").decode().strip()
    seed = read_seed(tmp_path, search(f"git grep -n before {commit} HEAD -- a.go"))
    assert [excerpt.origin for excerpt in seed.excerpts] == [Origin("a.go", (4, 4), commit), Origin("a.go", (4, 4))]


def test_function_lines_of_git_grep(search, tmp_path):
    seed = read_seed(tmp_path, search("git grep -n -p -A1 before -- a.go"))
    assert found(seed) == expected([(3, 5)], numbered=True, paths=["a.go"])


def test_blank_context_is_trimmed_and_the_lines_follow(search, tmp_path):
    seed = read_seed(tmp_path, search("grep -Hn -C1 'func two' a.go"))
    assert found(seed) == expected([(9, 10)], numbered=True, paths=["a.go"])
    assert seed.excerpts[0].seed_lines == (2, 3)


def test_a_match_of_several_lines_in_json(search, tmp_path):
    seed = read_seed(tmp_path, search(r"rg --json -U 'func one.*\n.*\n' a.go"))
    assert found(seed) == expected([(3, 4)], numbered=True, paths=["a.go"])


@pytest.mark.parametrize("command", ["git grep -n -C2 needle", "rg -p -C2 needle", "rg --heading -C2 needle"])
def test_output_as_powershell_and_a_terminal_leave_it(search, tmp_path, command):
    output = search(command).decode()
    clean = read_seed(tmp_path / "clean", output)
    saved = read_seed(tmp_path / "saved", f"\n$ {command}\n{output}\n\n".replace("\n", "  \r\n").encode("utf-16"))
    assert [(each.id, each.origin) for each in saved.excerpts] == [(each.id, each.origin) for each in clean.excerpts]


def test_messages_of_the_program_are_left_out(tmp_path):
    output = (
        "a.go:1:one\nBinary file b.a matches\ngrep: c.a: binary file matches\ngrep: d: Is a directory\ne.md:7:two\n"
    )
    seed = read_seed(tmp_path, output)
    assert [(each.text, each.language) for each in seed.excerpts] == [("one", "go"), ("two", "markdown")]


def test_a_line_that_someone_added_is_kept(search, tmp_path):
    seed = read_seed(tmp_path, b"Where we use it:\n" + search("git grep -n -C2 needle"))
    assert (seed.excerpts[0].text, seed.excerpts[0].origin) == ("Where we use it:", None)
    assert len(seed.excerpts) == 1 + 2 * len(PATHS)


def test_a_damaged_line_of_json_is_kept_as_it_is(search, tmp_path):
    seed = read_seed(tmp_path, search("rg --json before a.go") + b'{"type":"beg')
    assert texts(seed) == [LINES[3], '{"type":"beg']


def test_files_without_an_extension(tmp_path):
    seed = read_seed(tmp_path, "run-1-one\nrun:2:two\n--\nrun:9:nine\n")
    assert found(seed) == [("run", (1, 2), "one\ntwo"), ("run", (9, 9), "nine")]


def test_a_heading_without_an_extension(tmp_path):
    seed = read_seed(tmp_path, "hack/update\none\n--\na.go\ntwo\n")
    assert found(seed) == [("a.go", (), "two"), ("hack/update", (), "one")]


def test_output_in_a_fence(search, tmp_path):
    seed = read_seed(tmp_path, b"## Uses\n```\n" + search("git grep -n -C2 needle") + b"```\n", "review.md")
    assert found(seed) == expected(HUNKS, numbered=True)
    assert [excerpt.title for excerpt in seed.excerpts[:2]] == ["Uses", None]
    assert all(seed.lines[each.seed_lines[0] - 1].endswith(each.lines[0]) for each in seed.excerpts)


def test_output_of_two_forms_in_one_seed_is_a_warning(search, tmp_path):
    output = search("git grep -n -C2 needle a.go") + search("rg -nH --heading -C2 needle a.go")
    _, problems = read_folder(tmp_path, {"mixed.txt": output})
    assert ["looks like search output" in warning for warning in problems.warnings] == [True]


def test_output_cut_short_before_its_last_match(tmp_path):
    seed = read_seed(tmp_path, "a.go:1:one\n--\nb-1-c.go-8-two\n")
    assert found(seed) == [("a.go", (1, 1), "one"), ("b-1-c.go", (8, 8), "two")]


@pytest.mark.parametrize(
    "dump",
    [
        '1: "one",\n2: "two",',
        "key:value\nother:thing",
        "10:30:01 started\n\nfunc a() {}",
        "10:15:21 INFO start\n10:16:37 INFO done",
        "2024-01-02 started\n2024-01-03 stopped",
        "a.go:3:5: undefined: x\nb.go:9:1: missing return",
        "a.go: reads it\nb.go: writes it",
        "http://example.com:8080:x\nexample.com:443",
        "// a.go:3:text\n// a.go:4:text",
        "\ta.go:3:text\n\ta.go:4:text",
        "want := `\n" + "a.go:3:text\n" * 40 + "`",
        "query := `\nSELECT 1\n--\nFROM t\n`",
        "/*\nUsage\n--\nRun it.\n*/",
        "main.go\n\nfunc a() {}\n\nfunc b() {}",
        "For more, see main.go\n*/",
        "a.go\nb.go\nc.go",
        "loop:\n\tfor {\n\t}\n\ndefault:\n\treturn",
        "fmt.Println\n\tx := 1",
        "$ grep -rn x\n\nfunc a() {}",
        'red := "\x1b[31m"',
        '{"type": "match"}\n{"type": "begin"}',
        "--\n--",
    ],
)
def test_a_dump_is_not_taken_for_search_output(tmp_path, dump):
    seed = read_seed(tmp_path, dump)
    assert seed.shape == "dump"
    assert kept_lines(seed) == filled(dump.split("\n"))


def test_the_lines_that_grep_marked_are_known(tmp_path):
    (excerpt,) = read_seed(tmp_path, "a.go-1-\na.go-2-func f() {\na.go:3:\tg()\na.go-4-}\n").excerpts
    assert excerpt.matched == (2,)


def test_a_path_from_windows_has_forward_slashes(tmp_path):
    (excerpt,) = read_seed(tmp_path, ".\\pkg\\once.go:3:func f() {\n.\\pkg\\once.go-4-}\n").excerpts
    assert excerpt.origin == Origin("pkg/once.go", (3, 4))


def test_the_statistics_of_ripgrep_are_left_out(tmp_path):
    hunks = "a.go:3:func f() {\na.go-4-}\n--\nb.go:7:func g() {\nb.go-8-}\n"
    counts = "2 matches\n2 matched lines\n2 files contained matches\n9 files searched\n61 bytes printed\n"
    statistics = f"\n{counts}904 bytes searched\n0.000041 seconds spent searching\n0.003120 seconds\n"
    assert read_seed(tmp_path / "a", hunks + statistics).excerpts == read_seed(tmp_path / "b", hunks).excerpts


def test_a_log_is_no_search_output(tmp_path):
    assert read_seed(tmp_path, "2026/01/02 16:45:33 dial: refused\n2026/01/02 16:46:01 dial: ok\n").shape == "dump"


@pytest.mark.parametrize("length", [2, 40])
def test_a_merge_conflict_between_two_additions_is_named(tmp_path, length):
    ours, theirs = ("".join(f"{name}.go:{n}:var {name}{n} int\n" for n in range(1, length)) for name in "ab")
    seed = f"z.go:1:var z int\n--\n<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> side\n"
    [warning] = read_folder(tmp_path, {"a.txt": seed})[1].warnings
    assert "a.txt:3: this is a merge conflict" in warning


def test_a_commit_is_kept_beside_output_that_has_none(tmp_path):
    seed = read_seed(tmp_path, f"{'a1' * 20}:a.go:3:var a int\n--\nb.go:4:var b int\n")
    assert [each.origin for each in seed.excerpts] == [Origin("a.go", (3, 3), "a1" * 20), Origin("b.go", (4, 4))]


HITS = "".join(f"oven.go:{number * 10}:\tbake({number})\n" for number in range(1, 7))


def test_a_few_hits_keep_their_origins_among_remarks(tmp_path):
    seed = read_seed(tmp_path, f"These call `bake`.\n{HITS}The last one is wrong.\n")
    assert [each.origin and each.origin.lines[0] for each in seed.excerpts] == [None, 10, 20, 30, 40, 50, 60, None]


def test_hits_that_remarks_outnumber_get_a_notice_at_the_first_remark(tmp_path):
    [notice] = read_folder(tmp_path, {"a.txt": HITS + "Some more words.\n" * 7})[1].notices
    assert "a.txt:7: this line and others are no search output" in notice


@pytest.mark.parametrize("path", [".golangci.yml", ".github/x.yml", "-a/b-1-c.go", "hack/update", "01-2-3", "OWNERS"])
@pytest.mark.parametrize("quote", ["", '"'])
@pytest.mark.parametrize("text", [["run:", "  timeout: 5m"], [" one space", " again"], ["see a.go:7:x", "or b.go:9:y"]])
def test_any_path_and_text_reads_back_after_a_commit(tmp_path, path, quote, text):
    commit = "a1" * 20
    seed = read_seed(tmp_path, "".join(f"{commit}:{quote}{path}{quote}:{n}:{line}\n" for n, line in enumerate(text, 3)))
    assert [(each.origin, list(each.lines)) for each in seed.excerpts] == [(Origin(path, (3, 4), commit), text)]
