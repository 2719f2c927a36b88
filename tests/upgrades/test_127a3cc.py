"""What users stored with release 127a3cc opens whole. See released/README.md."""

import json
import shutil

import pytest
from crawling import dead_links
from releases import Release, fields, stored
from sites import Site

RELEASE = Release("127a3cc")
SYNC, *OTHERS = RELEASE.commands()


@pytest.fixture
def upgraded(tmp_path, without_go):
    """The site, with its upstream in ../mill."""
    RELEASE.restore_upstream(tmp_path / "mill")
    return Site(shutil.copytree(RELEASE.project, tmp_path / "project"))


def test_it_builds_the_same_pages_and_rewrites_nothing(upgraded):
    upgraded.build("--strict", "--locked").build("--strict")
    assert stored(upgraded.root) == stored(RELEASE.project)
    assert RELEASE.missing_pages(upgraded) == []
    assert dead_links(upgraded.root / "site", "/mill/") == []
    fixed = ("id", "seed", "seed_lines", "language", "text", "origin")
    assert fields(upgraded.excerpts(), fixed) == fields(RELEASE.output("excerpts"), fixed)


@pytest.mark.parametrize("commands", [OTHERS, [SYNC, *OTHERS]], ids=["as stored", "synced again"])
def test_each_command_prints_and_exits_as_it_did(upgraded, commands):
    for status, name, arguments in commands:
        printed = json.loads(upgraded.seedbook(*arguments, status=status).stdout)
        expected = RELEASE.output(name)
        if name == "check-upstream":  # the release took the link to the wheel's clamp for one to the sluice's
            expected[5] |= {"upstream": "moved", "changed_in": None}
        assert RELEASE.as_released(printed, name) == expected, name


def test_add_gives_the_links_that_it_gave(upgraded):
    asked = ("sluice.clamp", "wheel/wheel.go:11-13", "--rev", "main~4", "--to", "gates.txt", "--json")
    printed = json.loads(upgraded.seedbook("add", "../mill", *asked).stdout)
    assert fields(printed, ["url"]) == fields(RELEASE.output("add-again"), ["url"])
