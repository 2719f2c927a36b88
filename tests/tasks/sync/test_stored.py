"""What a sync stores, as git sees it."""

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file

LONG = "func long() {\n" + "".join(f"\tstep({n})\n" for n in range(100)) + "}\n"

pytestmark = pytest.mark.usefixtures("without_go")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"a.go": go_file(REFILL, TAKE), "b.go": go_file(PARSE, JITTER, LONG)})


@pytest.fixture
def book(tmp_path, repo):
    book = Book(tmp_path / "book", {})
    book.add(repo, "refill", "Take", "parseHeader", "jitter", "long")
    return book


def test_a_syncs_diff_is_what_changed_and_commit_all_is_enough(book, repo):
    site = Repo(book.root, {})
    repo.commit({"b.go": go_file(PARSE, JITTER, LONG.replace("step(50)", "leap(50)"))})
    book.sync(repo)
    assert sorted(line.split()[:2] for line in site.git("diff", "--numstat").splitlines()) == [["1", "0"], ["3", "3"]]
    assert "linguist-generated: set" in site.git("check-attr", "-a", "seedbook.upstream/synced.txt")
    site.git("commit", "-qam", "Sync")
    Book(site.clone("clone").root, {}).run("generate", "--strict", "--locked")


def test_a_site_inside_its_repository_settles(repo):
    book = Book(repo.root / "site", {})
    book.add(repo, "refill")
    for _ in range(2):
        repo.commit({})
        book.sync(repo)
    assert repo.git("status", "--porcelain") == ""


def test_two_branches_that_add_merge_with_no_help_from_attributes(book, repo):
    site = Repo(book.root, {"seedbook.upstream/.gitattributes": ""})
    for branch in ("one", "two"):
        site.git("checkout", "-q", "-b", branch, "main")
        repo.commit({"c.go": f"package retry\n\n// Of {branch}.\n\nfunc same() {{\n\tstay(put)\n}}\n"})
        book.add(repo, "same", to=f"{branch}.txt")
        site.commit({})
    site.git("merge", "-q", "one")
    book.run("generate", "--strict", "--locked")


def test_add_leaves_the_seeds_alone_if_it_cannot_store_the_rest(book, repo, monkeypatch):
    def refuse(path, _):
        raise PermissionError(13, "Permission denied", str(path))

    monkeypatch.setattr("seedbook.seeds.store.upstream.write_atomically", refuse)
    before = book.files()
    for name in ("added.txt", "new.txt"):
        assert "Permission denied" in book.run("add", repo, "a.go:1-4", "--to", name, status=1).stderr
    assert book.files() == before


def test_a_constant_that_comes_between_cited_functions_is_not_stored(tmp_path, repo):
    book = Book(tmp_path / "between", {})
    book.add(repo, "a.go:6-22")
    repo.commit({"a.go": go_file(REFILL, 'const apiKey = "hunter2"\n', TAKE)})
    assert [each["status"] for each in book.sync(repo)] == ["changed"]
    assert not any(b"hunter2" in content for content in book.files().values())
