"""What users stored with release 66a2845 opens whole. See released/README.md."""

import json
import shutil

import pytest
from crawling import dead_links, read_page
from releases import Release, fields
from sites import Site

RELEASE = Release("66a2845")
LOCK = (RELEASE.project / "seedbook.lock").read_bytes()
FIXED = ("id", "seed", "seed_lines", "language", "text")
"""Titles and kinds may get better."""


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    return Site(shutil.copytree(RELEASE.project, tmp_path_factory.mktemp("released") / "project")).build(
        "--strict", "--locked"
    )


def test_no_way_of_building_rewrites_the_lock(upgraded, tmp_path):
    site = Site(shutil.copytree(upgraded.root, tmp_path / "project"))
    for command in ("generate", "build"):
        site.seedbook(command, "--strict")
        assert (site.root / "seedbook.lock").read_bytes() == LOCK


def test_the_excerpts_are_the_same_and_their_origins_lose_nothing(upgraded):
    assert fields(upgraded.excerpts(), FIXED) == fields(RELEASE.output("excerpts"), FIXED)
    for now, then in zip(upgraded.excerpts(), RELEASE.output("excerpts"), strict=True):
        assert now.keys() >= then.keys()
        assert (now["origin"] or {}).items() >= (then["origin"] or {}).items()


def test_the_seeds_alone_are_cut_as_they_were(tmp_path):
    shutil.copytree(RELEASE.project / "seeds", tmp_path / "seeds")
    printed = json.loads(Site(tmp_path).seedbook("split", "seeds", "--json").stdout)
    assert fields(printed, FIXED) == fields(RELEASE.output("split"), FIXED)


def test_links_have_the_statuses_that_they_had(upgraded):
    printed = json.loads(upgraded.seedbook("check", "reviews", "docs/reviews", "--json", status=1).stdout)
    assert fields(printed, RELEASE.output("check")[0]) == RELEASE.output("check")


def test_every_page_is_where_it_was(upgraded):
    assert RELEASE.missing_pages(upgraded) == []
    assert dead_links(upgraded.root / "site", "/lantern/") == []


def test_the_notes_and_the_glossary_are_shown(upgraded):
    text = read_page(upgraded, "book/s/dump").text
    notes = ("The lamplighter's day", "between dusk and dawn", "A model", "Lighting a street", "One dry lamp")
    for words in (*notes, "The error names the lamp.", "harbour/dawn.go", "Takes the soot off a wick."):
        assert words in text
    assert "A mantle needs no trimming." in read_page(upgraded, "book/e/1ff3436e2fc7").text
