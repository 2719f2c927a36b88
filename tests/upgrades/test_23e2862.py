"""What users stored with release 23e2862 opens whole. See released/README.md."""

import json
import shutil

import pytest
from crawling import dead_links, read_page
from releases import Release, fields, stored
from sites import Site

RELEASE = Release("23e2862")
SYNC, *CHECKS = RELEASE.commands()


@pytest.fixture
def upgraded(tmp_path, without_go):
    """The site, in the folder website/ of the repository whose design/ it publishes. Both branches are pushed."""
    kiln = RELEASE.restore_upstream(tmp_path / "kiln")
    kiln.git("reset", "-q", "--hard")
    for branch in ("main", "venting"):
        kiln.git("update-ref", f"refs/remotes/origin/{branch}", branch)
    kiln.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
    return Site(shutil.copytree(RELEASE.project, kiln.root / "website"))


def test_it_builds_the_same_pages_and_rewrites_nothing(upgraded):
    upgraded.build("--strict", "--locked").build("--strict")
    assert stored(upgraded.root) == stored(RELEASE.project)
    assert RELEASE.missing_pages(upgraded) == []
    assert dead_links(upgraded.root / "site", "/kiln/") == []
    fixed = ("id", "seed", "seed_lines", "language", "text", "origin")
    assert fields(upgraded.excerpts(), fixed) == fields(RELEASE.output("excerpts"), fixed)
    assert "The bricks cracked at three" in read_page(upgraded, "reviews/design/firing").text


@pytest.mark.parametrize("commands", [CHECKS, [SYNC, *CHECKS]], ids=["as stored", "synced again"])
def test_each_verdict_and_the_sign_off_hold(upgraded, commands):
    for status, name, arguments in commands:
        printed = json.loads(upgraded.seedbook(*arguments, status=status).stdout)
        assert RELEASE.as_released(printed, name) == RELEASE.output(name), name
    upgraded.seedbook("check", "../design/firing.md", "--upstream")  # all of its changes are signed off


def test_add_finds_everything_that_is_cited_collected(upgraded):
    assert json.loads(upgraded.seedbook("add", "..", "--cited", "--json").stdout) == []
    assert stored(upgraded.root) == stored(RELEASE.project)
