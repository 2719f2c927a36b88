"""Reviews in the site: their embeds, the way back, and citing from them."""

import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import dead_links, read_page
from histories import as_markdown, function
from playwright.sync_api import expect
from previews import preview
from repositories import Book, Repo
from reviewed import DELETED, KEPT, LONG, NEW, NOTES, OLD, REMOTE, link, reviewed_site
from sites import BIN, Site, hosted, run

from scripts.serving import wait_for
from seedbook.base.core.identity import excerpt_id

FORMS = "reviews/2026/forms/"
SHOWN = [(KEPT, 2, 3), (KEPT, 1, 1), (KEPT, 5, 6), (KEPT, 1, 1), (KEPT, 1, 1), (KEPT, 2, 3), (LONG, 1, 123)]
EMBEDS = [[excerpt_id(lines), lines[first - 1 : last]] for lines, first, last in SHOWN]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    site, file = reviewed_site(tmp_path_factory.mktemp("reviews"))
    return site.build("--strict"), file


@pytest.fixture(scope="module")
def url(built):
    with hosted(built[0].root / "site", "/team/") as address:
        yield address


@pytest.fixture
def copy(built, tmp_path):
    return Site(shutil.copytree(built[0].root, tmp_path / "copy", ignore=shutil.ignore_patterns("site")))


def embeds(page):
    cited = "[...each.querySelectorAll('[data-cited]')].map(line => line.textContent)"
    return page.locator("[data-embed]").evaluate_all(f"all => all.map(each => [each.dataset.embed, {cited}])")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).first.click()
    expect(within.page.locator(".sb-toast")).to_contain_text("copied")
    text = within.page.evaluate("navigator.clipboard.readText()")
    within.page.locator(".sb-toast").evaluate("toast => toast.replaceChildren()")
    return text


def test_only_a_citation_that_stands_alone_is_an_embed_and_it_needs_no_script(browser, url, built):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(url + FORMS)
        assert embeds(page) == EMBEDS
        expect(page.locator("[data-embed]").nth(2)).to_contain_text("Stops the world.")
        expect(page.locator("[data-embed]").first).not_to_contain_text("Stops the world.")
        expect(page.locator(f'.admonition [data-embed] a[href="{built[1]}#L4-L5"]')).to_be_visible()
        expect(page.locator(f'p > a[href="{link(KEPT, "#L4")}"], p > a[href="{built[1]}#L4-L12"]')).to_have_count(2)
        expect(page.locator(".highlight .kd")).to_have_text("func")
        long = page.locator("[data-embed]").last
        assert long.bounding_box()["height"] < 900
        page.emulate_media(media="print")
        assert long.bounding_box()["height"] > 1500
        page.emulate_media(media="screen")
        long.locator(".sb-fold summary").click()
        assert long.bounding_box()["height"] > 2000


def test_every_link_leads_somewhere_but_the_one_that_never_did(built):
    dead = [(page, target) for page, target in dead_links(built[0].root / "site", "/team/") if "?stay" not in target]
    assert dead == [("/team/reviews/stale/index.html", link(["x"], "", "../", "/index.md"))]


def test_a_stale_embed_shows_only_what_was_cited_and_pins_the_rest(page, url, built):
    page.goto(f"{url}reviews/stale/")
    new, old = excerpt_id(NEW), excerpt_id(OLD)
    assert embeds(page) == [
        [new, OLD[1:3]],
        [new, [OLD[3], OLD[5]]],
        [old, []],
        [excerpt_id(DELETED), []],
        [excerpt_id(KEPT), []],
    ]
    notices = page.locator(".sb-embed-notice")
    expect(notices).to_contain_text(["moved", "changed", "changed", "gone", "Unknown lines"])
    pinned = notices.locator(".sb-pinned").evaluate_all("all => all.map(each => each.href)")
    assert pinned == [built[1] + lines for lines in ("#L13-L15", "#L14", "#L21-L22")]


def test_a_review_that_was_never_synced_gives_no_verdict(page, url):
    page.goto(url + FORMS)
    assert page.locator(".sb-summary, .sb-history").count() == 0
    page.get_by_role("link", name="a sentence").focus()
    expect(page.locator("[data-previewed]")).to_have_text(KEPT[3:4])
    expect(page.locator(".sb-preview")).to_contain_text("Not judged: not yet synced")


def test_an_embed_explains_a_mistyped_link_and_hides_neither_a_note_nor_its_function(page, copy, host):
    notes = f"{NOTES}\n## Preparing\n\n> func long\n\n> long90 :=\n\nFar down.\n"
    links = [link(KEPT, "#L7-L8", "../"), link(LONG, "", "../")]
    copy.write({"seeds/a.md.notes.md": notes, "docs/reviews/stale.md": "\n\n".join(links)}).build()
    page.goto(f"{host(copy)}reviews/stale/")
    by_the_gutter, long = page.locator("[data-embed]").all()
    expect(long.locator("figcaption")).to_contain_text("Preparing func long")
    page.get_by_text("Far down.").hover(trial=True)
    assert long.locator(".sb-fold").count() == 0
    by_the_gutter.get_by_role("link", name=link(KEPT, "#L5-L6", "../")).click()
    expect(page.locator("[data-selected]")).to_have_text(KEPT[4:])


def test_each_copy_of_a_text_is_cited_by_its_own_reviews(tmp_path, page, without_go):
    files = {f"{name}/a.go": f"package {name}\n\nvar limit = 3\n" for name in "pq"}
    repo, book = Repo(tmp_path / "repo", files, REMOTE), Book(tmp_path / "book", {})
    added = dict(zip("pq", book.add(repo, "p.limit", "q.limit"), strict=True))
    book.write({"docs/reviews/lost.md": f"../book/e/{added['p']['id']}/?at=abcdef"})
    book.write({f"docs/reviews/{name}.md": f"# On {name}\n\nSee [it]({added[name]['url']})." for name in added}).build()
    with hosted(book.root / "site") as url:
        page.goto(f"{url}reviews/lost/")
        expect(page.locator("[data-embed]")).to_contain_text("never from the place that ?at=abcdef names")
        for name in added:
            page.goto(f"{url}reviews/{name}/")
            page.locator("a[data-citation]").click()
            expect(page.locator("a[data-cited-by]")).to_have_text([f"On {name}"])
            page.locator(".sb-cited-by small a").click()
            expect(page.locator("[data-selected]")).to_have_text("var limit = 3")
            expect(page.locator(".sb-origin").first).to_contain_text(f"{name}/a.go")


def test_an_old_link_offers_the_permalink_to_its_very_lines(page, url, built):
    page.goto(link(DELETED, "#L2-L3", url))
    expect(page.locator(".sb-pinned")).to_have_attribute("href", f"{built[1]}#L21-L22")
    page.goto(link(OLD, "#L4-L6", url), wait_until="commit")
    expect(page.get_by_role("link", name="as they were cited")).to_have_attribute("href", f"{built[1]}#L13-L15")
    citation = press(page.locator(".sb-selection"), "Copy citation")
    assert [line for line in citation.splitlines() if line.startswith("\t")] == [OLD[3], OLD[5]]


def test_the_notice_stays_clear_of_sticky_tabs(page, url):
    page.set_viewport_size({"width": 1366, "height": 300})
    page.goto(link(OLD, "#L8", url), wait_until="commit")
    notice, header = page.locator(".sb-link-notice"), page.locator(".md-header")
    notice.wait_for()
    page.locator("#L10").evaluate("line => scrollBy(0, line.getBoundingClientRect().top - 200)")
    page.wait_for_function("document.body.style.getPropertyValue('--sb-header')")
    assert notice.bounding_box()["y"] >= header.bounding_box()["height"] - 1 > 90


@pytest.mark.parametrize("address", ["book/s/renamed/#{}-L2-L3", FORMS + "#{}-e9-L2-L3", "book/SEED#{}-L2-L3"])
def test_an_address_from_a_page_of_several_excerpts_is_forwarded(page, url, built, address):
    [seed] = (built[0].root / "site/book/s").iterdir()
    page.goto(url + address.replace("SEED", f"s/{seed.name}/").format(excerpt_id(OLD)), wait_until="commit")
    expect(page.locator('.sb-link-notice[data-status="moved"]')).to_be_visible()
    assert page.locator("[data-selected]").all_text_contents() == OLD[1:3]


def test_an_excerpt_leads_to_the_sections_that_cite_it(page, url):
    page.goto(link(KEPT, "", url))
    found = page.locator("a[data-cited-by]").evaluate_all("all => all.map(each => [each.textContent, each.href])")
    sections = {"Bare links": "bare_links", "Written links": "own-id", "No embeds": "no_embeds"}
    assert found == [[f"Every form of it & more › {name}", f"{url}{FORMS}#{id_}"] for name, id_ in sections.items()]
    page.goto(link(NEW, "", url))
    assert page.locator(".sb-reviewed .sb-text").all_text_contents() == [*OLD[1:4], OLD[5]]


@pytest.mark.parametrize("folder", ["", "book/reviews"])
def test_the_reviews_are_listed_without_drafts(built, folder):
    text = read_page(built[0], folder).text
    assert "Cites nothing yet" in text
    assert "5 of 6 no longer match the book" in text
    assert "unchanged" not in text
    assert "Secret" not in text


def test_lines_in_an_embed_are_selected_and_cited(page, url, built):
    page.goto(url + FORMS)
    embed = page.locator("[data-embed]").nth(2)
    embed.get_by_label("More").click()
    assert press(embed, "Copy link") == link(KEPT, "#L5-L6", url)
    embed.locator('[data-line="5"]').focus()
    for key in ("End", "Enter"):
        page.keyboard.press(key)
    page.reload()
    expect(embed.locator("[data-selected]")).to_have_text(["}"])
    citation = f"[Sending]({link(KEPT, '#L6', url)}), from [pkg/\\_a\\_.go:8]({built[1]}#L8):\n\n```go\n}}\n```\n"
    assert press(embed.locator(".sb-selection"), "Copy citation") == citation


def test_a_copied_note_lands_on_its_lines(page, url, copy):
    page.goto(link(LONG, "#L3-L4", url))
    notes = press(page.locator(".sb-selection"), "Copy as note") + "First.\n"
    page.goto(url + FORMS)
    page.locator('[data-embed] [data-line="3"]').first.click()
    notes += press(page.locator(".sb-selection"), "Copy as note") + "Second.\n"
    assert notes.count(">") < 10
    copy.write({"seeds/a.md.notes.md": NOTES + notes}).seedbook("generate", "--strict")
    for lines, text, quoted in [(LONG, "First.", "3-4"), (KEPT, "Second.", "2-3")]:
        [excerpt] = [each for each in Book.read(copy) if each.id == excerpt_id(lines)]
        assert "{}-{}".format(*next(note.lines for note in excerpt.notes if note.markdown == text)) == quoted


@pytest.mark.parametrize(("scheme", "path"), [("light", FORMS), ("dark", "reviews/stale/")])
def test_a_review_fits_a_phone_and_passes_axe(page, url, scheme, path):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(url + path)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    results = Axe().run(page, context=".sb-embed:not(:has(.sb-fold)), [data-citation]")
    assert results.violations_count == 0, results.generate_report()


def test_zensical_shows_the_same_embeds_and_the_way_back(copy, page, host):
    copy.seedbook("generate")
    run("zensical", "build", "--clean", cwd=copy.root)
    page.goto(host(copy) + FORMS)
    assert embeds(page) == EMBEDS
    page.get_by_role("link", name="Its end").click()
    expect(page.locator("[data-selected]")).to_have_text(KEPT[4:])
    page.locator("a[data-cited-by]").nth(1).click()
    page.wait_for_url("**/forms/#own-id")
    expect(page.locator("h2:target")).to_contain_text("Written links")


def test_a_preview_updates_both_ends_and_says_what_is_not_yet_published(site, page):
    first, second = function("first"), function("second")
    config = "site_name: Old\nsite_url: https://a.example/\ntheme: material\nplugins: [seedbook]\nnav: [book/index.md]"
    site.write({"mkdocs.yml": config, "seeds/a.md": as_markdown([first])}).seedbook("generate")
    with preview(BIN / "seedbook", site.write({"seeds/a.md": as_markdown([first, second])}).root) as (url, _):
        site.write({"docs/reviews/new.md": f"# Fresh\n\n{link(second)}"})
        wait_for(link(second, "", url), "data-cited-by")
        wait_for(f"{url}reviews/new/", "data-embed")
        wait_for(url, "book/reviews/")
        for lines in (first, second):
            page.goto(link(lines, "", url))
            page.get_by_role("button", name="Copy link").click()
            expect(page.locator(".sb-toast")).to_contain_text("Link copied")
            assert ("not yet published" in page.locator(".sb-toast").inner_text()) == (lines is second)
