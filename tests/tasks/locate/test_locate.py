"""What `locate` finds, and how it reads a repository."""

import os

import pytest
from repositories import JITTER, REFILL, TAKE, Book, Repo, go_file, joined


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"retry/take.go": go_file(TAKE), "refill.go": go_file(REFILL)})


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {"a.txt": TAKE})


def test_an_excerpt_is_found_and_nothing_is_written(book, repo):
    [excerpt] = book.write({"seeds/a.txt": REFILL}).read()
    match = {"path": "refill.go", "lines": [6, 9], "commit": repo.head}
    assert book.locate(repo) == [{"id": excerpt.id, "seed": "a.txt", "seed_lines": [1, 4], "matches": [match]}]
    assert not (book.root / "seedbook.lock").exists()


@pytest.mark.parametrize(
    ("seed", "places"),
    [
        (REFILL.replace("\t", ""), ["refill.go:6-9"]),
        (REFILL.replace("\t", "    ").replace("\n", " \r\n"), ["refill.go:6-9"]),
        (REFILL.replace("since the previous tick.", "si..."), ["refill.go:6-9"]),
        (REFILL.replace("tick.", "tick....").replace("+earned(elapsed))", " …"), ["refill.go:6-9"]),
        ("// refill grants wh...", ["refill.go:6-6"]),
        (REFILL.replace("since the previous tick.", "before..."), []),
        (REFILL.replace(" since the previous tick.", ""), []),
        (REFILL.replace("func refill(bucket *Bucket, elapsed Duration) {\n", ""), []),
        (REFILL.replace("func refill(bucket *Bucket, elapsed Duration) {", "..."), []),
        (REFILL.replace("refill grants whatever was earned since the previous tick.", "..."), []),
        (REFILL + "// Copyright 2024 The Budget Authors. All rights reserved.", []),
    ],
)
def test_every_line_must_stand_there_in_order(book, repo, seed, places):
    assert book.write({"seeds/a.txt": seed}).places(repo) == [places]


def test_a_line_that_really_ends_in_dots_is_not_cut_short(book, repo):
    repo.commit({"a.go": "// and so on...\n", "b.go": "// and so on and on\n"})
    assert book.write({"seeds/a.txt": "// and so on..."}).places(repo) == [["a.go:1-1"]]


def test_several_matches_are_all_listed_and_none_is_picked(book, repo):
    repo.commit({"copy.go": go_file(TAKE), "twice.go": go_file(TAKE, TAKE)})
    places = ["copy.go:6-17", "retry/take.go:6-17", "twice.go:6-17", "twice.go:19-30"]
    assert book.places(repo, "--write") == [places]
    assert book.paths() == [None]
    assert all(place in book.run("locate", repo).stdout for place in places)


def test_an_older_revision_is_suggested_and_can_be_a_tag(book, repo):
    old = repo.head
    repo.git("tag", "-a", "v1", "-m", "First")
    repo.commit({"retry/take.go": None})
    assert "--history" in book.run("locate", repo).stdout
    assert book.locate(repo, "--rev", "v1")[0]["matches"][0]["commit"] == old


def test_only_what_is_committed_is_read_and_nothing_is_touched(book, repo):
    repo.write({"retry/take.go": "edited", "staged.go": TAKE, "untracked.go": TAKE}).git("add", "staged.go")

    def state():
        return {path: path.stat().st_mtime_ns for path in repo.root.rglob("*")}

    before = state()
    assert book.places(repo, "--write") == [["retry/take.go:6-17"]]
    book.drift(repo)
    assert state() == before


def test_a_sub_folder_a_linked_work_tree_and_a_bare_clone(book, repo, tmp_path):
    repo.git("worktree", "add", "-q", tmp_path / "linked")
    for folder in (repo.root / "retry", repo.root / ".git", tmp_path / "linked", repo.clone("bare", "--bare")):
        assert book.places(folder) == [["retry/take.go:6-17"]]


def test_inside_a_git_hook_the_named_repository_is_read(book, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(Repo(tmp_path / "other", {}).root / ".git"))
    assert book.places(repo) == [["retry/take.go:6-17"]]


def test_files_as_people_save_them(book, tmp_path):
    text = "// café\n" + JITTER
    files = {
        "bom.go": "\ufeff" + text,
        "crlf.go": text.replace("\n", "\r\n"),
        "decomposed.go": text.replace("é", "e\u0301"),
        "feeds.go": "// \f \u2028 \r end no line\n" + text,
        "latin.go": text.encode("cp1252"),
        "unended.go": text.rstrip(),
        "z.bin": "\0\n" + text,
    }
    places = book.write({"seeds/a.txt": text}).places(Repo(tmp_path / "saved", files))
    assert places == [
        ["bom.go:1-5", "crlf.go:1-5", "decomposed.go:1-5", "feeds.go:2-6", "latin.go:1-5", "unended.go:1-5"]
    ]


def test_links_and_submodules_are_not_files(book, repo):
    (repo.root / "link.go").symlink_to("see refill.go")
    repo.commit({})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    repo.git("commit", "-qm", "Add a submodule")
    done = book.write({"seeds/a.txt": "see refill.go"}).run("locate", repo)
    assert "1 not found" in done.stdout
    assert done.stderr == ""


@pytest.mark.parametrize("name", ["-n é.go", "[red]tab\tline\nand\x1b[2J.go"])
def test_odd_paths_stay_text(book, tmp_path, name):
    repo = Repo(tmp_path / "odd", {name: TAKE})
    assert book.places(repo, "--write") == [[f"{name}:1-12"]]
    shown = name.replace("\n", r"\n").replace("\x1b", r"\x1b")
    assert shown in book.run("locate", repo).stdout
    assert shown in book.run("drift", repo).stdout


def test_a_path_that_is_not_utf8(book, repo):
    blob = repo.git("rev-parse", "HEAD:refill.go")
    repo.git("update-index", "--add", "--cacheinfo", "100644", blob, os.fsdecode(b"caf\xe9.go"))
    repo.git("rm", "-q", "refill.go")
    repo.git("commit", "-qm", "Rename")
    assert book.write({"seeds/a.txt": REFILL}).places(repo, "--write") == [[r"caf\xe9.go:6-9"]]
    assert book.drift(repo)[0]["status"] == "same"


def test_a_huge_file_is_skipped_with_a_warning(book, repo, monkeypatch):
    monkeypatch.setattr("seedbook.base.git.objects.MAX_FILE_MEGABYTES", 1)
    repo.commit({"huge.go": TAKE + "\n" * 2**20})
    done = book.run("locate", repo)
    assert "1 found once" in done.stdout
    assert "huge.go" in done.stderr


def test_a_partial_clone_fetches_nothing(book, repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    partial = repo.clone("partial", "--bare", "--filter=blob:none")
    objects = partial.git("count-objects", "-v")
    assert "partial clone" in book.run("locate", partial).stderr
    book.locate(repo, "--write")
    assert "clone it without --filter" in book.run("drift", partial, status=1).stdout
    assert partial.git("count-objects", "-v") == objects


def test_a_site_committed_beside_the_code_does_not_match_itself(repo):
    book = Book(repo.root / "review", {"a.txt": joined(TAKE, REFILL)})
    repo.commit({})
    assert book.places(repo) == [["retry/take.go:6-17"], ["refill.go:6-9"]]


@pytest.mark.parametrize("command", ["locate", "drift"])
def test_mistakes_get_one_clear_line(book, repo, tmp_path, monkeypatch, command):
    def complaint(*arguments):
        done = book.run(command, *arguments, "--json", status=1)
        assert done.stdout == ""
        [line] = done.stderr.splitlines()
        return line

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    repo.write({"untracked/a.go": TAKE}).git("init", "-q", tmp_path / "empty")
    assert "is not a git repository" in complaint(book.root)
    assert "is not a git repository" in complaint(repo.root / "untracked")
    assert "is not a folder" in complaint(tmp_path / "absent")
    assert "has no commits" in complaint(tmp_path / "empty")
    for revision in ("v9", "--all", "", "HEAD:refill.go", "^HEAD", "HEAD..HEAD", "f" * 40):
        assert f"has no revision '{revision}'" in complaint(repo, f"--rev={revision}")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "git is not installed" in complaint(repo)
