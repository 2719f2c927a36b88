"""`seedbook init` leaves whole files, and says where CI can get seedbook."""

import json
import subprocess
from importlib.metadata import PathDistribution

import pytest
from click.testing import CliRunner
from repositories import Repo
from sites import BIN, Site

from seedbook.app.commands import init


def test_a_run_that_finds_no_room_leaves_no_cut_file_and_the_next_one_finishes(tmp_path):
    done = subprocess.run(
        ["sh", "-c", 'ulimit -f 1; exec "$0" init', BIN / "seedbook"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (1, "error: mkdocs.yml: File too large\n")
    assert "Wrote mkdocs.yml" in Site(tmp_path).seedbook("init").stdout
    assert (tmp_path / "mkdocs.yml").read_text().endswith("book/packages/index.md\n")
    assert (tmp_path / "docs/index.md").exists()
    assert not list(tmp_path.glob(".*.tmp"))


def test_a_missing_folder_of_reviews_is_named_and_nothing_is_written(tmp_path):
    assert "design: is not a folder" in Site(tmp_path).seedbook("init", "web", "--reviews", "design", status=1).stderr
    assert not list(tmp_path.iterdir())


def requirement_for(record, folder, monkeypatch):
    Site(folder).write({"direct_url.json": json.dumps(record)})
    monkeypatch.setattr(init, "distribution", lambda _: PathDistribution(folder))
    assert CliRunner().invoke(init.init, [str(folder / "site")]).exit_code == 0
    return (folder / "site/requirements.txt").read_text().removeprefix("seedbook @ ").strip()


GIT = {"vcs_info": {"vcs": "git", "commit_id": "abc123"}}


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({"url": "https://ana:token@example.com/s.git", **GIT}, "git+https://example.com/s.git@abc123"),
        (
            {"url": "ssh://git@example.com/s", "subdirectory": "a", **GIT},
            "git+ssh://git@example.com/s@abc123#subdirectory=a",
        ),
        ({"url": "https://example.com/s.whl?token=1", "archive_info": {}}, "https://example.com/s.whl"),
        ({"url": "file:///opt/s.whl", "archive_info": {}}, "file:///opt/s.whl"),
    ],
)
def test_the_requirement_names_where_seedbook_came_from(tmp_path, monkeypatch, record, expected):
    assert requirement_for(record, tmp_path, monkeypatch) == expected


def test_a_clone_is_named_by_its_remote(tmp_path, monkeypatch):
    clone = Repo(tmp_path / "a clone", {"a": ""}, "https://token@example.com/s.git")
    record = {"url": clone.root.as_uri(), "dir_info": {"editable": True}}
    assert requirement_for(record, tmp_path, monkeypatch) == f"git+https://example.com/s@{clone.head}"
