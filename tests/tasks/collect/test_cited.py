"""`add --cited`: each link gets the lines that its author saw."""

import json
import re
import shutil

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file

REMOTE = "https://github.com/acme/retry"
SIGNATURES = [text.split("\n")[1] for text in (REFILL, JITTER, PARSE)]

pytestmark = pytest.mark.usefixtures("without_go")


@pytest.fixture
def repo(tmp_path):
    """Line 7 of a.go is another function's first in January, March and May."""
    repo = Repo(tmp_path / "repo", {}, REMOTE)
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", "Start", date="2025-12-01")
    repo.commit({"pkg/a.go": go_file(REFILL)}, date="2026-01-01")
    repo.git("tag", "-am", "One", "v1")
    repo.git("branch", "release/v1")
    return repo


def site_with(repo, *links):
    """The links are committed in February, renamed and rewrapped in April."""
    book = Book(repo.root / "site", {})
    text = "# R\n\n" + "".join(f"See [this]({link}), and a few more words to keep it alike.\n" for link in links)
    repo.commit({"site/docs/old.md": text}, date="2026-02-01")
    repo.commit({"pkg/a.go": go_file(JITTER)}, date="2026-03-01")
    renamed = text.replace("/master/", "/main/").replace("See ", "See\n")
    repo.commit({"site/docs/old.md": None, "site/docs/r.md": renamed}, date="2026-04-01")
    repo.commit({"pkg/a.go": go_file(PARSE)}, date="2026-05-01")
    return book


def added(book, repo):
    done = book.run("add", repo, "--cited", "--json")
    texts = {each.id: each.text for each in book.read()}
    return [texts[item["id"]] for item in json.loads(done.stdout)], done.stderr


def test_each_kind_of_link_means_the_lines_of_its_day_and_a_build_finds_them(repo):
    old = repo.head
    tails = [f"blob/{old}", f"tree/{old[:6]}", "blob/v1", "blob/release/v1", "blob/master"]
    links = [f"{REMOTE}/{tail}/pkg/a.go#L7" for tail in tails]
    links += [f"https://www.github.com/former/name/blob/{old}/pkg/a.go#LL7C1", "../../pkg/a.go#L7"]
    book = site_with(repo, *links)
    assert "7 links to lines of code are not in the book" in book.run("check", "--upstream").stdout
    assert added(book, repo)[0] == SIGNATURES[:1] * len(links)
    assert [each["upstream"] for each in book.check("--upstream", status=1)] == ["gone"] * len(links)
    assert {each.seed for each in book.read()} == {"r.txt"}
    assert added(book, repo)[0] == []


def test_what_was_worked_out_stays_and_is_each_documents_own(repo):
    link = f"{REMOTE}/blob/main/pkg/a.go#L7"
    book = site_with(repo, link)
    book.write({"docs/new.md": f"# New\n\n{link}\n"})
    assert added(book, repo)[0] == [SIGNATURES[2], SIGNATURES[0]]
    repo.commit({"pkg/a.go": go_file(TAKE, PARSE)}, date="2026-06-01")
    (book.root / "docs/r.md").rename(book.root / "docs/renamed.md")
    shutil.rmtree(book.root / "seedbook.upstream")
    assert added(book, repo)[0] == []
    book.sync(repo)
    assert [each["upstream"] for each in book.check("--upstream", status=1)] == ["moved", "gone"]


def test_a_bad_link_is_named_and_stops_nothing(repo):
    tails = [f"{'f' * 40}/pkg/a.go#L7", "nowhere/pkg/a.go#L7", "v1/pkg/b.go#L7", "v1/pkg/a.go#L70", "v1/pkg/a.go#L7"]
    book = site_with(repo, *(f"{REMOTE}/blob/{tail}" for tail in tails), "https://github.com/a/b/blob/main/a.go#L1")
    texts, said = added(book, repo)
    reasons = ["lacks the commit", "no branch or tag nowhere", "no file pkg/b.go", "no line 70", "another repository"]
    warnings = [line for line in said.splitlines() if line.startswith("warning")]
    assert texts == SIGNATURES[:1]
    assert all(
        f"r.md:{n}: " in line and why in line for n, why, line in zip((4, 6, 8, 10, 14), reasons, warnings, strict=True)
    )


def test_a_shallow_clone_guesses_no_date(repo):
    site_with(repo, f"{REMOTE}/blob/main/pkg/a.go#L7", "../../pkg/a.go#L7")
    shallow = repo.clone("shallow", "--depth=1")
    shallow.git("remote", "set-url", "origin", REMOTE)
    texts, said = added(Book(shallow.root / "site", {}), shallow)
    assert (texts, said.count("shallow clone cannot tell when the link was written")) == ([], 2)


def test_a_files_lines_are_collected_though_a_hunk_has_them(repo, tmp_path):
    book = Book(tmp_path / "book", {})
    repo.commit({"pkg/a.go": go_file(REFILL.replace("min(", "least("))})
    book.add(repo, "--diff", "HEAD", to="a.diff")
    book.write({"docs/r.md": f"# R\n\n{REMOTE}/blob/{repo.head}/pkg/a.go#L7-L8\n"})
    assert added(book, repo)[0] == ["\n".join(REFILL.replace("min(", "least(").split("\n")[1:3])]


def test_add_needs_no_seeds_name_and_prints_permalinks(repo, tmp_path):
    book = Book(tmp_path / "book", {"retry.txt": PARSE})
    repo.commit(
        {
            "b.go": "package retry\n\ntype Options struct {\n\t// Size is in bytes.\n\tSize int\n}\n",
            ".ci/x.yml": "a: 1\n",
        }
    )
    printed = book.run("add", repo, "Options.Size", ".ci/x.yml", "--permalink").stdout
    assert f"[Options.Size]({REMOTE}/blob/{repo.head}/b.go#L4-L5)" in printed
    assert [each.seed for each in book.read()] == ["retry-2.txt", "retry-2.txt", "retry.txt"]
    shutil.rmtree(book.root / "seeds")
    assert len(book.add(repo, "refill")) == 1


def test_a_commits_people_stay_out_of_the_seed(repo, tmp_path):
    book = Book(tmp_path / "book", {})
    message = "Fix it\n\nAsk ann@corp.example why.\n\nSigned-off-by: Ann Oak <ann@corp.example>"
    repo.commit({"pkg/a.go": go_file(JITTER)}, message)
    book.run("add", repo, "--diff", "HEAD")
    assert [each.hunk.subject for each in book.read()] == ["Fix it"]
    assert not any(word in content for content in book.files().values() for word in (b"corp.example", b"Ann Oak"))


def test_a_new_review_does_not_inherit_what_a_deleted_one_meant(repo):
    link = f"{REMOTE}/blob/main/pkg/a.go#L7"
    book = site_with(repo, link)
    added(book, repo)
    repo.commit({"site/docs/r.md": None})
    assert added(book.write({"docs/new.md": f"# R\n\n{link}\n"}), repo)[0] == SIGNATURES[2:]


def test_a_renamed_review_keeps_what_its_links_meant(repo):
    book = site_with(repo, f"{REMOTE}/blob/main/pkg/a.go#L7")
    added(book, repo)
    text = (book.root / "docs/r.md").read_text().replace("a few", "a\nfew")
    [item] = book.write({"docs/r.md": None, "docs/new.md": text + "\nMore.\n"}).check("--upstream", status=1)
    assert item["upstream"] == "gone"


def test_a_listed_folder_in_docs_is_read_once_and_a_draft_gives_no_code(repo):
    link = f"{REMOTE}/blob/{repo.head}/pkg/a.go#L"
    book = Book(repo.root / "site", {"plans/a.txt": "var other int\n"}).write(
        {
            "mkdocs.yml": "site_name: R\nplugins: [seedbook: {reviews: [docs/plans]}]",
            "docs/plans/merger.md": f"---\n  draft:\n    true\n---\n{link}6",
            "docs/plans/a.md": f"{link}7",
            "docs/plans/a-2.md": f"{link}8",
        }
    )
    assert (
        "merger.md: is a draft, so the code that it cites is not collected"
        in book.seedbook("add", "..", "--cited").stderr
    )
    assert sorted(each.seed for each in book.read()) == [*["plans/a-2.txt"] * 2, "plans/a.txt"]


def test_a_site_of_documents_gets_the_forges_links_and_hears_of_links_to_whole_files(repo):
    links = f"[a](../pkg/a.go), [b]({REMOTE}/blob/v1/pkg/a.go), [c](../pkg), [d](a.md), `[e](../pkg/a.go?x)`"
    book = Book(repo.write({"design/a.md": links}).root / "site", {})
    book.write({"mkdocs.yml": "site_name: R\nplugins: [seedbook: {reviews: [../design]}]"})
    done = book.run("add", repo, "refill", "--cited")
    assert done.stdout == f"[refill]({REMOTE}/blob/{repo.head}/pkg/a.go#L6-L9)\n\n"
    named = re.findall(r"left out (\S+): it leads to a whole file", done.stderr)
    assert named == ["../pkg/a.go", f"{REMOTE}/blob/v1/pkg/a.go"]


def test_a_diff_names_its_seed_and_a_cited_deletion_says_why_it_is_not_judged(repo, tmp_path):
    book, commit = Book(tmp_path / "book", {}), repo.commit({"pkg/a.go": None})
    done = book.run("add", repo, "--diff", "HEAD")
    assert f"seeds/{commit[:10]}.diff: added 1 excerpt" in done.stderr
    book.write({"docs/reviews/r.md": done.stdout}).sync(repo)
    [item] = json.loads(book.seedbook("check", "--upstream", "--json", status=None).stdout)
    assert item["reason"] == "the cited lines are those that a diff removes"
