import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file

EDITED = TAKE.replace("b.tokens--", "b.tokens -= cost")
SIBLING = TAKE.replace("Take", "Borrow")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"a.go": go_file(REFILL, TAKE, JITTER), "sibling.go": go_file(SIBLING)})


@pytest.fixture
def book(tmp_path, repo):
    book = Book(tmp_path / "book", {"a.txt": TAKE})
    assert book.places(repo, "--write") == [["a.go:11-22"]]
    return book


def outcome(book, *arguments, status=0):
    [item] = book.drift(*arguments, status=status)
    return item["status"], item["now"] and "{}:{}-{}".format(item["now"]["path"], *item["now"]["lines"])


@pytest.mark.parametrize(
    ("files", "status", "now"),
    [
        ({"a.go": go_file(REFILL, TAKE, PARSE)}, "same", "a.go:11-22"),
        ({"a.go": go_file(REFILL, JITTER), "b.go": go_file(TAKE)}, "moved", "b.go:6-17"),
        ({"a.go": go_file(PARSE, REFILL, EDITED, JITTER)}, "changed", "a.go:16-27"),
        ({"a.go": None}, "gone", None),
    ],
)
def test_each_status_is_reported_with_its_place(book, repo, files, status, now):
    repo.commit(files)
    assert outcome(book, repo, status=int(status in ("changed", "gone"))) == (status, now)


def test_a_change_is_shown_as_a_plain_diff_and_nothing_is_stored(book, repo):
    lock = book.lock
    repo.commit({"a.go": go_file(REFILL, TAKE.replace("b.tokens--", "spend() // \x1b[2J[bold]"))})
    report = book.run("drift", repo, status=1).stdout
    assert "    -\tb.tokens--\n    +\tspend() // \\x1b[2J[bold]\n" in report
    assert "0 same, 0 moved, 1 changed, 0 gone" in report
    assert book.lock == lock
    assert outcome(book, repo, "--rev", "HEAD~") == ("same", "a.go:11-22")


@pytest.mark.parametrize("flags", [(), ("--bare",), ("--depth=1",)])
def test_another_clone_is_known_without_a_remote_on_the_web(book, repo, flags):
    repo.commit({"a.go": go_file(PARSE, REFILL, EDITED, JITTER)})
    assert outcome(book, repo.clone("clone", *flags), status=1) == ("changed", "a.go:16-27")


def test_a_shallow_clone_is_known_by_its_remote(book, repo):
    repo.git("remote", "add", "origin", "https://example.com/acme/retry")
    book.locate(repo, "--write")
    repo.commit({"a.go": go_file(TAKE)})
    shallow = repo.clone("shallow", "--depth=1")
    shallow.git("remote", "set-url", "origin", "git@example.com:Acme/retry.git")
    assert outcome(book, shallow) == ("moved", "a.go:6-17")


def test_each_repository_answers_for_its_own_excerpts(book, repo, tmp_path):
    other = Repo(tmp_path / "other", {"a.go": go_file(PARSE)})
    done = book.write({"seeds/b.txt": PARSE}).run("drift", other, "--json")
    assert done.stdout == "[]\n"
    assert "no excerpt was located in this repository" in done.stderr
    book.locate(other, "--write")
    assert outcome(book, other) == ("same", "a.go:6-9")
    assert outcome(book, repo) == ("same", "a.go:11-22")
