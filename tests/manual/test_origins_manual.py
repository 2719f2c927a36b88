"""The manual shows what the commands on a checkout print."""

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file, joined
from sites import REPOSITORY

MANUAL = "".join(
    (REPOSITORY / f"docs/manual/{name}.md").read_text("utf-8") for name in ("origins", "upstream", "check")
)
FILES = {"refill.go": go_file(REFILL), "jitter.go": go_file(JITTER), "vendor/jitter.go": go_file(JITTER)}
LATER = {"refill.go": None, "bucket.go": go_file(REFILL.replace("Duration", "Ticks"))}


@pytest.fixture
def repo(tmp_path, without_go):
    return Repo(tmp_path / "retry", FILES | {"take.go": go_file(TAKE)}, "https://github.com/acme/retry")


def test_locate(tmp_path, repo):
    book = Book(tmp_path / "book", {"a.txt": joined(REFILL, JITTER), "b.txt": PARSE})
    book.locate(repo, "--write")
    assert book.run("locate", repo, "--write").stdout.replace(repo.head[:12], "3f9c2b7d41e0") in MANUAL


def test_check_with_no_site(repo):
    file, first = f"https://github.com/acme/retry/blob/{repo.head}", repo.head
    commit = repo.commit(LATER, "Count in ticks", date="2026-01-31")
    repo.write({"design/retry.md": f"# Retry\n\n{file}/refill.go#L7 and {file}/take.go#L7\n"})
    printed = repo.seedbook("check", "design", "--repo", ".", status=1).stdout
    assert printed.replace(first[:10], "3f9c2b7d41").replace(commit[:10], "8a1d05c6e9") in MANUAL


def test_add_and_sync(tmp_path, repo):
    book = Book(tmp_path / "book", {})
    added = book.seedbook("add", "../retry", "Budget.Take", "refill.go:6-9", "--to", "retry.txt")
    assert added.stdout + added.stderr.splitlines()[-1] in MANUAL
    book.write({"docs/reviews/budget.md": "# Budget\n\n" + added.stdout})
    commit, date = repo.commit(LATER, "Count in ticks"), repo.git("log", "-1", "--format=%cs")
    synced = book.seedbook("sync", "../retry").stdout.replace(date, "2026-01-31")
    assert synced.replace(commit[:12], "8a1d05c6e972").replace(commit[:10], "8a1d05c6e9") in MANUAL
