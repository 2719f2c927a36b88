"""What a review's page tells of its citations: their previews, its summary, its history, and its print."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import Document
from playwright.sync_api import expect
from repositories import Book, Repo
from sites import Site, hosted, run

REMOTE = "https://github.com/acme/oven"
MARKUP = "<blink a='x\">&amp;"
SOURCE = f"""\
package oven

// Heat warms the oven. {MARKUP}
func Heat(target int) {{
	open(gas)
	spark(igniter)
	wait(target)
	note("hot")
	note("ready")
	note("done")
}}

func Cool() {{
	shut(gas)
	spin(fan)
}}

func Rest() {{
	sleep(minutes)
}}
"""
LINES = SOURCE.split("\n")
EDITS = [
    ("wait(target)", "await(target)", f"Wait for it {MARKUP} (#12)", "2024-03-01"),
    ("spin(fan)", "spin(fan, fast)", "Spin faster", "2024-04-01"),
    ("await(target)", "await(target, limit)", "Give up at last", "2024-02-15"),  # its clock was wrong
]
CONFIG = """\
site_name: Oven
site_url: {url}
theme: {{name: material, features: [navigation.instant]}}
markdown_extensions: [attr_list, footnotes, pymdownx.superfences, pymdownx.tabbed: {{alternate_style: true}}, seedbook]
extra_javascript: [book/assets/seedbook.js]
validation: {{links: {{not_found: info}}}}
"""
TEXT = """\
# Heating

It [heats]({file}#L4), [waits]({file}#L7), [shuts the gas]({file}#L14) and [rests]({file}#L18-L20), by
[a branch]({remote}/blob/main/oven.go#L5) and [a path](../{up}oven.go#L6),
unlike {remote}-kiln/blob/main/a.go#L1.

[The waiting]({file}#L6-L7)

## Later

It still waits, at {file}#L7-L7 as before.
"""
ASIDES = """
=== "First"
    Nothing.

=== "Second"
    ## In a tab

    It [rests]({file}#L18-L20){{ #own }}.

A note.[^1]

[^1]: It [rests]({file}#L18-L20).
"""
SHOWN = "all => all.filter(each => each.checkVisibility()).map(each => each.textContent)"


class Oven:
    """A repository with its site inside. One review is GitHub's Markdown, and one MkDocs' with a commit signed off."""

    def __init__(self, folder, url):
        repo = Repo(folder, {"oven.go": SOURCE}, REMOTE)
        repo.git("commit", "-q", "--amend", "--no-edit", "--reset-author", date="2024-01-01")
        self.url, self.root = url, folder / "www"
        self.file = file = f"{REMOTE}/blob/{repo.head}/oven.go"
        text = TEXT.format(file=file, remote=REMOTE, up="../../") + ASIDES.format(file=file)
        repo.write({"design/heat.md": TEXT.format(file=file, remote=REMOTE, up=""), "www/docs/reviews/own.md": text})
        self.dated(repo, "Review it", "2024-01-02")
        source, self.commits = SOURCE, []
        for old, new, subject, day in EDITS:
            source = source.replace(old, new)
            self.commits.append(self.dated(repo.write({"oven.go": source}), subject, day))
        signed = f"---\nchecked:\n  {self.commits[0][:8]}:\n  {self.commits[2][:8]}: As planned\n---\n"
        book = Book(self.root, {}).write(
            {
                "mkdocs.yml": CONFIG.format(url=url) + "plugins: [seedbook: {reviews: [../design]}]",
                "docs/reviews/signed.md": f"{signed}It [waits]({file}#L7).",
                "docs/reviews/own.md": f"---\nchecked:\n  {self.commits[0][:8]}: Harmless {MARKUP}\n---\n{text}",
            }
        )
        book.run("add", repo, "--cited")
        book.sync(repo)
        self.ids = {each["origin"]["lines"][0]: each["id"] for each in book.build().excerpts()}

    @staticmethod
    def dated(repo, subject, day):
        repo.git("add", "-A")
        repo.git("commit", "-qm", subject, date=day)
        return repo.head


@pytest.fixture(scope="module")
def oven(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oven")
    with hosted(folder / "www/site", "/team/") as url:
        yield Oven(folder, url)


def citation(page, name):
    return page.locator("p > a[data-citation]", has_text=name).first


def values(page, name):
    return page.locator(f"[{name}]").evaluate_all("(all, name) => all.map(each => each.getAttribute(name))", name)


def expect_previewed(page, *numbers):
    expect(page.locator("[data-previewed]")).to_have_count(len(numbers))
    assert page.locator("[data-previewed]").evaluate_all(SHOWN) == [LINES[number - 1] for number in numbers]


def test_the_pointer_shows_a_preview_and_can_travel_into_it(page, oven):
    page.goto((oven.root / "site/reviews/design/heat/index.html").as_uri())
    link, preview = citation(page, "heats"), page.locator(".sb-preview")
    assert [link.get_attribute(name) for name in ("href", "data-citation")] == [f"{oven.file}#L4", oven.ids[4]]
    before = page.locator("[data-embed]").bounding_box()
    link.hover()
    expect_previewed(page, 4)
    assert preview.locator(".sb-code > code").all_text_contents() == LINES[2:11]
    assert page.locator("[data-embed]").bounding_box() == before
    expect(preview).to_contain_text(f"oven.go, line 4 at {oven.file.split('/')[-2][:10]}, 2024-01-01")
    expect(preview).to_contain_text("Changed nearby as of 2024-02-15")
    expect(preview.locator(".k").first).to_have_text("func")
    assert page.locator("blink").count() == 0
    box = preview.bounding_box()
    page.mouse.move(box["x"] + 30, box["y"] + 30, steps=5)
    page.wait_for_timeout(400)
    expect(preview.get_by_role("link", name="oven.go")).to_have_attribute("href", f"{oven.file}#L4")
    page.mouse.move(0, 0)
    expect_previewed(page)


def test_the_keyboard_opens_enters_and_closes_a_preview_after_instant_navigation(page, oven):
    page.goto(f"{oven.url}book/reviews/", wait_until="networkidle")
    page.evaluate("window.stayed = true")
    page.locator('.sb-reviews a[href$="own/"]').click()
    citation(page, "shuts").focus()
    assert page.evaluate("window.stayed")
    expect_previewed(page, 14)
    page.keyboard.press("Tab")
    expect(page.locator(".sb-preview a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect_previewed(page)
    page.keyboard.press("Tab")
    expect_previewed(page, 18, 19, 20)
    page.locator(".sb-preview small a").first.focus()
    page.keyboard.press("Enter")
    expect(page.locator("[data-selected]")).to_have_text(LINES[17:20])
    expect_previewed(page)


def test_a_tap_shows_a_preview_that_fits_a_phone_and_leads_to_the_history(browser, oven):
    with browser.new_context(has_touch=True, viewport={"width": 320, "height": 640}, color_scheme="dark") as context:
        page = context.new_page()
        page.goto(f"{oven.url}reviews/own/")
        citation(page, "waits").tap()
        expect_previewed(page, 7)
        assert page.locator(".sb-preview code").evaluate_all(SHOWN)[0] == LINES[6]
        expect(page.locator("[data-previewed]")).to_be_in_viewport(ratio=1)
        box = page.locator(".sb-tip").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 320
        assert 0 <= box["y"] < box["y"] + box["height"] <= 640
        results = Axe().run(page, context=".sb-tip, .sb-summary, .sb-history")
        assert results.violations_count == 0, results.generate_report()
        page.locator(".sb-preview").get_by_text("See what changed").tap()
        expect(page.locator(".sb-change:target > h3", has_text="waits")).to_be_in_viewport()


def test_only_a_change_is_marked_and_only_an_inferred_commit_is_called_so(page, oven):
    page.goto(f"{oven.url}reviews/own/")
    mark = "link => getComputedStyle(link, '::after').content.slice(0, 4).trim()"
    assert [citation(page, name).evaluate(mark) for name in ("waits", "shuts", "rests")] == ['"Δ"', "none", "none"]
    for name in ("a branch", "waits"):
        citation(page, name).focus()
        expect(page.locator(".sb-preview")).to_contain_text("line 5" if name == "a branch" else "line 7")
        assert ("inferred from the date" in page.locator(".sb-preview").inner_text()) == (name == "a branch")


def test_a_relative_link_that_the_site_cannot_answer_leads_to_the_permalink(page, oven):
    page.goto(f"{oven.url}reviews/own/")
    href = citation(page, "a path").get_attribute("href")
    assert href.startswith(f"{REMOTE}/blob/")
    assert href.endswith("/oven.go#L6")
    assert page.locator("#own").count() == 1


def test_one_line_stands_above_the_text_and_each_change_once_after_it(browser, oven):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{oven.url}reviews/design/heat/")
        expect(page.locator("h1 + .sb-summary:has(+ p > a[data-citation])")).to_have_text(
            "As of 2024-02-15, 2 of 7 citations have changed; 1 other link is not judged. See what changed"
        )
        expect(page.locator(".md-sidebar--secondary a").last).to_have_text("Since this was written")
        page.locator(".sb-summary a").click()
        assert page.locator(".sb-change > h3").evaluate_all(SHOWN) == ["waits", "The waiting"]
        assert page.locator(".sb-history .sb-added").evaluate_all(SHOWN) == ["\tawait(target, limit)"] * 2
        assert page.locator(".sb-others > summary, p.sb-others").all_text_contents() == [
            *("4 citations changed nearby", "1 link not judged, since this site lacks the code", "1 citation unchanged")
        ]
        assert set(values(page, "data-commit")) == set(oven.commits)

        entry = page.locator(".sb-change").first
        entry.get_by_text("2 commits").click()
        first = entry.locator("[data-commit]").first
        expect(first.get_by_role("link", name=f"Wait for it {MARKUP}")).to_have_attribute(
            "href", f"{REMOTE}/commit/{oven.commits[0]}"
        )
        expect(first.get_by_role("link", name="#12")).to_have_attribute("href", f"{REMOTE}/pull/12")
        assert first.locator(".sb-added").evaluate_all(SHOWN) == ["\tawait(target)"]
        entry.get_by_role("link", name="Later").click()
        expect(page.locator("a:target")).to_have_text("oven.go:7")
        expect(page.locator("p > a", has_text="oven-kiln/a.go:1")).to_be_visible()


def test_no_published_page_tells_its_reader_to_run_a_command(oven):
    for path in (oven.root / "site").rglob("*.html"):
        assert not re.search(r"seedbook (add|sync|check|serve)", Document(path.read_text("utf-8")).text), path


def test_signed_off_commits_and_citations_fold_away_with_their_remarks(page, oven):
    page.goto(f"{oven.url}reviews/own/#sb-history")
    entry = page.locator(".sb-change").first
    expect(entry.locator("summary")).to_have_text(["1 commit", "1 commit signed off"])
    expect(entry.get_by_text(f"Harmless {MARKUP}")).to_be_visible()

    page.goto(f"{oven.url}reviews/signed/")
    expect(page.locator(".sb-summary")).to_contain_text("1 of 1 citation has changed, and that is signed off")
    expect(page.locator(".sb-change")).to_be_hidden()
    citation(page, "waits").hover()
    expect(page.locator(".sb-preview > p").first).to_contain_text("✓ Signed off: As planned.")
    assert page.locator(".sb-preview b").count() == 0


def test_the_addresses_that_the_first_release_gave_out_still_lead_somewhere(page, oven):
    for anchor, target in [
        (f"sb-commit-{oven.commits[1][:12]}", f'[data-commit="{oven.commits[1]}"]'),
        ("sb-text", "h1 + p + p"),
        ("citation-7", "[data-embed]"),
    ]:
        page.goto("about:blank")
        page.goto(f"{oven.url}reviews/design/heat/#{anchor}")
        expect(page.locator(target)).to_be_in_viewport()


def test_a_long_history_shows_what_a_commit_did_once_it_is_unfolded(page, oven, host, tmp_path):
    spans = [f"#L{first}-L{last}" for first in range(3, 12) for last in range(first, 12)]
    text = " ".join(f"[{span}]({oven.file}{span})" for span in spans)
    options = f"{{reviews: [docs/reviews], repos: [{oven.root.parent}]}}"
    config = f"site_name: A\ntheme: material\nplugins: [seedbook: {options}]"
    site = Site(tmp_path).write({"mkdocs.yml": config, "docs/reviews/long.md": text})
    page.goto(f"{host(site.build())}reviews/long/#sb-history")
    assert page.locator("[data-commit] code").count() == 0
    entry = page.locator(".sb-change").first
    entry.get_by_text("2 commits").click()
    expect(entry.locator("[data-commit] .sb-added")).to_have_text(["await(target)", "await(target, limit)"])


def test_print_has_the_text_and_each_citation_once(page, oven):
    page.goto(f"{oven.url}reviews/design/heat/")
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("[data-embed] .sb-code code").evaluate_all(SHOWN) == LINES[5:7]
    changed = [LINES[6], "\tawait(target, limit)"]
    assert page.locator(".sb-history code").evaluate_all(SHOWN) == [*changed, LINES[5], *changed]
    assert page.locator(".sb-appendix .sb-code code").evaluate_all(SHOWN) == [
        LINES[3],
        "shut(gas)",
        *LINES[17:20],
        "open(gas)",
        "spark(igniter)",
    ]
    assert page.locator("[data-commit]").evaluate_all(SHOWN) == []
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    assert page.locator(".sb-appendix").count() == 0


def test_an_open_preview_is_not_printed(page, oven):
    page.goto(f"{oven.url}reviews/own/")
    citation(page, "waits").focus()
    expect_previewed(page, 7)
    page.emulate_media(media="print")
    expect(page.locator(".sb-tip")).to_be_hidden()


@pytest.mark.parametrize(
    ("section", "target"), [("In a tab", "h2#in-a-tab"), ("Footnotes", ".footnote a[data-citation]")]
)
def test_cited_by_opens_a_closed_tab_and_finds_a_footnote(page, oven, section, target):
    page.set_viewport_size({"width": 1366, "height": 400})
    page.goto(f"{oven.url}book/e/{oven.ids[18]}/")
    # Without scrolling to it: instant navigation restores an offset from the last 100 ms on the next page.
    page.locator("a[data-cited-by]", has_text=section).dispatch_event("click")
    expect(page.locator(target)).to_be_in_viewport()


def test_zensical_shows_the_previews_and_the_summary(page, oven, host, tmp_path):
    copy = Site(shutil.copytree(oven.root, tmp_path / "copy", ignore=shutil.ignore_patterns("site")))
    copy.write({"mkdocs.yml": CONFIG.format(url=oven.url) + "plugins: [seedbook]"}).seedbook("generate")
    run("zensical", "build", "--clean", cwd=copy.root)
    page.goto(f"{host(copy)}reviews/own/")
    assert set(values(page, "data-commit")) == set(oven.commits)
    citation(page, "waits").hover()
    expect_previewed(page, 7)
    page.locator(".sb-preview small a").first.click()
    expect(page.locator("[data-selected]")).to_have_text(LINES[6])
