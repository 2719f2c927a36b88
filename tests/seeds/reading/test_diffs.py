"""Diffs, as git prints them and as people type them."""

import os
import subprocess

import pytest
from seed_files import read_folder, read_seed, texts

from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin

POOL = "package pool\n\nfunc Get() *Conn {\n\treturn dial()\n}\n\n" + "".join(f"var v{n} = {n}\n" for n in range(12))
EDITED = POOL.replace("dial()", "idle()").replace("v11 = 11\n", "v11 = 12")
MOVED = "".join(f"// line {n}\n" for n in range(9))
MESSAGE = "Reuse idle *Conn values\n\nDialling is slow.\n\n- one\n- two\n\nSigned-off-by: Ada Quill <ada@example.org>"


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    settings = ["-c", "user.name=Ada Quill", "-c", "user.email=ada@example.org"]

    def run(*words):
        environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(["git", *settings, *words], cwd=folder, env=environment, capture_output=True, check=True)
        return done.stdout.decode()

    def commit(message, files):
        for name, text in files.items():
            (folder / name).write_bytes(text.encode()) if text else (folder / name).unlink()
        run("add", "-A")
        run("commit", "-m", message)

    run("init")
    commit("Start", {"pool.go": POOL, "gone.go": "package gone\n", "old.go": MOVED, "same.md": "# Same\n"})
    edits = {"pool.go": EDITED, "gone.go": "", "old.go": "", "new name.go": MOVED + "// more\r\n", "logo.png": "\0\1"}
    commit(MESSAGE, edits | {"same.md": "", "still.md": "# Same\n", "é.sql": "-- a\n++ b\n"})
    return run


PLACES = [
    ("gone.go", (1, 1)),
    ("new name.go", (7, 10)),
    ("pool.go", (1, 7)),
    ("pool.go", (15, 18)),
    ("é.sql", (1, 2)),
]


@pytest.mark.parametrize(
    "command",
    [
        "show",
        "show --color=always",
        "show --stat -p --format=fuller",
        "show --oneline",
        "show --no-prefix",
        "show --binary",
        "log -p -1 --graph",
        "format-patch -1 --stdout",
        "diff HEAD~",
        "-c diff.mnemonicPrefix=true diff HEAD~",
    ],
)
def test_each_hunk_is_an_excerpt_with_its_place(git, tmp_path, command):
    seed = read_seed(tmp_path, git(*command.split()))
    assert [(each.origin.path, each.origin.lines) for each in seed.excerpts] == PLACES
    assert {each.language for each in seed.excerpts} == {"diff"}
    assert [each.hunk.language for each in seed.excerpts][:4] == ["go"] * 4
    assert seed.excerpts[1].hunk.old_path == "old.go"
    assert texts(seed)[2:] == [
        " package pool\n \n func Get() *Conn {\n-\treturn dial()\n+\treturn idle()\n }\n \n var v0 = 0",
        " var v8 = 8\n var v9 = 9\n var v10 = 10\n-var v11 = 11\n+var v11 = 12",
        "+-- a\n+++ b",
    ]
    (commit,) = {each.origin.commit for each in seed.excerpts}
    assert commit is None if "HEAD~" in command else git("rev-parse", "HEAD").startswith(commit)
    said = repr((seed.title, seed.introduction, seed.excerpts))
    assert "Adds the binary file `logo.png`." in said
    assert "Renames `same.md` to `still.md`." in said
    assert "Quill" not in said
    assert "example.org" not in said


@pytest.mark.parametrize("command", ["show", "format-patch -1 --stdout"])
def test_one_commit_titles_and_introduces_the_seed(git, tmp_path, command):
    seed = read_seed(tmp_path, git(*command.split()))
    assert (seed.title, seed.introduction) == ("Reuse idle *Conn values", "Dialling is slow.\n\n- one\n- two")


@pytest.mark.parametrize("command", ["log -p --reverse", "format-patch --root --stdout"])
def test_each_of_several_commits_introduces_its_own_hunks(git, tmp_path, command):
    seed = read_seed(tmp_path, git(*command.split()))
    first, second = git("rev-list", "--reverse", "HEAD").split()
    assert [each.origin.commit for each in seed.excerpts] == [first] * 4 + [second] * 5
    assert seed.excerpts[0].notes == (Note("### Start"),)
    assert seed.excerpts[4].notes[0].markdown.startswith("### Reuse idle \\*Conn values\n\nDialling is slow.")


def test_a_commit_without_its_diff_stays_a_dump(git, tmp_path):
    (seed,), problems = read_folder(tmp_path, {"a.txt": git("log", "-1")})
    assert (seed.shape, problems.warnings) == ("dump", [])
    assert "a.txt:1: no diff follows this commit" in problems.notices[0]


def test_a_hunk_that_leaves_nothing_has_its_old_lines(tmp_path):
    seed = read_seed(tmp_path, "--- a/x.go\n+++ b/x.go\n@@ -7,2 +6,0 @@ func f() {\n-\ta()\n-\tb()\n")
    assert [(each.origin, each.hunk.heading) for each in seed.excerpts] == [(Origin("x.go", (7, 8)), "func f() {")]


@pytest.mark.parametrize("end", ["", "  "])
def test_trailing_spaces_change_no_hunk(git, tmp_path, end):
    shown = git("format-patch", "-1", "--stdout")
    trimmed = "\n".join(line.rstrip() + end for line in shown.split("\n")) + "\n\n"
    saved, clean = read_seed(tmp_path / "a", trimmed).excerpts, read_seed(tmp_path / "b", shown).excerpts
    assert [(each.id, each.origin, each.hunk) for each in saved] == [
        (each.id, each.origin, each.hunk) for each in clean
    ]


BODY = " func f() {\n-\told()\n+\tnew()\n \n+\tmore()\n }"


@pytest.mark.parametrize(
    ("header", "origin"),
    [
        ("", None),
        ("@@\n", None),
        ("@@ ... @@\n", None),
        ("--- a/f.go\n+++ b/f.go\n", Origin("f.go")),
        ("--- a/f.go\n+++ b/f.go\n@@ -3,2 +3,2 @@\n", Origin("f.go", (3, 7))),
        ("--- a/f.go\n+++ b/f.go\n@@ -3,3 +3,3 @@\n", Origin("f.go", (3, 7))),
        (
            "--- f.go.orig\t2026-01-02 10:00:00\n+++ f.go\t2026-01-02 10:00:01\n@@ -3,40 +3,9 @@\n",
            Origin("f.go", (3, 7)),
        ),
    ],
)
@pytest.mark.parametrize("body", [BODY, BODY.replace("\n ", "\n").lstrip()])
@pytest.mark.parametrize(("name", "frame"), [("a.txt", "{}\n"), ("a.md", "```diff\n{}\n```"), ("a.md", "```\n{}\n```")])
def test_a_change_typed_by_hand(tmp_path, header, origin, body, name, frame):
    (excerpt,) = read_seed(tmp_path, frame.format(header + body), name).excerpts
    assert (excerpt.text, excerpt.language, excerpt.hunk.language, excerpt.origin) == (BODY, "diff", "go", origin)


def test_prose_around_a_typed_change_is_its_notes(tmp_path):
    (excerpt,) = read_seed(tmp_path, f"I would do this:\n\n@@\n{BODY}\n\nThat is all it takes.\n").excerpts
    assert excerpt.text == BODY
    assert excerpt.notes == (Note("I would do this:"), Note("That is all it takes.", below=True))


def test_a_merge_is_shown_against_its_first_parent(tmp_path):
    merge = "diff --cc a.go\nindex 1,2..3\n--- a/a.go\n+++ b/a.go\n"
    merge += "@@@ -4,3 -4,2 +4,3 @@@\n  a()\n- b()\n -c()\n++d()\n +e()\n"
    (excerpt,) = read_seed(tmp_path, merge).excerpts
    assert (excerpt.text, excerpt.origin) == (" a()\n-b()\n+d()\n e()", Origin("a.go", (4, 6)))


@pytest.mark.parametrize(
    "text",
    [
        "- name: a\n  image: b\n- name: c\n",
        "+ It is fast\n- It is large\n",
        "+----+\n| a  |\n+----+\n",
        "-rw-r--r-- 1 a a 0 b.go\n-rw-r--r-- 1 a a 0 c.go\n",
        "- Call f(x) first\n- Then g(y)\n",
        f"func TestDiff(t *testing.T) {{\n\twant := `\n--- a/f.go\n+++ b/f.go\n@@ -1,4 +1,5 @@\n{BODY}\n`\n}}\n",
        f"var want = `\n{BODY}\n`\n",
    ],
)
def test_what_only_looks_like_a_diff_is_a_dump(tmp_path, text):
    assert read_seed(tmp_path, text).shape == "dump"


def test_search_output_may_stand_between_commits(git, tmp_path):
    found = git("grep", "-n", "-C1", "idle", "HEAD")
    seed = read_seed(tmp_path, found + git("show") + found)
    assert [each.language for each in seed.excerpts] == ["go", *["diff"] * 5, "go"]


def test_notes_cut_a_hunk_and_each_part_keeps_its_numbers(tmp_path):
    diff = f"--- a/f.go\n+++ b/f.go\n@@ -3,4 +13,5 @@\n{BODY}\n"
    first, second = read_seed(tmp_path, diff, notes='---\ncut_before: ["more()"]\n---').excerpts
    assert (first.origin.lines, second.origin.lines) == ((13, 15), (16, 17))
    assert second.old_and_new() == [(None, 16), (6, 17)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("3c3\n< a()\n---\n> b()\n", "a.txt:1: this diff is not in the unified form"),
        ("--- a/f.go\n+++ b/f.go\n@@ -1 +1 @@\nreturn [-a-]{+b+}\n", "a.txt:3: this hunk has no line that starts with"),
    ],
)
def test_other_forms_of_diff_are_warned_of(tmp_path, text, cause):
    _, problems = read_folder(tmp_path, {"a.txt": text})
    (warning,) = problems.warnings
    assert cause in warning


def test_a_fenced_diff_is_warned_of_at_its_line_in_the_document(tmp_path):
    fence = "```diff\n--- a/f.go\n+++ b/f.go\n@@ -1 +1 @@\nreturn [-a-]{+b+}\n```\n"
    (warning,) = read_folder(tmp_path, {"a.md": f"# Plan\n\n{fence}"})[1].warnings
    assert "a.md:6: this hunk has no line that starts with" in warning


def test_prose_between_hunks_that_have_no_header_is_their_notes(tmp_path):
    field = "Name string\n-Age int\n+Born Time"
    seed = read_seed(
        tmp_path, f"First do this:\n{BODY}\n\nThen the type,\nin its file\n\n{field}\n\nnotes:\n- ask first\n", "a.diff"
    )
    assert texts(seed) == [BODY, f" {field}"]
    assert [each.notes for each in seed.excerpts] == [
        (Note("First do this:"),),
        (Note("Then the type,\nin its file"), Note("notes:\n- ask first", below=True)),
    ]


@pytest.mark.parametrize(("tag", "is_kept"), [("PATCH 1/2", True), ("PATCH v2 0/2", False)])
def test_a_message_loses_only_its_people(tmp_path, tag, is_kept):
    message = "order-by: is optional now.\n\nKept apart (2):\n\nsigned-off-by: ada\nFound-by: Ada King\n"
    mail = f"From: Ada <ada@example.com>\nSubject: [{tag}] Sort\n\n{message}---\n--- a/f.go\n+++ b/f.go\n@@\n{BODY}\n"
    assert read_seed(tmp_path, mail).introduction == "order-by: is optional now." + "\n\nKept apart (2):" * is_kept


def test_lines_that_were_left_out_leave_a_hunk_without_numbers(tmp_path):
    (excerpt,) = read_seed(tmp_path, f"--- a/f.go\n+++ b/f.go\n@@ -3,4 +3,5 @@\n-a()\n...\n{BODY}\n").excerpts
    assert (excerpt.origin, excerpt.old_and_new()) == (Origin("f.go"), None)


@pytest.mark.parametrize("form", ["> {1}", "{0:6}\t{1}"])
def test_a_patch_may_be_quoted_or_numbered(git, tmp_path, form):
    framed = "".join(form.format(*each) + "\n" for each in enumerate(git("show").splitlines(), 1))
    assert read_seed(tmp_path / "a", framed).excerpts == read_seed(tmp_path / "b", git("show")).excerpts


@pytest.mark.parametrize("form", ["reference", "%h %an <%ae> %s"])
def test_a_log_in_another_format_keeps_its_commits_and_no_address(git, tmp_path, form):
    seed = read_seed(tmp_path, git("log", "-1", "-p", f"--format={form}"))
    assert {each.origin.commit for each in seed.excerpts} == {git("rev-parse", "--short", "HEAD").strip()}
    assert git("log", "-1", "--format=%s").strip() in seed.title
    assert "@" not in seed.title


@pytest.mark.parametrize("prose", ["And in the test\n@@", "Is it better?\n- it is faster\n", "And here:  \n"])
def test_prose_ends_a_typed_hunk(tmp_path, prose):
    assert texts(read_seed(tmp_path, f"{BODY}\n\n{prose}\n{BODY}\n", "a.diff")) == [BODY, BODY]


def test_a_loop_that_echoes_each_path_above_its_diff_is_still_a_diff(tmp_path):
    assert texts(read_seed(tmp_path, f"=== f.go ===\n--- a/f.go\n+++ b/f.go\n@@\n{BODY}\n")) == [BODY]


def test_a_listing_that_quotes_a_hunk_is_no_diff(tmp_path):
    lines = ["/*", "@@ -1 +1 @@", "-a", "+b", "*/", "func f() {}"]
    listing = "".join(f"{number:6}\t{line}\n" for number, line in enumerate(lines, 1))
    assert texts(read_seed(tmp_path, listing)) == ["\n".join(lines)]


def test_a_one_line_subject_may_hold_an_address(tmp_path):
    subject = "Add Ada <ada@example.com> to the list"
    assert read_seed(tmp_path, f"abc1234 {subject}\n--- a/f.go\n+++ b/f.go\n@@\n{BODY}\n").title == subject


@pytest.mark.parametrize(("path", "between"), [("m.go", ""), ("a.go", ""), ("z.go", "$ git diff\n")])
def test_a_bare_diff_below_a_commit_is_not_part_of_it(tmp_path, path, between):
    change = "diff --git a/{0} b/{0}\n--- a/{0}\n+++ b/{0}\n@@ -1 +1 @@\n-var a int\n+var b int\n".format
    commit = "a1" * 20
    text = f"commit {commit}\n\n    Rename\n\n{change('b.go')}{change('m.go')}{between}{change(path)}{change('zz.go')}"
    assert [each.origin.commit for each in read_seed(tmp_path, text).excerpts] == [commit, commit, None, None]
