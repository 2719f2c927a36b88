"""What a sync adds to pages: context, names, and what upstream has done."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import dead_links
from playwright.sync_api import expect
from repositories import Book, Repo
from sites import Site, hosted, new_site, run

REMOTE = "https://github.com/acme/retry"
MARKUP = "<blink a='x\">{{ x }} &amp;"
SUBJECT = f"Spend two {MARKUP}"
STEPS = "".join(f"\tstep({n})\n" for n in range(160))
SOURCE = f"""\
package retry

import "time"

// Budget is shared by all callers. {MARKUP}
//
// It is not safe for concurrent use.
type Budget struct {{
	tokens int
	labels []struct{{ a int /* <blink> */ }}
}}

// Take spends a token.
func Take(b *Budget) time.Duration {{
	defer step(0)
	wait := time.Second

	if b.tokens == 0 {{
		return wait
	}}
	b.tokens -= 1
	_ = b.labels
	return 0
}}

func step(n int) {{}}

func Old() string {{ return "to be removed" }}

func Long() {{
{STEPS}}}
"""
LINES = SOURCE.split("\n")
EDITED = f"\tb.tokens -= 2 // {MARKUP}"
NOTES = """\
---
by: a-reviewer-whose-name-has-no-space-and-runs-to-sixty-letters
---
## Take

> func Take

> wait := time.Second

Still true.

> b.tokens -= 1

Costs one.

> _ = b.labels

Next door.
"""
WCAG_AA = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}
SHOWN = "all => all.filter(each => each.checkVisibility()).map(each => each.textContent)"


class Synced:
    """The site, served. The book has Budget, Take and Old whole, and a piece each of Take and Long."""

    def __init__(self, folder):
        repo = Repo(folder / "repo", {"go.mod": "module example.com/retry\n\ngo 1.19\n", "a.go": SOURCE}, REMOTE)
        self.file, self.root = f"{REMOTE}/blob/{repo.head}/a.go", new_site(folder / "site").root
        piece = "".join(f"{repo.head}:a.go:{n}:{LINES[n - 1]}\n" for n in range(18, 21))
        config = (self.root / "mkdocs.yml").read_text()
        book = Book(self.root, {}).write({"mkdocs.yml": config})
        added = book.add(repo, "Budget", "Take", "Old", "a.go:33-34")
        self.ids = dict(zip(("budget", "take", "old", "long"), (each["id"] for each in added), strict=True))
        later = SOURCE.replace(LINES[20], EDITED).replace(f"{LINES[27]}\n\n", "")
        self.edit = repo.commit({"a.go": later}, SUBJECT)
        self.head = repo.commit({"README": "Unrelated.\n"})
        cited = [f"{self.file}#L18-L20", f"{self.file}#L21-L22", f"../book/e/{self.ids['old']}/"]
        review = "\n\n".join(["# Budgets", *cited, f"See [the cost]({self.file}#L21)."])
        book.write({"seeds/piece.txt": piece, "seeds/added.txt.notes.md": NOTES, "docs/reviews/a.md": review})
        book.sync(repo)
        self.ids["piece"] = book.build("--strict").excerpts()[-1]["id"]
        self.url = ""

    def page(self, name):
        return f"{self.url}book/e/{self.ids[name]}/"


@pytest.fixture(scope="module")
def synced(tmp_path_factory):
    made = Synced(tmp_path_factory.mktemp("synced"))
    with hosted(made.root / "site") as made.url:
        yield made


@pytest.fixture
def scriptless(browser):
    with browser.new_context(java_script_enabled=False) as context:
        yield context.new_page()


def values(page, name):
    return page.locator(f"[{name}]").evaluate_all("(all, name) => all.map(each => each.getAttribute(name))", name)


def test_context_unfolds_without_a_script_and_leads_to_the_whole(scriptless, synced):
    scriptless.goto(synced.page("piece"))
    context, numbers = scriptless.locator("[data-context]"), [*range(13, 18), *range(21, 25)]
    assert values(scriptless, "data-context") == list(map(str, numbers))
    assert context.all_text_contents() == [LINES[n - 1] for n in numbers]
    assert context.evaluate_all(SHOWN) == []
    scriptless.get_by_text("4 lines below").click()
    assert context.evaluate_all(SHOWN) == LINES[20:24]
    expect(scriptless.locator('[data-context="23"] .k')).to_have_text("return")
    scriptless.get_by_role("link", name="whole declaration").click()
    scriptless.wait_for_url(synced.page("take") + "#L1")


def test_past_its_limit_context_gives_way_to_the_permalink_and_it_is_never_copied(page, synced):
    page.goto(synced.page("long"))
    page.get_by_text("150 lines below").click()
    expect(page.get_by_role("link", name="7 more lines upstream")).to_have_attribute("href", f"{synced.file}#L30-L191")
    page.get_by_role("button", name="Copy", exact=True).click()
    expect(page.locator(".sb-toast")).to_contain_text("copied")
    assert page.evaluate("navigator.clipboard.readText()") == "\n".join(LINES[32:34])


def test_a_name_tells_what_it_is_and_leads_to_its_declaration(page, synced):
    page.goto(synced.page("take"))
    tip = page.get_by_role("tooltip")
    budget = page.locator('[data-declared="a.go:8"]')
    budget.hover()
    expect(tip).to_have_text(f"type Budget structBudget is shared by all callers. {MARKUP}")
    page.locator('[data-declared="a.go:10"]').focus()
    expect(tip).to_contain_text("labels []struct")
    assert page.locator("blink").count() == 0
    page.keyboard.press("Escape")
    expect(tip).to_have_count(0)
    expect(page.locator('[data-declared="a.go:26"]')).to_have_attribute("href", f"{synced.file}#L26")
    assert page.get_by_role("link", name="Second").get_attribute("href").startswith("https://pkg.go.dev/time")
    budget.click()
    expect(page.locator("[data-selected]")).to_have_text(LINES[7])


def test_a_first_tap_shows_the_tip_and_its_link_leads_on(browser, synced):
    with browser.new_context(has_touch=True, viewport={"width": 375, "height": 700}) as context:
        page = context.new_page()
        page.goto(synced.page("take"))
        page.locator('[data-declared="a.go:8"]').tap()
        page.get_by_role("tooltip").get_by_role("link").tap()
        page.wait_for_url(synced.page("budget") + "#L4")


def test_a_declaration_lists_its_users_but_not_the_pieces_of_itself(scriptless, synced):
    users = scriptless.locator("dt:text('Used in') + dd a")
    scriptless.goto(synced.page("budget"))
    assert users.all_text_contents() == ["Take", "In func Take"]
    expect(scriptless.locator(".sb-facts")).to_contain_text("and perhaps more")
    scriptless.goto(synced.page("take"))
    assert users.count() == 0


def test_the_keyboard_switches_between_the_three_views_without_a_script(scriptless, synced):
    scriptless.goto(synced.page("take"))
    assert values(scriptless, "data-upstream") == ["changed"]
    expect(scriptless.get_by_role("link", name=SUBJECT)).to_have_attribute("href", f"{REMOTE}/commit/{synced.edit}")
    expect(scriptless.locator("[data-upstream]")).to_contain_text(f"as of {synced.head[:10]}")
    code, before, after = scriptless.locator(".sb-code > code, .sb-text"), LINES[12:20], LINES[21:24]
    assert code.evaluate_all(SHOWN) == [*before, LINES[20], *after]
    scriptless.get_by_label("As cited").focus()
    scriptless.keyboard.press("ArrowRight")
    assert code.evaluate_all(SHOWN) == [*before, EDITED, *after]
    scriptless.keyboard.press("ArrowRight")
    assert code.evaluate_all(SHOWN) == [*before, LINES[20], EDITED, *after]
    assert scriptless.locator("del").evaluate_all(SHOWN) == ["1"]


def test_notes_are_marked_by_their_own_lines_and_light_them(page, synced):
    page.goto(synced.page("take"))
    expect(page.locator(".sb-note", has_text="About the earlier code")).to_contain_text(["line 21 Costs one."])
    assert page.locator(".sb-earlier").count() == 1
    page.get_by_text("Still true.").hover()
    expect(page.locator(".sb-lit")).to_have_text([LINES[15]])
    assert page.locator(".sb-first").count() == 3
    expect(page.locator(".sb-idiom")).to_be_hidden()
    page.get_by_label("Explain the Go").check()
    expect(page.locator(".sb-idiom")).to_be_visible()


def assert_judged_by_their_own_lines(page):
    assert values(page, "data-upstream") == ["same", "changed", "gone"]
    assert page.locator("[data-cited]").all_text_contents() == [*LINES[17:22], LINES[27]]
    expect(page.locator(".sb-summary")).to_contain_text("3 of 4 citations have changed")
    expect(page.locator(".sb-history [data-commit]").first).to_contain_text(SUBJECT)
    page.locator('.sb-change a[href^="#citation"]').first.click()
    page.locator("[data-embed]:target").get_by_label("Now").check()
    assert page.locator(".sb-view > code").evaluate_all(SHOWN) == [EDITED, LINES[21]]
    assert page.locator("blink").count() == 0


def test_a_review_leads_to_the_citations_that_changed(scriptless, synced):
    scriptless.goto(f"{synced.url}book/reviews/")
    scriptless.get_by_role("link", name="3 of 4 changed").click()
    assert_judged_by_their_own_lines(scriptless)
    assert dead_links(synced.root / "site") == []


def test_zensical_shows_the_same(scriptless, synced, tmp_path, host):
    copy = Site(shutil.copytree(synced.root, tmp_path / "copy", ignore=shutil.ignore_patterns("site")))
    copy.write({"docs/index.md": "<!-- seedbook: seeds -->"}).seedbook("generate")
    run("zensical", "build", "--clean", cwd=copy.root)
    scriptless.goto(f"{host(copy)}reviews/a/")
    assert_judged_by_their_own_lines(scriptless)
    assert "reviews/a/" in (copy.root / "site/index.html").read_text("utf-8").partition("<article")[2]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 375)])
def test_synced_pages_fit_and_pass_axe_with_everything_open(page, synced, scheme, width):
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    page.set_viewport_size({"width": width, "height": 800})
    for url, view in [(synced.page("take"), "As cited"), (f"{synced.url}reviews/a/", "Difference")]:
        page.goto(url)
        page.locator(".sb-context").evaluate_all("all => all.forEach(each => each.open = true)")
        page.get_by_label(view).check()
        page.locator("[data-tip]").first.focus()
        assert page.evaluate("document.documentElement.scrollWidth") == width
        results = Axe().run(page, options=WCAG_AA)
        assert results.violations_count == 0, results.generate_report()


def test_a_text_that_two_packages_share_keeps_each_place_with_its_own_users(tmp_path, page):
    files = {
        f"{name}/a.go": f"package {name}\n\nvar limit = 3\n\nfunc {name}() int {{ return limit }}\n" for name in "pq"
    }
    repo = Repo(tmp_path / "repo", {"go.mod": "module example.com/retry\n", **files}, REMOTE)
    book = Book(tmp_path / "book", {})
    added = book.add(repo, "p.limit", "q.limit", "p.p", "q.q")
    book.build("--strict")
    with hosted(book.root / "site") as url:
        for name, item in zip("pq", added, strict=False):
            page.goto(url + item["url"].removeprefix("../") + "#L1")
            expect(page.locator(".sb-origin").first).to_contain_text(f"{name}/a.go")
            expect(page.locator("[data-selected]")).to_have_text("var limit = 3")
            expect(page.locator("dt:text('Used in') + dd a")).to_have_text(f"func {name}")


def test_a_difference_leaves_out_a_long_stretch_that_did_not_change(tmp_path, scriptless, without_go):
    repo, book = Repo(tmp_path / "repo", {"a.go": SOURCE}, REMOTE), Book(tmp_path / "book", {})
    [item] = book.add(repo, "Long")
    repo.commit({"a.go": SOURCE.replace("step(80)", "skip(80)")})
    book.sync(repo)
    book.build()
    scriptless.goto((book.root / f"site/book/e/{item['id']}/index.html").as_uri())
    heights = "all => all.filter(each => each.clientHeight).length"
    for view, rows in (("Difference", 8), ("Now", 162)):
        scriptless.get_by_label(view).check()
        assert scriptless.locator(".sb-view > code").evaluate_all(heights) == rows
