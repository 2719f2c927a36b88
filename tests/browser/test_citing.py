"""Selecting, copying and citing lines, in a browser."""

import pytest
from cmarkgfm import github_flavored_markdown_to_html as on_github
from histories import as_markdown, function
from playwright.sync_api import expect
from sites import hosted, new_site

from seedbook.base.core.identity import excerpt_id

CODE = ["\t\tif ok {", "\t\t\trun() // ``` ", "", "\t\t\tstop()", "\t\t}"]
LONG = function("long", 120)
ID, LONG_ID = excerpt_id(CODE), excerpt_id(LONG)
ORIGIN = f"https://github.com/acme/retry/blob/{'c0ffee12' * 5}/budget.go"
NOTES = f"""## Run [all] *of* <it>

> if ok {{

Origin: {ORIGIN}#L40-L44

> run(

A note between the lines.

## Long

> func long

Origin: b.go:10-20
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    seed = as_markdown([CODE, LONG]).replace("```go", "````go").replace("\n```\n", "\n````\n")
    return new_site(tmp_path_factory.mktemp("citing"), {"a.md": seed, "a.md.notes.md": NOTES}).build("--strict")


@pytest.fixture(scope="module")
def book(built):
    with hosted(built.root / "site", "/team/") as url:
        yield url + "book/"


def number(page, line):
    return page.locator(f'.sb-number[data-line="{line}"]').first


def selected(page):
    return page.locator("[data-selected]").evaluate_all("lines => lines.map(line => line.id)")


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    expect(page.locator(".sb-toast")).to_contain_text("copied")
    return clipboard(page)


def test_click_and_shift_click_select_a_range(page, book):
    page.goto(f"{book}e/{ID}/")
    number(page, 4).click()
    number(page, 2).click(modifiers=["Shift"])
    assert (page.url, selected(page)) == (f"{book}e/{ID}/#L2-L4", ["L2", "L3", "L4"])
    page.get_by_role("button", name="Clear").click()
    assert (page.url, selected(page)) == (f"{book}e/{ID}/", [])


def test_the_keyboard_selects_and_cites_through_one_tab_stop(page, book):
    page.goto(f"{book}e/{ID}/")
    assert page.locator(".sb-number").evaluate_all("all => all.filter(each => each.tabIndex === 0).length") == 1
    number(page, 1).focus()
    for key in ("ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".sb-toast")).to_contain_text("Link copied")
    assert clipboard(page) == f"{book}e/{ID}/#L2-L4"
    page.keyboard.press("Escape")
    assert selected(page) == []
    expect(number(page, 2)).to_be_focused()


def test_a_second_tap_ends_the_range_and_a_third_starts_anew(browser, book):
    with browser.new_context(has_touch=True, viewport={"width": 375, "height": 700}) as phone:
        page = phone.new_page()
        page.goto(f"{book}e/{ID}/")
        for line, expected in [(1, ["L1"]), (2, ["L1", "L2"]), (4, ["L4"])]:
            number(page, line).tap()
            assert selected(page) == expected


def test_a_tap_does_not_extend_the_line_that_a_link_selected(browser, book):
    with browser.new_context(has_touch=True, viewport={"width": 375, "height": 700}) as phone:
        page = phone.new_page()
        page.goto(f"{book}e/{ID}/#L2")
        number(page, 4).tap()
        assert selected(page) == ["L4"]


@pytest.mark.parametrize("fragment", ["#L100-L102", "#L102-L100", "#L100-102"])
def test_a_link_marks_its_lines_and_scrolls_to_them(page, book, fragment):
    page.goto(f"{book}e/{LONG_ID}/{fragment}")
    assert selected(page) == ["L100", "L101", "L102"]
    expect(page.locator("#L100")).to_be_in_viewport()
    page.evaluate("location.hash = 'L2-L3'")
    expect(page.locator("#L2[data-selected]")).to_be_in_viewport()


@pytest.mark.parametrize("fragment", ["#L0", "#L4-L6", "#L99999999999"])
def test_lines_that_it_never_had_are_said_to_be_unknown(page, book, fragment):
    page.goto(f"{book}e/{ID}/{fragment}")
    expect(page.locator('[data-status="unknown"]')).to_contain_text("only ever had 5 lines")
    assert selected(page) == []


def test_copy_gives_the_whole_excerpt_exactly_while_lines_are_selected(page, book):
    page.goto(f"{book}e/{ID}/#L2")
    assert press(page, "Copy") == "\n".join(CODE)


def test_a_mouse_selection_copies_the_code_and_not_the_note_within_it(page, book):
    page.goto(f"{book}e/{ID}/")
    start, end = page.locator("#L1").bounding_box(), page.locator("#L4").bounding_box()
    page.mouse.move(start["x"] + 1, start["y"] + 12)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 20, end["y"] + 12, steps=3)
    page.mouse.up()
    page.keyboard.press("Control+c")
    assert clipboard(page) == "\n".join(CODE[:4])


def test_a_word_or_a_note_is_copied_as_it_was_selected(page, book):
    page.goto(f"{book}e/{ID}/")
    page.get_by_text("A note between").select_text()
    page.keyboard.press("Control+c")
    assert clipboard(page).strip() == "A note between the lines."
    page.locator("#L1 .k").select_text()
    page.keyboard.press("Control+c")
    assert clipboard(page) == "if"


def test_a_citation_renders_as_title_link_origin_and_lines(page, book):
    page.goto(f"{book}e/{ID}/#L2-L4")
    assert on_github(press(page, "Copy citation")) == (
        f'<p><a href="{book}e/{ID}/#L2-L4">Run [all] *of* &lt;it&gt;</a>, '
        f'from <a href="{ORIGIN}#L41-L43">budget.go:41-43</a>:</p>\n'
        '<pre lang="go"><code>' + "\n".join(CODE[1:4]) + "\n</code></pre>\n"
    )
    expect(page.locator(".sb-toast")).to_contain_text("only on this computer")
    page.goto(f"{book}e/{ID}/")
    assert f"[budget.go:40-44]({ORIGIN}#L40-L44)" in press(page, "Copy citation")


def test_a_citation_pastes_into_rich_text_as_links_and_code(page, book):
    page.goto(f"{book}e/{ID}/#L2-L4")
    press(page, "Copy citation")
    page.set_content("<div contenteditable>")
    page.locator("div").press("Control+v")
    expect(page.get_by_role("link", name="Run [all] *of* <it>")).to_have_attribute("href", f"{book}e/{ID}/#L2-L4")
    expect(page.get_by_role("link", name="budget.go:41-43")).to_have_attribute("href", f"{ORIGIN}#L41-L43")
    assert page.locator("pre").text_content() == "\n".join(CODE[1:4])


@pytest.mark.parametrize("width", [320, 375, 620])
def test_on_a_phone_the_toast_is_clear_of_the_selection_bar_which_fits(page, book, width):
    page.set_viewport_size({"width": width, "height": 640})
    page.goto(f"{book}e/{LONG_ID}/#L100-L102")
    press(page, "Copy link")
    toast, bar, label = (
        page.locator(f".sb-{name}").bounding_box() for name in ("toast", "selection", "selection-lines")
    )
    close = page.get_by_role("button", name="Clear").bounding_box()
    assert toast["y"] + toast["height"] <= bar["y"]
    assert close["y"] < label["y"] + label["height"]
    assert close["x"] + close["width"] <= bar["x"] + bar["width"] <= width


def test_a_citation_gives_no_upstream_numbers_that_the_page_withholds(page, book):
    page.goto(f"{book}e/{LONG_ID}/#L2")
    assert press(page, "Copy citation").startswith(f"[Long]({book}e/{LONG_ID}/#L2), line 2, from b.go:\n")


def test_lines_on_a_seed_page_are_cited_by_their_excerpt(page, book):
    page.goto(f"{book}e/{ID}/")
    page.locator(".sb-trail a").last.click()
    number(page, 2).click()
    number(page, 3).click(modifiers=["Shift"])
    page.reload()
    assert selected(page) == [f"{ID}-L2", f"{ID}-L3"]
    assert press(page, "Copy link") == f"{book}e/{ID}/#L2-L3"


def test_copying_works_on_a_plain_http_host(page, book, built):
    def answer(route):
        path = built.root / "site" / route.request.url.removeprefix("http://intranet.test/").partition("?")[0]
        route.fulfill(path=path / "index.html" if path.is_dir() else path)

    page.route("**/*", answer)
    page.goto(f"http://intranet.test/book/e/{ID}/#L2")
    assert page.evaluate("navigator.clipboard") is None
    page.get_by_role("button", name="Copy link").click()
    expect(page.locator(".sb-toast")).to_have_text("Link copied.")
    page.unroute_all()
    page.goto(book)
    assert clipboard(page) == f"http://intranet.test/book/e/{ID}/#L2"


def test_site_url_is_cited_and_instant_navigation_keeps_working(page, site, host):
    site.write({"seeds/a.md": as_markdown([function("first"), LONG])})
    config = (site.root / "mkdocs.yml").read_text()
    url = host(site)
    config = config.replace("features: [", "features: [navigation.instant, ")
    site.write({"mkdocs.yml": f"{config}\nsite_url: {url}\n"}).build()
    page.goto(f"{url}book/e/{excerpt_id(function('first'))}/")
    page.wait_for_load_state("networkidle")
    page.locator('a[rel="next"]').evaluate("link => { link.hash = 'L110-L111'; link.click() }")
    expect(page.locator("#L110[data-selected]")).to_be_in_viewport()
    page.locator('.sb-facts a[href$="#L1"]').click()
    expect(page.locator("#L1[data-selected]")).to_be_in_viewport()
    number(page, 100).click()
    number(page, 101).click(modifiers=["Shift"])
    assert press(page, "Copy link") == f"{url}book/e/{LONG_ID}/#L100-L101"
    page.goto(f"{host(site, '/mirror/')}book/e/{LONG_ID}/#L3")
    assert press(page, "Copy link") == f"{url}book/e/{LONG_ID}/#L3"
