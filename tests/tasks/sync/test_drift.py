import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, as_grep, go_file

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


CHANGES = {
    "another part edited": ({"a.go": go_file(REFILL, TAKE, PARSE)}, "same", "a.go:11-22"),
    "copied": ({"0.go": go_file(TAKE)}, "same", "a.go:11-22"),
    "re-indented": ({"a.go": go_file(REFILL, TAKE.replace("\t", "  "))}, "same", "a.go:11-22"),
    "other lines": ({"a.go": go_file(TAKE, JITTER)}, "moved", "a.go:6-17"),
    "renamed, and copied": (
        {"a.go": None, "z.go": go_file(REFILL, TAKE, JITTER), "0.go": TAKE},
        "moved",
        "z.go:11-22",
    ),
    "another file": ({"a.go": go_file(REFILL, JITTER), "b.go": go_file(TAKE)}, "moved", "b.go:6-17"),
    "edited": ({"a.go": go_file(PARSE, REFILL, EDITED, JITTER)}, "changed", "a.go:16-27"),
    "edited, the old form copied": ({"a.go": go_file(REFILL, EDITED), "0.go": TAKE}, "changed", "a.go:11-22"),
    "inserted into": ({"a.go": go_file(REFILL, TAKE.replace("\n\n", "\n\tlog()\n\n"))}, "changed", "a.go:11-24"),
    "first line edited": ({"a.go": go_file(PARSE, TAKE.replace("spends", "uses"))}, "changed", "a.go:11-22"),
    "body rewritten": (
        {"a.go": go_file(REFILL, TAKE.split("\t")[0] + "\tpanic(1)\n}\n", JITTER)},
        "changed",
        "a.go:11-14",
    ),
    "renamed and edited": ({"a.go": None, "z.go": go_file(REFILL, EDITED, JITTER)}, "changed", "z.go:11-22"),
    "another file, and edited": ({"a.go": go_file(REFILL, JITTER), "z.go": EDITED}, "changed", "z.go:1-12"),
    "renamed to a new name": ({"a.go": go_file(REFILL, TAKE.replace("Take", "Grab"))}, "changed", "a.go:11-22"),
    "moved to another package, and edited": (
        {"a.go": go_file(REFILL), "x/z.go": go_file(EDITED)},
        "changed",
        "x/z.go:6-17",
    ),
    "its place taken by one that was there": (
        {"a.go": go_file(REFILL, SIBLING, JITTER), "sibling.go": None},
        "gone",
        None,
    ),
    "commented out where it stands": (
        {"a.go": go_file(REFILL) + f"/*\n{TAKE}*/\n"},
        "gone",
        None,
    ),
    "its receiver renamed, with a guard": (
        {
            "a.go": go_file(
                REFILL,
                TAKE.replace("b *Budget", "b *TypedBudget[T]").replace("\tb.mu.Lock", "\tb.guard()\n\tb.mu.Lock"),
            )
        },
        "changed",
        "a.go:11-23",
    ),
    "renamed, in another package": (
        {"a.go": go_file(REFILL), "x/z.go": go_file(TAKE.replace("Take", "Grab"))},
        "changed",
        "x/z.go:6-17",
    ),
    "deleted": ({"a.go": go_file(REFILL, JITTER)}, "gone", None),
    "replaced": ({"a.go": go_file(REFILL, PARSE, JITTER)}, "gone", None),
    "file deleted": ({"a.go": None}, "gone", None),
}


@pytest.mark.parametrize(("files", "status", "now"), CHANGES.values(), ids=CHANGES)
def test_what_became_of_an_excerpt(book, repo, files, status, now):
    repo.commit(files)
    assert outcome(book, repo, status=int(status in ("changed", "gone"))) == (status, now)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.go", "func limit() int { return most }\n", "func limit() int { return 2 * least }\n"),
        ("a.go", "func limit() int { return most }\n", "func bound() int { return most }\n"),
        (
            "a.go",
            "const config = `\nretry:\n  limit: 3\n  pause: 5\n`\n",
            "const config = `\nretry:\n  limit: 3\npause: 5\n`\n",
        ),
        ("a.yaml", "retry:\n  limit: 3\n  pause: 5\n", "retry:\n  limit: 3\npause: 5\n"),
    ],
)
def test_a_small_change_is_a_change_and_shows_in_the_diff(tmp_path, without_go, path, old, new):
    repo, book = Repo(tmp_path / "small", {path: old}), Book(tmp_path / "book", {})
    book.add(repo, path)
    repo.commit({path: new})
    [item] = book.drift(repo, status=1)
    assert (item["status"], "\n+" in item["diff"].split("@@")[2]) == ("changed", True)


def test_a_copy_does_not_become_the_function_when_that_is_removed(book, repo):
    repo.commit({"x/copy.go": go_file(TAKE)})
    repo.commit({"a.go": go_file(REFILL, JITTER)})
    assert outcome(book, repo, status=1) == ("gone", None)


def test_a_rename_is_followed_where_every_line_also_stands_beside_it(tmp_path):
    calls = "func {}() {{\n\topen()\n\t{}()\n\tshut()\n}}\n"
    stub = "func ({}) Sync() error {{\n\treturn nil\n}}\n"
    others = calls.format("other", "read").replace("open", "dial"), calls.format("third", "write")
    old, new = (
        (calls.format("raed", "read"), stub.format("w writer")),
        (calls.format("read", "read"), stub.format("w Writer")),
    )
    repo = Repo(tmp_path / "twins", {"a.go": go_file(*old, *others)})
    book = Book(tmp_path / "book", {"a.txt": old[0], "b.txt": old[1]})
    book.locate(repo, "--write")
    repo.commit({"a.go": go_file(*new, *others)})
    assert [item["now"]["lines"] for item in book.drift(repo, status=1)] == [[6, 10], [12, 14]]


def test_imports_do_not_lead_into_a_new_file_that_has_them_too(tmp_path):
    imports = 'import (\n\t"acme.io/retry"\n\t"acme.io/retry/pace"\n)\n'
    repo = Repo(tmp_path / "imports", {"a.go": go_file(imports, REFILL)})
    book = Book(tmp_path / "book", {"a.txt": as_grep("a.go", 7, imports.partition("\n")[2])})
    book.locate(repo, "--write")
    repo.commit({"a.go": go_file(REFILL), "x/new.go": go_file(imports, PARSE)})
    assert outcome(book, repo, status=1) == ("gone", None)


def test_a_change_is_shown_as_a_plain_diff_and_nothing_is_stored(book, repo):
    lock = book.lock
    repo.commit({"a.go": go_file(REFILL, TAKE.replace("b.tokens--", "spend() // \x1b[2J[bold]"))})
    report = book.run("drift", repo, status=1).stdout
    assert "    -\tb.tokens--\n    +\tspend() // \\x1b[2J[bold]\n" in report
    assert "0 same, 0 moved, 1 changed, 0 gone" in report
    assert book.lock == lock
    assert outcome(book, repo, "--rev", "HEAD~") == ("same", "a.go:11-22")


def test_a_copy_that_stood_elsewhere_all_along_is_not_a_move(tmp_path, repo):
    repo.commit({"copy.go": TAKE})
    book = Book(tmp_path / "book", {"a.txt": TAKE, "a.txt.notes.md": "## Take\n\n> b.tokens--\n\nOrigin: a.go\n"})
    book.locate(repo, "--write")
    repo.commit({"a.go": None})
    assert outcome(book, repo, status=1) == ("gone", None)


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
