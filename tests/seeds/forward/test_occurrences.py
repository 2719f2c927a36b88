"""A link keeps its file, where the same text stands in several."""

import re
import shutil

import pytest
from histories import as_markdown, function
from repositories import JITTER, REFILL, Book, Repo, as_grep, go_file

from seedbook.base.core.identity import excerpt_id

EDITED = JITTER.replace("return delay/2", "return delay/4")
BARE = f"../book/e/{excerpt_id(JITTER.splitlines())}/"

pytestmark = pytest.mark.usefixtures("without_go")


@pytest.fixture
def repo(tmp_path):
    return Repo(
        tmp_path / "repo", {"z/a.go": go_file(JITTER), "b/a.go": go_file(JITTER)}, "https://github.com/acme/retry"
    )


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {})


def judged(book, *links, status=0):
    return book.write({"docs/r.md": "# R\n\n" + "\n\n".join(links)}).check("--upstream", status=status)


def test_a_link_stays_with_the_first_file_when_a_second_is_added_before_it(book, repo):
    links = [book.add(repo, name, to=f"{name[0]}.txt")[0]["url"] for name in ("z.jitter", "b.jitter")]
    repo.commit({"z/a.go": go_file(EDITED)})
    book.sync(repo)
    assert links[0] == BARE
    assert [each["upstream"] for each in judged(book, *links, status=1)] == ["changed", "same"]


def test_and_with_the_first_commit_when_a_later_one_is(book, repo):
    first, old = book.add(repo, "z.jitter", to="z.txt")[0]["url"], repo.head
    repo.commit({"z/a.go": go_file(REFILL, JITTER)})
    second = book.add(repo, "z.jitter", to="a.txt")[0]["url"]
    book.sync(repo)
    assert (old != repo.head, [each["upstream"] for each in judged(book, first, second)]) == (True, ["moved", "same"])


@pytest.mark.parametrize("is_one_seed", [False, True])
@pytest.mark.parametrize("cited", ["z", "b"])
@pytest.mark.parametrize(("left", "status"), [(EDITED, "changed"), ("", "gone")])
def test_an_edit_of_the_cited_copy_is_told_and_the_other_copy_stays(book, is_one_seed, cited, left, status):
    def write(texts):
        hunks = {name: as_grep(f"{name}/a.go", 6, text, "c0ffee1") for name, text in sorted(texts.items()) if text}
        shutil.rmtree(book.root / "seeds", ignore_errors=True)
        seeds = (
            {"seeds/a.txt": "--\n".join(hunks.values())} if is_one_seed else {f"seeds/{n}.txt": hunks[n] for n in hunks}
        )
        book.write(seeds).run("generate")

    write({"z": JITTER})
    write({"z": JITTER, "b": JITTER})
    mark = book.lock.partition('"at": "')[2][:6]
    write({"z": JITTER, "b": JITTER} | {cited: left})
    found = judged(book, BARE, f"{BARE}?at={mark}", f"{BARE}?at=000000", status=1)
    assert [each["status"] for each in found] == [*([status, "ok"] if cited == "z" else ["ok", status]), "unknown"]
    book.run("generate", "--locked")


def test_a_mark_outlasts_the_commit_that_its_origin_gains(book, repo):
    book.write({"seeds/a.txt": "--\n".join(as_grep(f"{name}/a.go", 6, JITTER) for name in "zb")}).run("generate")
    link = f"{BARE}?at=" + book.lock.partition('"at": "')[2][:6]
    for _ in range(2):
        book.locate(repo, "--write")
        repo.commit({"c.go": go_file(REFILL)})
    repo.commit({"b/a.go": go_file(EDITED)})
    book.sync(repo)
    assert [each["upstream"] for each in judged(book, BARE, link, status=1)] == ["same", "changed"]


def test_yaml_that_differs_only_in_indentation_is_another_occurrence(book):
    nested, flat = (f"```yaml\nretry:\n  limit: 3\n{indent}pause: 5\n```\n" for indent in ("  ", ""))
    link = f"../book/e/{excerpt_id(['retry:', 'limit: 3', 'pause: 5'])}/"
    book.write({"seeds/z.md": nested}).run("generate")
    book.write({"seeds/a.md": flat, "docs/r.md": f"# R\n\n{link}\n"}).run("generate")
    assert 'data-seed="z.md"' in (book.root / "docs" / link[3:] / "index.md").read_text()
    assert [each["status"] for each in book.write({"seeds/z.md": None}).check(status=1)] == ["gone"]


def test_a_like_function_in_another_seed_is_no_successor(book):
    body, kept = function("store", 8)[1:], function("kept")
    old, new = ["func DeleteUser(id int) {", *body], ["func CreateOrder(order Order) {", *body]
    book.write({"seeds/a.md": as_markdown([kept, old]), "seeds/b.md": as_markdown([function("other")])}).run("generate")
    book.write({"seeds/a.md": as_markdown([kept]), "seeds/b.md": as_markdown([function("other"), new])})
    assert [each["status"] for each in judged(book, f"../book/e/{excerpt_id(old)}/#L2-L3", status=1)] == ["gone"]


def test_fix_writes_the_link_that_the_gutters_numbers_meant_and_leaves_other_hosts_alone(book):
    config = (book.root / "mkdocs.yml").read_text() + "site_url: https://ours.example/\n"
    ours, theirs = (f"https://{host}.example/{BARE[3:]}" for host in ("ours", "theirs"))
    book.write({"mkdocs.yml": config, "seeds/a.txt": as_grep("a.go", 42, JITTER)})
    book.write({"docs/r.md": f"# R\n\n{ours}#L43-L44\n\n{theirs}#L43\n"})
    assert f"r.md:3: this link has upstream's line numbers; `seedbook check --fix` writes {ours}#L2-L3" in (
        book.run("generate", "--strict", status=1).stderr
    )
    assert "r.md:5: " + f"{theirs}#L43 is left alone" in book.run("check", "--fix", status=1).stderr
    assert (book.root / "docs/r.md").read_text() == f"# R\n\n{ours}#L2-L3\n\n{theirs}#L43\n"


@pytest.mark.parametrize(
    "files", [{"z/a.go": go_file(EDITED), "c.go": JITTER}, {"z/a.go": go_file(EDITED, f"/*\n{JITTER}*/\n")}]
)
def test_an_origin_does_not_move_to_a_copy_of_its_old_text(book, repo, files):
    repo.commit({"b/a.go": None})
    book.write({"seeds/a.txt": JITTER}).locate(repo, "--write")
    repo.commit(files)
    book.locate(repo, "--write")
    assert [each["status"] for each in book.drift(repo, status=1)] == ["changed"]


@pytest.mark.parametrize("line", ["return nil", "return wrap(cause, hint, retries)"])
def test_a_link_to_a_line_does_not_pass_to_the_same_line_of_another_function(book, repo, line):
    source = "package z\n\nfunc Heat() error {{\n\t{}\n}}\n\nfunc Cool() error {{\n\t{}\n}}\n"
    repo.commit({"z/b.go": source.format(line, line)})
    link = book.add(repo, "z/b.go:4", to="heat.txt")[0]["url"]
    repo.commit({"z/b.go": source.format("panic(1)", line)})
    book.add(repo, "z/b.go:8", to="cool.txt")
    book.write({"seeds/heat.txt": None}).sync(repo)
    assert [each["status"] for each in judged(book, link, status=1)] == ["gone"]


def test_a_link_that_two_branches_gave_to_two_files_means_neither(book, repo, tmp_path):
    other = Book(tmp_path / "other", {})
    for each, name in ((book, "z"), (other, "b")):
        assert each.add(repo, f"{name}.jitter", to=f"{name}.txt")[0]["url"] == BARE
    book.write({name: text for name, text in other.files().items() if name.startswith("seeds/")})
    book.write({"seedbook.lock": book.lock + other.lock})
    for _ in range(2):
        assert [each["status"] for each in judged(book, BARE, status=1)] == ["unknown"]
        page = (book.build().root / f"site/{BARE[3:]}index.html").read_text()
    key = re.search(r'class="sb-excerpt"[^>]* data-key="\w+-(\w+)"', page)
    assert [each["status"] for each in judged(book, f"{BARE}?at={key[1]}")] == ["ok"]
