"""The search box as a reader meets it."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from searching import BOX, FINISHED, ask, fenced, open_search
from sites import Site, hosted, new_site, run

from seedbook.base.core.identity import excerpt_id

DRAIN = "// Spends it.\n\nfunc drainRetryBudget() {}"
TAG = 'type row struct {\n\tID string `yaml:"shardKey"`\n}'
NESTED = "type outer struct {\n\t*sync.Mutex\n\tinner struct {\n\t\tdepth int\n\t}\n}\ntype lock struct{ io.Closer }"
LOOP = "for {\n\tselect {}\n}"
SIGNS = 'x := <-ch + -1 + "" // min:3 lowercase:on --flag /api/v1/ go:build a / b /* why */ "kind:"'
SIGNS += " <img src=x onerror=alert(1)>"
RUNAWAY = "// " + "a" * 60 + "!"
LONG = f"// {'before ' * 100}needle{' after' * 100}"
PART, COMMENT, USE, TITLED, DECLARED = RANKED = (
    "func one() {\n\tprint(quotas)\n}",
    "func two() {\n\t// over quota\n}",
    "func three() {\n\tprint(quota)\n}",
    "func four() {}",
    "type Quota int",
)
SCATTERED, PASTED = "func wait(limit int) {\n\tif ready {}\n}", "if waited > limits {}"
EXPIRED, RENEWED = "// lease expired", "// lease renewed"
USUAL = 'func NewURL(ctx any) error {\n\tif err != nil {\n\t\treturn Err("not found")\n\t}\n}'
NOTES = """# Ranking

All about precedence.

## The quota check

> func four

Origin: https://github.com/acme/widgets/blob/0123456789abcdef0123456789abcdef01234567/limits/check.go

> four()

A *wrapped*
`remark` here.
"""
FILES = {
    "seeds/a.md": fenced(DRAIN, TAG, LOOP, SIGNS, RUNAWAY, LONG, TITLED, SCATTERED, PASTED, NESTED),
    "seeds/indented.md": fenced(LOOP.replace("\t", "    ")),
    "seeds/usual.md": fenced(USUAL),
    "seeds/expired.txt": EXPIRED,
    "seeds/renewed.txt": RENEWED,
    "seeds/ranked.md": fenced(*RANKED),
    "seeds/ranked.md.notes.md": NOTES,
    "docs/guide.md": "# Guide\n\n## Deep dive\n\nThe **zebra**\ncrossing and its lease.\n",
    "docs/hidden.md": "---\nsearch:\n  exclude: true\n---\n# Hidden zebra\n",
}


def id_of(text):
    return excerpt_id(text.split("\n"))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return new_site(tmp_path_factory.mktemp("small")).write(FILES).build()


@pytest.fixture(scope="module")
def url(small):
    with hosted(small.root / "site", "/team/seeds/") as address:
        yield address


@pytest.fixture
def copy(small, tmp_path):
    return Site(shutil.copytree(small.root, tmp_path / "copy"))


def type_in(page, query):
    # Until a page has loaded, the browser may still move the focus to its fragment.
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.keyboard.type(query)
    page.wait_for_selector(FINISHED)


def test_queries_find_exactly_these(page, url):
    expected = {
        "RetryBudget": [DRAIN],
        "drainretrybudget": [DRAIN],
        'yaml:"shardKey"': [TAG],
        "in:code /\\bfor\\b/": [LOOP],
        "for select": [LOOP],
        "lease expired": [EXPIRED],
        "lease -expired": [RENEWED],
        'lease -"e ren"': [EXPIRED],
        '"lease ren': [RENEWED],
        '"expired lease"': [],
        '"{ select"': [],
        "case:yes retrybudget": [],
        "case:yes /Retry[A-Z]/": [DRAIN],
        "/select {}/": [LOOP],
        "/[/]api/": [SIGNS],
        "/^$/": [DRAIN],
        **{
            query: [SIGNS]
            for query in ["-1", "--flag", "<-ch", "/api/v1/", "go:build", "/* why */", '"kind:"', "ch / go:"]
        },
        **{query: [SIGNS] for query in ["in:3", "case:on", '""', '""kind:""']},
        '"  select"': [LOOP],
        "in:code /^ +select/": [LOOP],
        "github.com/acme 0123456789ab": [TITLED],
        "https": [],
        "sym:quota": [DECLARED],
        "sym:row.id": [TAG],
        **{query: [NESTED] for query in ["sym:Mutex", "sym:outer.Mutex", "sym:depth", "sym:lock.Closer"]},
        "sym:print": [],
        'lease seed:"expired.txt"': [EXPIRED],
        "lease -seed:expired": [RENEWED],
        "lang:g": [],
        # These are known only of the second occurrence.
        **{query: [TITLED] for query in ["four seed:ranked", "path:limits/", "acme/widgets", '"quota check"']},
        'in:notes "a wrapped remark here"': [TITLED],
        "in:code remark": [],
        "in:notes four": [],
    }
    open_search(page, url)
    assert dict(zip(expected, ask(page, expected), strict=True)) == {
        query: [id_of(text) for text in texts] for query, texts in expected.items()
    }
    assert id_of(LOOP) in ask(page, ["for"])[0]


def test_a_bad_query_says_what_is_wrong(page, url):
    expected = {
        "/(/": "unterminated group",
        "/[a/": "unterminated character class",
        "/\\p{Han}/": "invalid property name",
        "-in:code x": "in:code cannot be negated",
        "seed: x": "seed: needs a value",
        "case:yes": "Add something to look for",
        "x" * 1001: "at most 1000 characters",
    }
    open_search(page, url)
    for message, answer in zip(expected.values(), ask(page, expected), strict=True):
        assert message in answer


def test_a_search_that_finds_nothing_says_what_may_be_meant(page, url):
    expected = {
        "lang:cobol": "lang: can be go",
        "case:maybe x": "write case:yes",
        "in:title x": "in:code or in:notes",
        "/lease/i": "takes no flags",
        "lease -/expired/": "cannot be negated",
        "/[[:alpha:]]ease/": "JavaScript's",
        "“lease expired”": "straight quotes",
    }
    open_search(page, url)
    for query, advice in expected.items():
        assert ask(page, [query]) == [[]]
        expect(page.locator("[data-total]")).to_contain_text(advice)


def test_the_nearest_query_that_finds_more_is_offered_with_its_count(page, url):
    nearest = {
        "leases": "lease",
        "retries": "retry",
        "quotas": "quota",  # which one excerpt has
        "case:yes retrybudget": "retrybudget",
        '"expired lease"': "expired lease",
        "lease unheard": "lease",
        "drainRetryBudgte": "drainRetryBudg",
        "BudgetRetry": "Budget Retry",
        "sym:print": "print",
        "my.lease.x": "lease",
        "print[quota]": "print quota",
        "renewed.txt": "seed:renewed.txt",
    }
    open_search(page, url)
    for query, offered in nearest.items():
        ask(page, [query])
        expect(page.locator(".sb-search-nearest")).to_have_text(offered)
        status = page.locator("[data-total]").text_content()
        page.click(".sb-search-nearest")
        assert f"Try {offered}, which finds {len(ask(page, [None])[0])} excerpt" in status
    for query in ("zzzzzz", "zzzzzz -lease", "lease"):
        ask(page, [query])
        expect(page.locator("[data-total]")).not_to_contain_text("Try")


def test_an_offer_may_lead_to_another_page_and_never_asks_for_the_opposite(page, url):
    open_search(page, url, "crossnig")
    expect(page.locator("[data-total]")).to_contain_text("Try cross, which finds 1 other page.")
    ask(page, ['lease "-race"'])
    expect(page.locator(".sb-search-nearest")).to_have_text("lease")


def test_a_negation_is_said_in_words(page, url):
    open_search(page, url, "-lease")
    expect(page.locator("[data-total]")).to_have_text(re.compile(r"^\d+ excerpts without “lease” found\.$"))
    ask(page, ["-flag"])
    expect(page.locator("[data-total]")).to_contain_text(re.compile(r"The first has .* are those without “flag”"))


def test_ranking(page, url):
    open_search(page, url)
    assert ask(page, ["quota", "/quota/"]) == [
        [id_of(text) for text in (DECLARED, COMMENT, USE, PART, TITLED)],
        [id_of(text) for text in (DECLARED, TITLED, COMMENT, USE, PART)],
    ]
    assert ask(page, ["wait if", "if wait"]) == [[id_of(SCATTERED), id_of(PASTED)], [id_of(PASTED), id_of(SCATTERED)]]


def test_a_runaway_pattern_is_stopped_while_the_page_answers(page, url):
    open_search(page, url)
    page.fill(BOX, "/(a+)+$/")
    expect(page.locator(".sb-search-status")).to_have_text("Searching…")
    assert ask(page, ["/expired/"]) == [[id_of(EXPIRED)]]
    assert "took too long" in ask(page, ["/(a+)+$/"])[0]


def test_a_result_shows_its_lines_as_text(page, url):
    open_search(page, url, "retrybudget")
    result = page.locator("[data-excerpt]")
    expect(result).to_contain_text("a.md")
    expect(result.locator(".sb-hit-code")).to_have_text("func drainRetryBudget() {}")
    expect(result.locator(".sb-hit-code .k")).to_have_text("func")
    expect(result.locator(".sb-hit-code mark")).to_have_text("RetryBudget")
    ask(page, ["onerror"])
    expect(result.locator(".sb-hit-code")).to_have_text(SIGNS)
    ask(page, ["in:code needle"])
    expect(result.locator(".sb-hit-code")).to_have_text(re.compile(r"^….{0,100}needle.{0,200}…$"))
    ask(page, ["remark"])
    expect(result.locator(".sb-hit-head")).to_have_attribute("href", re.compile(rf"/e/{id_of(TITLED)}/\?at=\w+#L1$"))


@pytest.mark.parametrize("instant", [False, True])
def test_keys_lead_to_the_line_and_back_returns(page, url, copy, host, instant):
    if instant:
        url = host(copy)
        config = (copy.root / "mkdocs.yml").read_text("utf-8")
        copy.write(
            {
                "base.yml": config,
                "mkdocs.yml": f"INHERIT: base.yml\nsite_url: {url}\ntheme:\n  features: [navigation.instant]\n",
            }
        )
        copy.build()
    page.goto(f"{url}guide/")
    type_in(page, "retry")
    page.keyboard.press("ArrowDown")
    page.keyboard.type("budget")
    expect(page).to_have_url(f"{url}guide/?q=retrybudget")
    page.wait_for_selector(FINISHED)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("#L3[data-selected]")).to_be_visible()
    expect(page).to_have_url(f"{url}book/e/{id_of(DRAIN)}/#L3")
    expect(page.locator("[data-excerpt]")).to_have_count(0)
    page.go_back()
    expect(page.locator("h1")).to_contain_text("Guide")
    expect(page.locator(BOX)).to_have_value("retrybudget")
    expect(page.locator("[data-excerpt]")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("[data-excerpt]")).to_have_count(0)
    expect(page).to_have_url(f"{url}guide/")
    type_in(page, "lease")
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{url}book/search/?q=lease")
    expect(page.locator("main [data-excerpt]")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    expect(page.locator(".sb-hit-head").first).to_be_focused()


def test_a_result_on_the_same_page_closes_the_results(page, url):
    page.goto(f"{url}book/e/{id_of(DRAIN)}/")
    type_in(page, "retrybudget")
    page.click(".sb-hit-line")
    expect(page.locator("#L3[data-selected]")).to_be_visible()
    expect(page.locator(".sb-search-dropdown")).to_be_hidden()
    page.go_back()
    expect(page.locator("[data-excerpt]")).to_be_visible()


def test_back_returns_to_the_other_page_that_was_opened(page, url):
    open_search(page, url, "lease")
    other_page = page.locator(".sb-hit:not([data-excerpt]) .sb-hit-head")
    other_page.click()
    page.wait_for_url("**/guide/*")
    page.go_back()
    expect(other_page).to_be_focused()


def test_escape_gives_the_focus_back(page, url):
    page.goto(url)
    link = page.get_by_role("link", name="the seeds")
    link.focus()
    type_in(page, "lease")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Escape")
    expect(link).to_be_focused()


@pytest.mark.parametrize("way", ["back", "close", "open, back, close"])
def test_on_a_phone_back_closes_the_results_and_then_leaves(page, url, way):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(url)
    page.goto(f"{url}guide/")
    type_in(page, "lease")
    if way == "open, back, close":
        page.locator(".sb-hit-head").first.click()
        page.wait_for_url("**/e/**")
        page.go_back()
    page.go_back() if way == "back" else page.click(".sb-search-close")
    expect(page.locator(".sb-search-dropdown")).to_be_hidden()
    expect(page).to_have_url(f"{url}guide/")
    page.wait_for_function("navigation.canGoForward")
    page.go_back()
    expect(page).to_have_url(url)


def test_a_phone_has_room_for_the_word_in_the_box(page, url):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(url)
    box = page.locator(BOX)
    # Round corners are not drawn alike twice.
    box.evaluate("(it) => it.style.borderRadius = 0")
    narrow = box.screenshot()
    box.evaluate("(it) => it.style.paddingRight = 0")
    assert box.screenshot() == narrow


def test_tab_passes_the_examples_by_and_arrows_reach_them(page, url):
    page.goto(f"{url}guide/")
    page.focus(BOX)
    page.keyboard.press("ArrowDown")
    expect(page.locator(".sb-search-help button").first).to_be_focused()
    page.focus(BOX)
    page.keyboard.press("Tab")
    expect(page.locator(".sb-search-dropdown")).to_be_hidden()


def test_an_empty_box_teaches_by_examples_that_work(page, url):
    open_search(page, url)
    examples = page.locator(".sb-search-help code").all_text_contents()
    page.click(".sb-search-help button")
    expect(page.locator(BOX)).to_have_value(examples[0])
    answers = dict(zip(examples, ask(page, examples), strict=True))
    assert answers.pop("upstream:changed") == []  # this site was never synced
    assert [query for query, answer in answers.items() if id_of(USUAL) not in answer] == []


def test_other_pages_are_listed_apart(page, url):
    open_search(page, url, "lease")
    expect(page.locator("[data-total='2']")).to_have_text("2 excerpts and 1 other page found.")
    for query, address in {"zebra": "guide/#deep-dive", '"the zebra crossing"': "guide/#deep-dive"}.items():
        assert ask(page, [query]) == [[]]
        expect(page.locator(".sb-hit-head")).to_have_attribute("href", url + address)
    ask(page, ["precedence"])
    page.click(".sb-hit-head")
    expect(page.locator("h1")).to_contain_text("Ranking")


@pytest.mark.parametrize("part", ["manifest.js*", "parts/*"])
@pytest.mark.parametrize("answer", [{"status": 404}, {"body": ""}])
def test_a_missing_part_is_an_error_until_it_is_back(page, url, part, answer):
    page.route(f"**/search/{part}", lambda route: route.fulfill(**answer))
    open_search(page, url, "lease")
    expect(page.locator(".sb-search-error")).to_contain_text("could not be loaded")
    expect(page.locator("[data-total], [data-excerpt]")).to_have_count(0)
    page.unroute_all()
    page.click("text=Try again")
    expect(page.locator("[data-total='2']")).to_be_visible()


def test_a_redeploy_during_a_search_gives_only_the_new_results(page, copy, host):
    def redeploy(route):
        if (copy.root / "seeds/expired.txt").exists():
            copy.write({"seeds/expired.txt": None, "seeds/new.txt": "// lease taken"}).build()
        route.continue_()

    page.route("**/search/parts/*", redeploy)
    open_search(page, host(copy), "lease")
    assert ask(page, [None]) == [[id_of("// lease taken"), id_of(RENEWED)]]


def test_the_not_found_page_searches(page, url):
    page.goto(f"{url}no/such/page/")
    type_in(page, "retrybudget")
    expect(page.locator("[data-excerpt]")).to_have_count(1)


def test_from_disk(page, copy):
    root = copy.build("--offline").root / "site"
    page.context.set_offline(True)
    page.goto((root / "index.html").as_uri())
    type_in(page, "/retry.udget/")
    page.click(".sb-hit-head")
    expect(page.locator("#L3[data-selected]")).to_be_visible()
    type_in(page, "zebra")
    page.click(".sb-hit-head")
    expect(page.locator("h1")).to_contain_text("Guide")


def test_zensical_has_this_box_and_no_other(page, copy, host):
    copy.seedbook("generate")
    shutil.rmtree(copy.root / "site")
    run("zensical", "build", cwd=copy.root)
    page.goto(host(copy))
    page.keyboard.press("Control+k")
    page.keyboard.type("retrybudget")
    expect(page.locator("[data-excerpt]")).to_have_count(1)
    expect(page.locator(".md-search, dialog, input[name=search]")).to_have_count(0)
    box, header = (page.locator(part).bounding_box() for part in (BOX, ".md-header__inner"))
    assert header["x"] + header["width"] - box["x"] - box["width"] < 40


@pytest.mark.parametrize(("width", "scheme"), [(1366, "default"), (360, "slate")])
def test_results_fit_the_window_and_pass_axe(page, url, width, scheme):
    page.set_viewport_size({"width": width, "height": 740})
    rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
    for address in ("guide/?q=ea", "book/search/?q=ea", "book/search/"):
        page.goto(url + address)
        page.evaluate("(scheme) => document.body.dataset.mdColorScheme = scheme", scheme)
        page.wait_for_selector(f"{FINISHED}, .sb-search-help")
        page.wait_for_function("document.getAnimations().length === 0")
        panel = page.locator(".sb-search-panel").bounding_box()
        assert 0 <= panel["x"] < panel["x"] + panel["width"] <= width
        found = Axe().run(page, context=".sb-search, .sb-search-panel", options=rules)
        assert found.violations_count == 0, found.generate_report()
