"""What users stored with release 127a3cc opens whole. See released/README.md."""

import json
import shutil
import subprocess

import pytest
from crawling import dead_links
from repositories import Repo
from sites import REPOSITORY, Site

RELEASED = REPOSITORY / "tests/released/127a3cc"
COMMANDS = [line.split() for line in (RELEASED / "outputs/statuses.txt").read_text().splitlines()]


def output(name):
    return json.loads((RELEASED / f"outputs/{name}.json").read_bytes())


def as_released(items, name):
    """The items without the fields that were added since."""
    return [{field: item[field] for field in then} for item, then in zip(items, output(name), strict=True)]


@pytest.fixture
def upgraded(tmp_path, without_go):
    """The site, with its upstream in ../mill."""
    subprocess.run(["git", "init", "-q", "-b", "main", tmp_path / "mill"], check=True)
    with (RELEASED / "upstream.fast-export").open("rb") as stream:
        subprocess.run(["git", "fast-import", "--quiet"], stdin=stream, cwd=tmp_path / "mill", check=True)
    Repo(tmp_path / "mill", remote="https://github.com/acme/mill")
    return Site(shutil.copytree(RELEASED / "project", tmp_path / "project"))


def stored(root):
    return {path.name: path.read_bytes() for path in [root / "seedbook.lock", *root.glob("seedbook.upstream/*")]}


def test_it_builds_the_same_pages_and_rewrites_nothing(upgraded):
    upgraded.build("--strict", "--locked").build("--strict")
    assert stored(upgraded.root) == stored(RELEASED / "project")
    pages = (RELEASED / "outputs/pages.txt").read_text().split()
    assert [page for page in pages if not (upgraded.root / "site" / page).is_file()] == []
    assert dead_links(upgraded.root / "site", "/mill/") == []
    fixed = ("id", "seed", "seed_lines", "language", "text", "origin")
    assert [[each[name] for name in fixed] for each in upgraded.excerpts()] == [
        [each[name] for name in fixed] for each in output("excerpts")
    ]


@pytest.mark.parametrize("is_synced_again", [False, True])
def test_each_command_prints_and_exits_as_it_did(upgraded, is_synced_again):
    for status, name, *arguments in COMMANDS if is_synced_again else COMMANDS[1:]:
        printed = json.loads(upgraded.seedbook(*arguments, status=int(status)).stdout)
        expected = output(name)
        if name == "check-upstream":  # the release took the link to the wheel's clamp for one to the sluice's
            expected[5] |= {"upstream": "moved", "changed_in": None}
        assert as_released(printed, name) == expected, name


def test_add_gives_the_links_that_it_gave(upgraded):
    asked = ("sluice.clamp", "wheel/wheel.go:11-13", "--rev", "main~4", "--to", "gates.txt", "--json")
    printed = json.loads(upgraded.seedbook("add", "../mill", *asked).stdout)
    assert [each["url"] for each in printed] == [each["url"] for each in output("add-again")]
