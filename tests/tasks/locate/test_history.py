"""`locate` at other commits than the checkout's: those that seeds name, and all of history."""

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, as_grep, go_file, joined

from seedbook.base.core.origin import Origin

REMOTE = "https://github.com/acme/retry"


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"a.go": go_file(REFILL), "b.go": go_file(TAKE)}, REMOTE)


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {})


def found(book, *arguments):
    return [[(m["path"], m["lines"][0], m["commit"]) for m in item["matches"]] for item in book.locate(*arguments)]


def test_each_excerpt_is_found_at_the_newest_commit_that_has_it(book, repo):
    book.write({"seeds/a.txt": REFILL, "seeds/b.txt": TAKE, "seeds/c.txt": JITTER, "seeds/d.txt": PARSE})
    repo.commit({"a.go": None})
    repo.commit({"z.go": go_file(JITTER, REFILL), "y.go": REFILL})
    last = repo.commit({"unrelated.txt": "x"})
    end = repo.commit({"z.go": go_file(JITTER), "y.go": None, "b.go": go_file(TAKE.replace("--", "++"))})
    head = repo.commit({"unrelated.txt": "y"})
    assert found(book, repo, "--history") == [
        [("y.go", 1, last), ("z.go", 11, last)],
        [("b.go", 6, last)],
        [("z.go", 6, head)],
        [],
    ]
    report = book.run("locate", repo, "--history").stdout
    assert f"b.go:6-17 at {last[:12]}, until {repo.git('log', '-1', '--format=%cs')} ({end[:12]})" in report
    assert "Nothing was found of d.txt.\n" in report
    assert "never in this repository" in report
    assert len(book.locate(repo, "--seed", "b.txt", "--seed", book.root / "seeds/d.txt")) == 2
    assert "has no seed e.txt" in book.run("locate", repo, "--seed", "e.txt", status=1).stderr


def test_code_that_only_a_merged_branch_had(book, repo):
    repo.git("checkout", "-q", "-b", "side")
    commit = repo.commit({"c.go": go_file(PARSE)})
    repo.commit({"c.go": go_file(JITTER)})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    book.write({"seeds/a.txt": PARSE.replace("as an HTTP date.", "as an...")})
    assert found(book, repo, "--history") == [[("c.go", 6, commit)]]


@pytest.mark.parametrize("files", [{"c.go": go_file(JITTER, PARSE)}, {"c.go": go_file(JITTER), "d.go": go_file(PARSE)}])
def test_history_corrects_the_cuts_either_way(book, repo, files):
    commit = repo.commit(files)
    repo.commit(dict.fromkeys(files))
    book.write({"seeds/a.txt": joined(JITTER, PARSE)})
    assert found(book, repo, "--history", "--write") == [[(path, 6, commit)] for path in files]
    assert book.paths() == list(files)


def test_a_shallow_clone_says_how_far_it_could_look(book, repo):
    first = repo.commit({"a.go": None})
    repo.commit({"c.go": "x"})
    done = book.write({"seeds/a.txt": REFILL}).run("locate", repo.clone("shallow", "--depth=2"), "--history")
    assert f"its history starts at {first[:12]}" in done.stderr
    assert "never" not in done.stdout


@pytest.mark.parametrize("length", [40, 9])
def test_a_seed_is_looked_for_at_the_commit_that_it_names(book, repo, length):
    old = repo.commit({"pkg/c.go": go_file(PARSE, PARSE)})
    book.write({"seeds/a.txt": as_grep("pkg/c.go", 6, PARSE, old[:length]) + "--\n" + as_grep("c.go", 11, PARSE, old)})
    repo.commit({"pkg/c.go": None})
    assert found(book, repo, "--write") == [[("pkg/c.go", 6, old)], [("pkg/c.go", 11, old)]]
    assert [each.origin for each in book.read()] == [
        Origin("pkg/c.go", lines, old, REMOTE) for lines in ((6, 9), (11, 14))
    ]


@pytest.mark.parametrize("command", [["locate", "--write"], ["sync"]])
def test_a_seed_is_looked_for_at_the_tag_that_it_names(book, repo, command, without_go):
    old = repo.commit({"c.go": go_file(PARSE)})
    repo.git("tag", "v1.2.0")
    book.write({"seeds/a.txt": as_grep("c.go", 6, PARSE, "v1.2.0")})
    repo.commit({"c.go": go_file(PARSE, JITTER)})
    repo.commit({"c.go": go_file(JITTER, PARSE)})
    book.run(*command, repo)
    assert [each.origin for each in book.read()] == [Origin("c.go", (6, 9), old, REMOTE)]


def test_notes_may_name_the_commit_of_one_part_of_what_the_checkout_joins(book, repo):
    commit = repo.commit({"c.go": go_file(JITTER, PARSE)})
    notes = f"## Jitter\n\n> func jitter(\n\nOrigin: {REMOTE}/blob/{commit}/c.go#L6-L9\n"
    book.write({"seeds/a.txt": joined(JITTER, PARSE), "seeds/a.txt.notes.md": notes})
    assert book.places(repo) == [["c.go:6-14"]]


def test_drift_needs_no_old_files(book, repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    book.write({"seeds/a.txt": TAKE}).locate(repo, "--write")
    repo.commit({"b.go": go_file(PARSE, TAKE)})
    assert book.drift(repo.clone("blobless", "--filter=blob:none"))[0]["status"] == "moved"


def test_each_hunk_keeps_its_own_origin_when_its_lines_shift(book, repo):
    old = repo.commit({"x/a.go": go_file(REFILL)})
    book.write(
        {"seeds/a.txt": as_grep("x/a.go", 6, REFILL) + "--\n" + as_grep("a.go", 6, REFILL), "seeds/b.txt": PARSE}
    )
    book.locate(repo, "--write")
    origins = [Origin(path, (6, 9), old, REMOTE) for path in ("x/a.go", "a.go")]
    repo.commit({"a.go": go_file(JITTER, REFILL), "x/a.go": None})
    book.locate(repo, "--write")
    assert [each.origin for each in book.read()] == [*origins, None]
    assert [item["status"] for item in book.drift(repo, status=1)] == ["gone", "moved"]
    assert "Not covered: 1 excerpt" in book.run("drift", repo, status=1).stdout


def test_the_codes_own_repository_wins_in_either_order(book, repo, tmp_path):
    user = Repo(tmp_path / "user", {"vendor/retry/b.go": go_file(TAKE)})
    book.write({"seeds/a.txt": TAKE}).locate(user, "--write")
    book.locate(repo, "--write")
    assert "vendor/retry/b.go:6-17; keeps b.go:6-17" in book.run("locate", user, "--write").stdout
    assert book.paths() == ["b.go"]


def test_only_a_folder_with_a_lock_is_a_site(book, repo):
    repo.commit({"mkdocs.yml": "", "seeds/c.go": PARSE, "site/seedbook.lock": "", "site/seeds/c.txt": PARSE})
    assert book.write({"seeds/a.txt": PARSE}).places(repo) == [["seeds/c.go:1-4"]]


@pytest.mark.parametrize(
    ("configured", "rule"),
    [(REMOTE, ("https://mirror.internal/", "https://github.com/")), ("gh:acme/retry", ("https://github.com/", "gh:"))],
)
def test_a_remote_that_git_rewrites(book, repo, configured, rule):
    repo.git("remote", "set-url", "origin", configured)
    repo.git("config", f"url.{rule[0]}.insteadOf", rule[1])
    book.write({"seeds/a.txt": TAKE}).locate(repo, "--write")
    assert book.read()[0].origin.repo == REMOTE


def test_a_clone_without_trees_is_told_the_cause_and_the_remedy(book, repo):
    repo.git("config", "uploadpack.allowFilter", "true")
    done = book.write({"seeds/a.txt": TAKE}).run("locate", repo.clone("bare", "--bare", "--filter=tree:0"), status=1)
    assert "clone it without --filter" in done.stderr
