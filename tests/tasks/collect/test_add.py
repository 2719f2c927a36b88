"""`seedbook add`: what it collects, and what it leaves alone."""

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file

from seedbook.base.core.origin import Origin

REMOTE = "https://github.com/acme/retry"
GROUP = "const (\n\t// Slow waits long.\n\tSlow = iota\n\t// Fast does not.\n\tFast\n)\n"
FILES = {
    "retry/budget.go": go_file(REFILL, TAKE, JITTER),
    "retry/pace.go": go_file(GROUP) + "func one() {}\nfunc two() {}\n",
    "web/parse.go": go_file(PARSE, JITTER).replace("package retry", "package web"),
    "vendor/x/budget.go": go_file(TAKE),
    "return.go": "var a int\rvar b int\n",
    "odd dir/é:1:.yaml": "limit: 3\n",
}


@pytest.fixture(autouse=True)
def quick(without_go):
    """Names have tests of their own."""


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", FILES, REMOTE)


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {})


def texts(book):
    return [excerpt.text + "\n" for excerpt in book.read()]


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("Budget.Take", TAKE),
        ("retry.(*Budget).Take", TAKE),
        ("Take", TAKE),
        ("web.jitter", JITTER),
        ("Slow", "\t// Slow waits long.\n\tSlow = iota\n"),
        ("retry/budget.go:5-10", REFILL),
        ("./web/parse.go", FILES["web/parse.go"]),
        ("odd dir/é:1:.yaml", "limit: 3\n"),
    ],
)
def test_a_piece_comes_whole_with_its_origin(book, repo, asked, text):
    [item] = book.add(repo, asked)
    [excerpt] = book.read()
    assert item.pop("permalink").startswith(f"{REMOTE}/blob/{repo.head}/")
    assert (excerpt.text + "\n", item) == (text, {"id": excerpt.id, "url": f"../book/e/{excerpt.id}/", "added": True})
    assert (excerpt.origin.commit, excerpt.origin.repo, excerpt.verdict().status) == (repo.head, REMOTE, "same")
    assert "\n".join(FILES[excerpt.origin.path].split("\n")[excerpt.origin.lines[0] - 1 :]).startswith(text)


def test_what_the_book_holds_is_linked_and_not_added_again(book, repo):
    take, loop = book.add(repo, "Budget.Take", "retry/budget.go:16-18")
    assert (loop["url"], loop["added"]) == (f"{take['url']}#L6-L8", False)
    before = book.files()
    again = book.add(repo, f"{REMOTE}/blob/{repo.head[:9]}/retry/budget.go#L11-L22", to="other.txt")
    assert again == [take | {"added": False}]
    assert book.files() == before
    book.run("generate", "--strict", "--locked")


@pytest.mark.parametrize("saved", [lambda text: text, lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n")[:-2]])
def test_it_only_appends_even_to_the_lines_just_above(book, repo, saved):
    book.add(repo, "one")
    book.write({"seeds/added.txt": (before := saved(book.files()["seeds/added.txt"]))})
    book.add(repo, "two", "retry/pace.go:12-13")
    assert book.files()["seeds/added.txt"].startswith(before)
    assert texts(book) == ["func one() {}\n", "func two() {}\n", "func one() {}\nfunc two() {}\n"]


def test_grep_takes_each_declaration_once_and_marks_the_lines(book, repo):
    assert [item["added"] for item in book.add(repo, "--grep", "delay")] == [True, True]
    assert [(each.origin.path, each.matched) for each in book.read()] == [
        ("retry/budget.go", (1, 2, 3)),
        ("web/parse.go", (1, 2, 3)),
    ]
    assert len(book.add(repo.root / "web", "--grep", "func ", to="web.txt")) == 2


def test_cited_collects_the_permalinks_that_the_book_lacks(book, repo):
    old = repo.head
    repo.commit({"retry/budget.go": go_file(JITTER)})
    repo.git("remote", "rename", "origin", "upstream")
    repo.git("remote", "add", "origin", "https://github.com/me/retry")
    link = f"{REMOTE}/blob/{old}/retry/budget.go"
    elsewhere = f"https://github.com/other/thing/blob/{'f' * 40}/a.go#L1"
    book.write({"docs/a.md": f"{link}#L6-L9\n\nSee [this]({link}#L15-L18), `{link}#L1` and {elsewhere}.\n"})
    assert [item["url"].partition("#")[2] for item in book.add(repo, "--cited")] == ["", "L2-L5"]
    assert [each.verdict().status for each in book.read()] == ["gone", "gone"]
    assert book.read()[0].origin == Origin("retry/budget.go", (6, 9), old, REMOTE)
    assert book.add(repo, "--cited") == []


def test_a_diff_gets_its_permalinks_and_no_author(book, repo):
    old = repo.head
    edited = FILES["retry/budget.go"].replace("b.tokens--", "b.spend()")
    new = repo.commit({"retry/budget.go": edited, "web/parse.go": None}, "Spend <b>less</b>")
    assert [item["added"] for item in book.add(repo, "--diff", "HEAD", "retry")] == [True]
    assert [item["added"] for item in book.add(repo, "--diff", f"{old}..")] == [False, True]
    assert [each.origin for each in book.read()] == [
        Origin("retry/budget.go", (17, 23), new, REMOTE),
        Origin("web/parse.go", (1, 14), old, REMOTE),
    ]
    assert [item["added"] for item in book.add(repo, "--diff", "HEAD")] == [False, False]
    assert b"Spend <b>less</b>" in book.files()["seeds/added.txt"]
    assert not any(b"test@example.com" in content for content in book.files().values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["jitter"], "ambiguous; give one of: retry/budget.go:24-27 web/parse.go:11-14"),
        (["Budget.Tkae"], "did you mean Budget.Take?"),
        (["budget.go"], "did you mean retry/budget.go"),
        (["web/parse.go:10-99"], "it ends at 14"),
        (["web/parse.go:5"], "is blank"),
        (["web/"], "is a folder"),
        (["go.mod"], "has no file go.mod"),
        ([f"{REMOTE}/blob/mian/web/parse.go"], "has no branch or tag mian"),
        ([f"{REMOTE}/blob/{'f' * 40}/web/parse.go"], "lacks the commit"),
        (["return.go"], "would not read back as it is"),
        (["--diff", "HEAD", "nowhere"], "changes no line of text in refill, nowhere"),
        (["--grep", "nowhere"], "no Go declaration holds"),
        (["--to", "../outside.txt"], "is not inside seeds/"),
        (["--to", "/absolute.txt"], "is not inside seeds/"),
        (["--to", "out/linked.txt"], "is not inside seeds/"),
        (["--to", "dump.txt.notes.md"], "would not be read as a seed"),
        (["--to", "dump.txt"], "holds something else"),
        (["--to", "plain.txt"], "holds something else"),
        (["--to", "wide.txt"], "is not UTF-8"),
    ],
)
def test_nothing_is_written_unless_all_of_the_request_is_good(book, repo, arguments, message):
    plain = "a.go:1:var a int\n"
    book.write({"seeds/dump.txt": PARSE, "seeds/plain.txt": plain, "seeds/wide.txt": plain.encode("utf-16")})
    (book.root / "elsewhere").mkdir()
    (book.root / "seeds/out").symlink_to(book.root / "elsewhere")
    before = book.files()
    [line] = book.run("add", repo, "refill", "--to", "new.txt", *arguments, status=1).stderr.splitlines()
    assert message in line
    assert book.files() == before


def test_a_colour_code_in_the_code_is_kept(book, repo):
    repo.commit({"colour.go": 'var red = "\x1b[32m"\n'})
    book.add(repo, "--diff", "HEAD", to="a.diff")
    book.add(repo, "colour.go")
    assert [each.text for each in book.read()] == ['+var red = "\x1b[32m"', 'var red = "\x1b[32m"']


def test_a_diff_that_would_be_misread_is_refused(book, repo):
    repo.commit({"colour.go": "var a int\rvar b int\n", "web/parse.go": None})
    assert "colour.go: would not read back" in book.run("add", repo, "--diff", "HEAD", "--to", "a", status=1).stderr
    assert len(book.add(repo, "--diff", "HEAD", "web")) == 1


def test_three_dots_need_a_merge_base(book, repo):
    repo.git("checkout", "-q", "--orphan", "other")
    repo.commit({"a.go": TAKE})
    assert "have no merge base" in book.run("add", repo, "--diff", "main...other", "--to", "a", status=1).stderr


def test_a_permalink_to_the_blank_end_of_a_file_is_refused(book, repo):
    link = f"{REMOTE}/blob/{repo.commit({'a.go': REFILL + chr(10) * 2})}/a.go#L5-L6"
    assert "a.go:5-6 is blank" in book.run("add", repo, link, "--to", "a", status=1).stderr


def test_it_says_when_the_work_tree_differs_in_a_file_that_it_took_from(book, repo):
    repo.write({"retry/budget.go": "edited", "web/parse.go": FILES["web/parse.go"].replace("\n", "\r\n")})
    done = book.run("add", repo, "refill", "parseHeader", "--to", "a.txt")
    [warning] = [line for line in done.stderr.splitlines() if line.startswith("warning")]
    assert "retry/budget.go differs in the work tree" in warning
    assert done.stdout.startswith(f"[refill](../book/e/{book.read()[0].id}/)\n\n[parseHeader](")
    assert texts(book) == [REFILL, PARSE]
