"""This repository's own site, in a browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import dead_links, read_page
from playwright.sync_api import expect
from sites import REPOSITORY

PHONE = {"width": 375, "height": 700}
WCAG_AA = {"runOnly": {"type": "tag", "values": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}}
LINES = "lines => lines.map(line => [line.id, line.textContent])"
SCROLLS_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll('.sb-body, .sb-text, .sb-notes')]
  .some(box => box.scrollWidth > box.clientWidth + 4 && box.clientWidth)"""


@pytest.fixture
def folder_of(own_site):
    """The page of the excerpt that starts at a line of a seed."""

    def find(seed, line):
        (found,) = [e for e in own_site.excerpts() if e["seed"].startswith(seed) and e["seed_lines"][0] == line]
        return f"book/e/{found['id']}/"

    return find


def test_no_link_or_anchor_is_dead(own_site):
    assert dead_links(own_site.root / "site") == []


def test_every_page_shows_its_seeds_lines_exactly_without_scripts_or_sideways_scrolling(own_site, own_url, browser):
    excerpts = own_site.excerpts()
    assert len(excerpts) == 30
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        for excerpt in excerpts:
            first, last = excerpt["seed_lines"]
            lines = (REPOSITORY / "seeds" / excerpt["seed"]).read_text("utf-8").split("\n")[first - 1 : last]
            page.goto(f"{own_url}book/e/{excerpt['id']}/")
            assert page.eval_on_selector_all(".sb-text", LINES) == [[f"L{n}", text] for n, text in enumerate(lines, 1)]
            for size in ({"width": 1366, "height": 800}, PHONE):
                page.set_viewport_size(size)
                assert not page.evaluate(SCROLLS_SIDEWAYS), (excerpt["title"], size)


def test_every_excerpt_has_a_labelled_note_and_origin(own_site):
    for excerpt in own_site.excerpts():
        text = read_page(own_site, f"book/e/{excerpt['id']}").text
        assert bool(excerpt["origin"]) == (excerpt["language"] != "text")
        assert f"{'notes and origin' if excerpt['origin'] else 'notes'}: model-written" in text


def test_a_licence_tail_is_a_comment_and_what_follows_is_code(page, own_url, folder_of):
    page.goto(own_url + folder_of("001", 36))
    for number in range(1, 5):
        assert page.locator(f"#L{number} .c").text_content() == page.locator(f"#L{number}").text_content()
    assert page.locator("#L6 .k").text_content() == "package"


def test_a_note_is_beside_its_line_and_on_a_phone_beneath_it(page, own_url, folder_of):
    # Its first note: a later one is pushed down as far as the font makes those above it wrap.
    page.goto(own_url + folder_of("000", 41))
    line, note = page.locator("#L1"), page.locator(".sb-note", has_text="only one field")
    code, beside = line.bounding_box(), note.bounding_box()
    assert beside["x"] >= code["x"] + code["width"]
    assert abs(beside["y"] - code["y"]) < 6
    page.set_viewport_size(PHONE)
    code, beneath = line.bounding_box(), note.bounding_box()
    assert 0 <= beneath["y"] - code["y"] - code["height"] < 16


def test_shared_indentation_is_hidden_and_a_lost_indent_is_shown(page, own_url, folder_of):
    def starts(folder, *selectors):
        page.goto(own_url + folder)
        left = """line => {
          const range = document.createRange();
          range.selectNodeContents(line);
          return Math.round([...range.getClientRects()].find(box => box.width).x - line.getBoundingClientRect().x);
        }"""
        return [page.eval_on_selector(selector, left) for selector in selectors]

    assert starts(folder_of("000", 52), "#L5") == [0]
    first, second, closer = starts(folder_of("000", 1), "#L1", "#L2", "#L3")
    assert first == second > closer == 0


def test_names_imports_and_urls_lead_on(page, own_url, folder_of):
    page.goto(own_url + folder_of("002", 52))
    documentation = "https://pkg.go.dev/k8s.io/client-go/listers/core/v1"
    assert page.locator("#L5 a").get_attribute("href") == documentation
    assert page.locator("#L10 a").first.get_attribute("href") == f"{documentation}#ServiceLister"
    page.goto(own_url + folder_of("000", 27))
    assert page.locator("#L2 a").first.get_attribute("href") == "https://github.com/kubernetes/kubernetes/pull/48996"
    page.goto(own_url + folder_of("000", 61))
    assert page.locator(".sb-text a[href*='pkg.go.dev']").count() == 0
    page.goto(own_url + folder_of("000", 72))
    page.locator("#L2 a", has_text="PodSignature").first.click()
    page.wait_for_url(own_url + folder_of("000", 41) + "#L2")


def test_a_near_duplicate_shows_its_difference_and_the_term_is_marked(page, own_url, folder_of):
    page.goto(own_url + folder_of("000", 61))
    assert page.locator(".sb-difference :is(del, ins)").all_text_contents() == ["v1", "metav1"]
    page.goto(own_url + folder_of("001", 3))
    assert set(page.locator(".sb-text mark").all_text_contents()) == {"noderesources"}


def test_a_page_credits_its_notes_once_and_marks_a_guessed_term_quietly(page, own_site, own_url, folder_of):
    for folder in ["", "book/", folder_of("000", 41), "book/s/000_40cfb45554b80945/"]:
        assert read_page(own_site, folder).text.count("model-written") == 1, folder
    page.goto(own_url + folder)
    expect(page.locator(".sb-text mark").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_an_embed_shows_its_code_and_notes_and_the_rest_on_demand(page, own_url):
    page.goto(f"{own_url}reviews/controller-flag/")
    embed = page.locator("[data-embed]").first
    expect(embed.locator(":is(button, input, .sb-idiom):visible")).to_have_text(["Copy"])
    expect(embed.locator(".sb-note").first).to_be_visible()
    expect(page.locator("[data-embed]", has_text="model-written")).to_have_count(1)
    embed.get_by_title("More").click()
    expect(embed.get_by_role("button")).to_have_text(["Copy", "Copy link", "Copy citation"])
    embed.get_by_label("Explain the Go").check()
    expect(embed.locator(".sb-idiom").first).to_be_visible()


def test_split_alone_shows_the_sites_seeds_and_they_have_no_doubts(own_site):
    assert own_site.seedbook("split").stdout.count("10 excerpts, no doubts.") == 3


def test_the_keyboard_reaches_the_next_excerpt(page, own_url, folder_of):
    page.goto(own_url + folder_of("001", 1))
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.rel") == "next":
            break
    page.keyboard.press("Enter")
    page.wait_for_url(own_url + folder_of("001", 3))


def test_pages_carry_what_chat_tools_preview(own_site, folder_of):
    meta = read_page(own_site, folder_of("000", 41)).meta
    assert meta["og:title"] == "type PodSignature"
    assert meta["og:description"] == meta["description"]
    assert meta["description"].startswith("Declaration, 10 lines, from core/v1/types.go. Identifies")


@pytest.mark.parametrize(("scheme", "size"), [("light", None), ("dark", None), ("light", PHONE)])
def test_pages_meet_wcag_aa_and_ask_nothing_of_other_hosts(page, own_url, folder_of, scheme, size):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    if size:
        page.set_viewport_size(size)
    excerpts = [folder_of("000", 72) + "#L1-L10", folder_of("002", 52), "book/s/001_2a0417d640572a72/"]
    for folder in ["", "book/", "book/symbols/", "book/packages/", "manual/benchmarks/", "missing/", *excerpts]:
        page.goto(own_url + folder)
        violations = Axe().run(page, options=WCAG_AA).response["violations"]
        assert [(each["id"], node["html"]) for each in violations for node in each["nodes"]] == [], folder
    assert [url for url in requests if not url.startswith((own_url, "data:", "blob:"))] == []
