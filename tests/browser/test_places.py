"""Links to a text that stands in several files, in a browser."""

import pytest
from histories import edited, function
from playwright.sync_api import expect
from repositories import as_grep
from sites import hosted, new_site

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.origin import Origin
from seedbook.base.core.urls import place_mark

COPIED = function("copied", 5)
ID, EDITED = excerpt_id(COPIED), edited(COPIED, 6)


def seed(name, lines):
    return {f"seeds/{name}.txt": as_grep(f"{name}/x.go", 42, "\n".join(lines))}


def mark(name):
    return place_mark(Origin(f"{name}/x.go", (42, 49)))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The text was in a, and then in b, c and d too. Now a is gone, and c has become like e."""
    site = new_site(tmp_path_factory.mktemp("places"))
    site.write(seed("a", COPIED) | seed("e", EDITED)).seedbook("generate")
    site.write(seed("b", COPIED) | seed("c", COPIED) | seed("d", COPIED)).seedbook("generate")
    return site.write({"seeds/a.txt": None} | seed("c", EDITED)).build("--strict")


@pytest.fixture(scope="module")
def book(built):
    with hosted(built.root / "site", "/team/") as url:
        yield f"{url}book/"


def assert_shows(page, name, lines):
    expect(page.locator(".sb-excerpt")).to_have_attribute("data-origin", f"{name}/x.go")
    expect(page.locator("[data-selected]")).to_have_text(lines)


def test_a_mark_opens_its_file_and_stays_in_the_address(page, book):
    address = f"{book}e/{ID}/?at={mark('d')}"
    page.goto(f"{address}#L2", wait_until="commit")
    assert_shows(page, "d", [COPIED[1]])
    assert page.url == f"{address}#L2"
    page.locator('[data-line="3"]').click()
    page.reload(wait_until="commit")
    assert_shows(page, "d", [COPIED[2]])
    page.get_by_role("button", name="Clear").click()
    expect(page).to_have_url(address)


def test_the_books_own_links_give_a_lasting_address(page, book):
    page.goto(f"{book}s/b/")
    page.locator(".sb-heading a").click()
    expect(page).to_have_url(f"{book}e/{ID}/?at={mark('b')}")


def test_a_copy_that_is_gone_says_where_its_text_still_stands(page, book):
    page.goto(f"{book}e/{ID}/#L2")
    expect(page.locator("h1")).to_have_text("This excerpt is gone")
    page.get_by_role("link", name="d/x.go").click()
    assert_shows(page, "d", [])


def test_an_edited_copy_leads_to_its_own_successor_and_back(page, book):
    page.goto(f"{book}e/{ID}/?at={mark('c')}#L2", wait_until="commit")
    assert_shows(page, "c", [COPIED[1]])
    assert page.url.startswith(f"{book}e/{excerpt_id(EDITED)}/?at={mark('c')}&")
    page.get_by_role("link", name="See where each line went").click()
    expect(page.locator(".sb-forward")).to_contain_text("Former lines 42–46: now lines 42–46")
    expect(page).to_have_url(f"{book}e/{ID}/?at={mark('c')}&stay=#L2")


@pytest.mark.parametrize("id_", [ID, excerpt_id(EDITED)])
def test_an_unknown_mark_is_said_to_be_so(page, book, id_):
    page.goto(f"{book}e/{id_}/?at=constructor#L2")
    expect(page.locator('[data-status="unknown"]')).to_contain_text("Unknown place")
    assert page.locator("[data-selected]").count() == 0


@pytest.mark.parametrize("name", ["b", "c"])
def test_a_link_typed_from_the_gutter_is_offered_the_right_one(page, book, name):
    page.goto(f"{book}e/{ID}/?at={mark(name)}#L44-L45", wait_until="commit")
    expect(page.locator('[data-status="unknown"]')).to_contain_text("#L3-L4")
    page.get_by_role("link", name="Open lines 44–45").click()
    assert_shows(page, name, COPIED[2:4])


def test_a_mark_works_from_disk(page, built):
    page.goto((built.root / f"site/book/e/{ID}/index.html").as_uri() + f"?at={mark('b')}#L2", wait_until="commit")
    assert_shows(page, "b", [COPIED[1]])
