"""Following old links, in a browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from histories import as_markdown, edited, function
from playwright.sync_api import expect
from sites import hosted, new_site

from seedbook.base.core.identity import excerpt_id

OLD, DELETED, ORPHAN, FIRST, SECOND = function("old", 90), *map(function, ["deleted", "orphan", "first", "second"])
NEW = ["// Documented.", *edited(OLD, 80)]
WHOLE = [*FIRST, "", *SECOND]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    seeds = {"a.md": as_markdown([OLD, DELETED, WHOLE]), "b.md": as_markdown([ORPHAN])}
    site = new_site(tmp_path_factory.mktemp("forwarding"), seeds)
    site.seedbook("generate")
    site.write({"seeds/a.md": None, "seeds/b.md": None, "seeds/renamed.md": as_markdown([NEW, FIRST, SECOND])})
    return site.build("--strict", "--offline")


@pytest.fixture(scope="module")
def link(built):
    with hosted(built.root / "site", "/team/") as url:
        yield lambda lines, fragment="": f"{url}book/e/{excerpt_id(lines)}/{fragment}"


def landing(page, url, status):
    """The excerpt that a link leads to, and the text of its selected lines."""
    page.goto(url, wait_until="commit")
    page.locator(".sb-excerpt > .sb-link-notice").wait_for()
    expect(page.locator(f'.sb-link-notice[data-status="{status}"]')).to_be_in_viewport()
    return page.locator(".sb-excerpt").get_attribute("data-id"), page.locator("[data-selected]").all_text_contents()


def test_lines_that_still_stand_are_selected_in_the_successor(page, link):
    assert landing(page, link(OLD, "#L70-L72"), "moved") == (excerpt_id(NEW), OLD[69:72])
    expect(page.locator("#L71")).to_be_in_viewport()
    expect(page.locator(".sb-link-notice")).to_contain_text("changed around them")


def test_only_the_surviving_lines_are_selected_also_after_a_reload(page, link):
    expected = (excerpt_id(NEW), [OLD[78], OLD[80]])
    assert landing(page, link(OLD, "#L79-L81"), "changed") == expected
    page.reload()
    expect(page.locator(".sb-link-notice")).to_contain_text("The cited lines have changed")
    assert page.locator("[data-selected]").all_text_contents() == expected[1]


def test_a_line_that_was_edited_selects_nothing(page, link):
    assert landing(page, link(OLD, "#L80"), "changed") == (excerpt_id(NEW), [])


def test_parted_lines_lead_to_the_larger_part_and_on_to_the_rest(page, link):
    assert landing(page, link(WHOLE, "#L7-L11"), "changed") == (excerpt_id(SECOND), SECOND[:3])
    expect(page.locator(".sb-link-notice")).to_contain_text("another excerpt")
    page.get_by_role("link", name="See where each line went").click()
    page.get_by_role("link", name="func first").click()
    expect(page.locator("#L1")).to_have_text(FIRST[0])


def test_the_notice_goes_once_it_no_longer_describes_the_selection(page, link):
    landing(page, link(OLD, "#L2"), "moved")
    page.evaluate("location.hash = 'L5'")
    expect(page.locator(".sb-link-notice")).to_have_count(0)
    page.locator('[data-line="6"]').click()
    assert page.url == link(NEW, "index.html#L6")


def test_back_leaves_the_book(page, link):
    page.goto(link(FIRST))
    landing(page, link(OLD, "#L2"), "moved")
    page.go_back()
    assert page.url == link(FIRST)


def test_it_works_from_disk(page, built):
    url = (built.root / f"site/book/e/{excerpt_id(OLD)}/index.html").as_uri()
    assert landing(page, f"{url}#L3-L2", "moved") == (excerpt_id(NEW), OLD[1:3])


def test_lines_that_it_never_had_are_not_forwarded(page, link):
    page.goto(link(OLD, "#L94"))
    expect(page.locator('[data-status="unknown"]')).to_be_visible()
    assert page.url == link(OLD, "#L94")


def test_a_gone_excerpt_leads_to_its_renamed_seed_and_to_search(page, link):
    page.goto(link(DELETED, "#L2"))
    expect(page.locator("h1")).to_have_text("This excerpt is gone")
    assert "/search/" in page.get_by_role("link", name="search the book").get_attribute("href")
    page.locator(".sb-forward a").first.click()
    expect(page.locator(".sb-excerpt")).to_have_count(3)


def test_a_gone_excerpt_says_so_if_its_seed_is_gone_too(page, link):
    page.goto(link(ORPHAN))
    expect(page.locator(".sb-forward")).to_contain_text("Its seed, b.md, is gone too")


def test_without_scripts_the_page_says_where_the_lines_went(browser, link):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(link(OLD, "#L2"))
        expect(page.locator(".sb-forward")).to_contain_text("Former lines 1–79: now lines 2–80")
        page.get_by_role("link", name="lines 2–80").click()
        expect(page.locator("#L2")).to_have_text(OLD[0])


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_what_the_reader_is_told_fits_a_phone_and_passes_axe(page, link, scheme):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 320, "height": 640})
    for url in (link(WHOLE, "?stay#L99"), link(WHOLE, "#L5-L11")):
        page.goto(url, wait_until="commit")
        page.locator(".sb-link-notice").wait_for()
        results = Axe().run(page, context=".sb-link-notice, .sb-forward, .sb-selection")
        assert results.violations_count == 0, results.generate_report()
    expect(page.get_by_role("button", name="Clear")).to_be_in_viewport(ratio=1)


def test_deleted_text_is_nowhere_in_the_project(built):
    files = (path for path in built.root.rglob("*") if path.is_file())
    assert [path for path in files if b"orphan1" in path.read_bytes() or b"func orphan" in path.read_bytes()] == []
