"""What seedbook says of a git that it cannot use, and what it ignores of a clone's settings."""

import hashlib
import os
import resource
import subprocess
from itertools import count

import pytest
from repositories import REFILL, Book, Repo, go_file
from sites import BIN

from seedbook.base.git.repository import Repository


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {f"{number}.go": go_file(REFILL * (number + 1)) for number in range(40)})


def test_an_old_git_is_named(repo, tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\necho git version 2.27.0\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs git 2.28" in repo.seedbook("check", "--repo", ".", status=1).stderr


def test_a_repository_that_git_does_not_trust_gets_the_remedy(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    [line] = repo.seedbook("check", "--repo", ".", status=1).stderr.splitlines()
    assert line.endswith(f"git config --global --add safe.directory {repo.root}")


def test_grafts_do_not_change_the_root(repo):
    root, second = repo.head, repo.commit({"0.go": None})
    repo.write({".git/info/grafts": f"{second}\n"})
    assert Repository(repo.root).root_commit(second) == root


def test_a_file_that_cannot_be_written_is_named(repo, tmp_path, without_go):
    book = Book(tmp_path / "book", {"a.txt": "func missing() {\n\tnowhere()\n}\n"})
    done = subprocess.run(
        [BIN / "seedbook", "sync", repo.root],
        cwd=book.root,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
    )
    assert done.stderr == "error: seedbook.lock: File too large\n"


def test_a_short_hash_that_a_blob_shares_is_the_commit(repo):
    short = repo.head[:4]
    texts = (b"%09d" % number for number in count())
    twin = next(text for text in texts if hashlib.sha1(b"blob 9\0" + text).hexdigest().startswith(short))
    assert repo.write({"twin": twin}).git("hash-object", "-w", "twin").startswith(short)
    assert Repository(repo.root).commit_at(short) == repo.head


def test_a_sync_names_a_missing_object_and_removes_what_a_killed_one_left(repo, tmp_path, without_go):
    book = Book(tmp_path / "book", {})
    book.add(repo, "0.go")
    left = [f"seedbook.upstream/.{name}.123.tmp" for name in ("version", "synced.txt", ".gitattributes")]
    book.write(dict.fromkeys(left, "")).sync(repo)
    assert not book.files().keys() & left
    repo.commit({"0.go": "package retry\n"})
    blob = repo.git("rev-parse", "HEAD:0.go")
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert blob in book.run("sync", repo).stdout
