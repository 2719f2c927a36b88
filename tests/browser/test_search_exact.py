"""In a real browser, the search gives what the oracle gives."""

import json
import random
import re
import shutil
import subprocess
import zlib
from base64 import b64decode

import pytest
from playwright.sync_api import expect
from search_oracle import Oracle
from searching import BOX, FINISHED, ask, ask_exact, fenced, open_search, without_reading_ahead, write_index_with_table
from sites import REPOSITORY, hosted, new_site

from seedbook.app.engine.options import load_project
from seedbook.site.book.book import with_reviews
from seedbook.site.book.pages import RenderedPage
from seedbook.site.build.pipeline import make_book
from seedbook.site.build.seeds import SeedCache

UTF8 = {"LC_ALL": "C.UTF-8"}
REALISTIC = [
    *("PodSignature", "NodeController", "nodeMonitorGracePeriod", "GracePeriod", "Lister", "podsignature"),
    *("informersynced", "noderesources.NewFit", "field.Required", "k8s.io/client-go/listers/core/v1", "go-cmp/cmp"),
    *('json:"podController,omitempty"', "*out = new(", "#48996", "map[string]interface{}", "struct", "kubelet taint"),
    *('"must point to a controller"', '"package noderesources"', "for", "the", "{", ":=", "//", "+optional", "v1."),
    *('"*out = new(', "-struct", "-lang:go", "kind:import -seed:000", "/^\\t\\w+ +\\S+$/", "case:yes /[A-Z]{4}/"),
]
UNICODE = [
    '// ΟΔΟΣ οδος ΣΟΦΙΑ ΟΔΟΣΤΡΩΜΑ\nvar straße = "STRASSE ẞ"',
    '// İstanbul ISPARTA ıslak İİİ then kelvin\nconst city = "İzmir" // marked',
    '// cafe\u0301 re\u0301sume\u0301 \u212a \u212b\nvar decomposed = "cafe\u0301" + "next"',
    '// café résumé ÅNGSTRÖM\nvar 世界 = "こんにちは世界 한국어 Привет"',
    '// 🙂🙃 𐐀𐐨 𝒳 astral\nvar faces = "👩\u200d👩\u200d👧" + after',
    "// ǅ ǆ ﬁn ſ µ Ω\nx := <-ch - -1 // --flag /api/v1/ a\u00a0b",
]
AWKWARD_LINES = [
    "offset := -delta",
    "return -x",
    "// return y",
    "kind: CustomResourceDefinition",
    'path: "/api/v1",',
    "Group:   crd.Spec.Group,",
    'import (\n\tsync "sync"\n\t"os"\n)',
    "// os sync",
    "func autoConvert_a_To_b(in *A) error {\n}\nfunc Convert_a_To_b(in *A) error {\n}",
    'Name string `json:"name" yaml:"name"`',
    "/(/",
    "-in:code case:yes",
    "case:yes",
    "x = a /b/ c",
    "// " + "long " * 220,
    'const blob = "' + random.Random(1).randbytes(900).hex() + '" // too long to index',
]


def substrings(lines, count, seed):
    """Pieces of real lines as terms and phrases, some in another case, some paired or negated."""
    rng = random.Random(seed)

    def piece():
        line = rng.choice(lines).strip()
        start = rng.randrange(len(line))
        text = rng.choice([str, str, str.upper, str.lower])(
            line[start : start + rng.choice([1, 2, 3, 4, 6, 9, 14, 30])]
        )
        return text if re.fullmatch(r"[^\s/\"-][^\s:]*", text) else f'"{text}"'

    def query():
        return rng.choice(["{}", "{}", "{}", "case:yes {}", "in:code {}", "{} {}", '{} -"{}"']).format(piece(), piece())

    return [each for each in (query() for _ in range(count)) if '""' not in each and not re.search(r'"\s.*"\S', each)]


def shards_of(site):
    """The text of each shard of the index, by its file's name."""
    paths = (site.root / "site/book/search/parts").glob("?" * 12 + ".js")
    return {path.name: zlib.decompress(b64decode(path.read_text("utf-8").split('"')[1])).decode() for path in paths}


def hold_back_shard(page, site, text):
    """The list that gets the request for the shard that holds this text."""
    [name], held = [name for name, shard in shards_of(site).items() if text in shard], []
    page.route(f"**/search/parts/{name}", lambda route: held.append(route))
    return held


def assert_same(oracle, queries, answers):
    for query, answer in zip(queries, answers, strict=True):
        assert (sorted(answer) if isinstance(answer, list) else answer) == oracle.find(query), query


@pytest.fixture(scope="module")
def own_oracle(own_site):
    return Oracle(own_site)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough text for many shards, so that the table decides what is loaded."""
    rng = random.Random(1)

    def word():
        return "".join(rng.choice(["ba", "ke", "Lo", "mu", "Ni", "ra", "So", "ti", "_", "7", "é"]) for _ in range(6))

    filler = [f"// shared {word()}\n" + "\n".join([f"// {word()} {word()}" * 3] * 48) for _ in range(120)]
    seeds = {
        "a.md": fenced(*filler[:60]),
        "b.md": fenced(*UNICODE),
        "pasted.md": fenced(*AWKWARD_LINES, *(f"if err != nil {{\n\treturn e{number}\n}}" for number in range(40))),
        "c.md": fenced(*filler[60:], "func shared() {}"),
    }
    site = new_site(tmp_path_factory.mktemp("large"), seeds).build()
    shutil.rmtree(site.root / "site/book/search/parts")
    book = make_book(
        load_project(site.root / "mkdocs.yml"), SeedCache(), lambda _, holdings, __: holdings, preview=True
    ).book
    write_index_with_table(book, site.root / "site/book")
    with hosted(site.root / "site") as url:
        yield site, url, Oracle(site)


def test_realistic_queries(page, own_url, own_oracle):
    open_search(page, own_url)
    answers = ask(page, REALISTIC)
    assert [query for query, answer in zip(REALISTIC, answers, strict=True) if not answer] == []
    assert_same(own_oracle, REALISTIC, answers)
    assert ask(page, ["PodSignature klog"]) == [[]]


def test_every_query_in_the_manual_finds_what_it_should(page, own_url, own_oracle):
    table = (REPOSITORY / "docs/manual/search.md").read_text("utf-8").split("## Queries")[1].split("###")[0]
    queries = re.findall(r"^\| `(.+?)` \|", table, re.MULTILINE)
    open_search(page, own_url)
    answers = ask(page, queries)
    assert len(queries) > 10
    assert [query for query, answer in zip(queries, answers, strict=True) if not answer] == ["upstream:changed"]
    assert_same(own_oracle, queries, answers)


def test_random_substrings_of_real_code_and_notes(page, own_url, own_oracle):
    queries = substrings(own_oracle.lines() + own_oracle.lines("notes"), 300, seed=1)
    open_search(page, own_url)
    assert_same(own_oracle, queries, ask(page, queries))


def test_random_substrings_of_unicode(page, large):
    _, url, oracle = large
    lines = [line for excerpt in UNICODE for line in excerpt.split("\n")]
    queries = [query for query in substrings(lines, 250, seed=2) if len(oracle.find(query)) < 20]
    assert len(queries) > 100
    without_reading_ahead(page)
    open_search(page, url)
    assert_same(oracle, queries, ask(page, queries))


def test_skipping_shards_loses_nothing(page, large):
    _, url, oracle = large
    awkward = ["İSTANBUL", "i̇zmir", '"İİ then"', "case:yes ISPARTA", '"résumé k"', "ΟΔΟΣΤ", '"𝒳 astral"', "seed:b.md"]
    rare = [query for query in substrings(oracle.lines(), 40, seed=3) if len(oracle.find(query)) < 5][:8]
    for query in [*awkward, "sym:shared", *rare]:
        open_search(page, url, query)
        assert_same(oracle, [query], ask(page, [None]))
    assert all(map(oracle.find, awkward))


def grep(folder, text):
    found = subprocess.run(["grep", "-rinFe", text], cwd=folder, capture_output=True, text=True, env=UTF8)
    return {(id_, int(line)) for id_, line in re.findall(r"^(\w+):(\d+):", found.stdout, re.MULTILINE)}


@pytest.mark.parametrize("book", ["own", "large"])
def test_a_pasted_line_finds_first_just_what_grep_does(page, tmp_path, own_site, own_url, large, book):
    site, url = (own_site, own_url) if book == "own" else large[:2]
    texts = {excerpt["id"]: excerpt["text"] for excerpt in site.excerpts()}
    for id_, text in texts.items():
        (tmp_path / id_).write_text(text, "utf-8")
    rng = random.Random(4)
    lines = sorted({line for text in texts.values() for line in text.split("\n") if line.strip() and line.isascii()})
    awkward = "\n".join([*AWKWARD_LINES, "if err != nil {", UNICODE[0].split("\n")[0]]).split("\n")
    pasted = [rng.choice([str, str.upper])(line) for line in rng.sample(lines, 60)] + awkward * (book == "large")
    without_reading_ahead(page)
    open_search(page, url)
    for line, answer in zip(pasted, ask_exact(page, pasted), strict=True):
        expected = grep(tmp_path, line.strip())
        assert sorted(id_ for id_, _ in answer) == sorted({id_ for id_, _ in expected}) != [], line
        assert set(map(tuple, answer)) <= expected, line


def test_exact_matches_are_told_from_the_others(page, large):
    open_search(page, large[1], "return -x")
    expect(page.locator("[data-exact='1']")).to_contain_text("42 excerpts found. The first has this exact text")
    in_quotes = '"Name string `json:"name" yaml:"name"`"'
    counts = [len(answer) for answer in ask(page, [in_quotes, "kind: Custom", '"os"'])]
    assert counts == [1, 1, len(large[2].find("os"))]
    assert "needs a value" in ask(page, ["kind: Pod"])[0]


def test_the_table_ranks_as_the_text_does_and_a_common_term_loads_little_of_it(page, large):
    queries = [
        "shared",
        "e",
        "_",
        "{",
        "É",
        "case:yes Lo",
        "ba ke mu ni -rara",
        "err != nil",
        "-shared",
        "lang:go",
        "e1",
    ]
    shards = []
    page.on("request", lambda request: shards.extend(re.findall(r"search/parts/(\w+)\.js", request.url)))
    by_table = []
    for query in queries:
        shards.clear()
        open_search(page, large[1], query)
        assert len(shards) < 0.7 * len(shards_of(large[0])), query
        by_table += ask(page, [None])
    ask(page, ["/./"])
    assert len(shards) > 20
    assert ask(page, queries) == by_table
    assert_same(large[2], queries, by_table)


def test_a_rare_term_loads_few_shards_and_a_page_none(page, large):
    site, url, _ = large
    files = {path.name for path in (site.root / "site/book/search").rglob("*.js")}
    asked = []
    page.on("request", lambda request: asked.append(request.url.split("?")[0].rsplit("/", 1)[1]))
    page.goto(url)
    page.keyboard.press("/")
    page.wait_for_selector(".sb-search-help")
    assert not files.intersection(asked)
    assert len(ask(page, ["decomposed"])[0]) == 1
    assert len(shards_of(site).keys() & asked) <= 3  # one of each index


def test_a_new_query_starts_at_the_top(page, large):
    page.goto(f"{large[1]}?q=shared")
    page.wait_for_selector(FINISHED)
    ask(page, ["/./"])
    dropdown = page.locator(".sb-search-dropdown")
    assert dropdown.evaluate("(it) => { it.scrollTop = 900; return it.scrollTop; }") == 900
    page.fill(BOX, "shared")
    page.wait_for_selector(FINISHED)
    assert dropdown.evaluate("(it) => it.scrollTop") == 0


def test_a_result_chosen_while_the_index_loads_stays_chosen(page, large):
    held = hold_back_shard(page, large[0], "func shared")
    page.goto(f"{large[1]}book/search/?q=/shared/", wait_until="commit")
    expect(page.locator("[data-excerpt] .sb-hit-lines")).to_have_count(20)
    page.focus(BOX)
    for _ in range(20):
        page.keyboard.press("ArrowDown")
    chosen = page.locator("li:focus-within").get_attribute("data-excerpt")
    held.pop().continue_()
    page.wait_for_selector(FINISHED)
    expect(page.locator("[data-excerpt]")).to_have_count(21)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/e/{chosen}/*")


def test_a_result_that_is_opened_before_its_text_has_come_opens_at_its_line(page, large):
    held = hold_back_shard(page, large[0], "func shared")
    page.goto(f"{large[1]}book/search/?q=shared", wait_until="commit")
    expect(page.locator("[data-excerpt]").last).to_contain_text("shared")
    page.get_by_role("link", name="…").first.click()
    held.pop().continue_()
    expect(page.locator("[data-selected]")).to_have_text("func shared() {}")


def test_the_best_result_comes_first_from_the_last_shard_and_all_can_be_reached(page, large):
    _, url, oracle = large
    open_search(page, url, "shared")
    assert page.locator("[data-excerpt]").count() == 20
    [answer] = ask(page, [None])
    assert len(answer) == 121
    assert answer[:1] == oracle.find("sym:shared")


def test_drawing_one_result_restyles_no_other(browser, page, large):
    """A rule such as `a:has(b) > *`, in any of the sheets, makes Chromium restyle the whole list for each."""
    open_search(page, large[1], "shared")
    ask(page, [None])
    page.evaluate("document.body.offsetTop")
    browser.start_tracing(page=page, categories=["devtools.timeline"])
    page.locator(".sb-hit").last.evaluate("(it) => { it.append(it.firstChild.cloneNode(true)); it.offsetTop; }")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    assert 0 < sum(each["args"]["elementCount"] for each in events if each["name"] == "UpdateLayoutTree") < 100


def test_results_stay_when_more_cannot_be_loaded(page, large):
    open_search(page, large[1], "shared")
    page.route("**/search/**/*.js*", lambda route: route.abort())
    page.get_by_role("button", name="Show 50 more").click()
    expect(page.locator(".sb-search-error")).to_contain_text("More results could not be loaded")
    expect(page.locator("[aria-busy]")).to_have_count(0)
    assert page.locator("[data-excerpt]").count() >= 20
    page.unroute_all()
    assert len(ask(page, [None])[0]) == 121
    expect(page.locator(".sb-search-error")).to_have_count(0)


def test_a_slow_search_says_how_far_it_has_come(page, large):
    held = hold_back_shard(page, large[0], "func shared")
    page.goto(f"{large[1]}book/search/?q=/shared/", wait_until="commit")
    expect(page.locator(".sb-search-status")).to_have_text(re.compile(r"Searching… [1-9]\d%"))
    held.pop().continue_()
    expect(page.locator(".sb-search-status")).to_contain_text("121 excerpts")


def test_back_returns_to_the_dropdown_as_it_was_scrolled(page, large):
    page.goto(f"{large[1]}?q=shared")
    ask(page, [None])
    dropdown, far_down = page.locator(".sb-search-dropdown"), page.locator(".sb-hit-head").nth(60)
    far_down.evaluate("(it) => it.scrollIntoView({block: 'start'})")
    dropdown.evaluate("(it) => it.scrollTop -= 100")
    scrolled = dropdown.evaluate("(it) => it.scrollTop")
    far_down.click()
    page.wait_for_url("**/e/**")
    page.go_back()
    expect(dropdown).to_have_js_property("scrollTop", scrolled)


def test_back_returns_to_the_result_that_was_opened(page, large):
    open_search(page, large[1], "shared")
    ask(page, [None])
    far_down = page.locator(".sb-hit-head").nth(100)
    far_down.click()
    page.wait_for_url("**/e/**")
    page.go_back()
    expect(far_down).to_be_focused()
    expect(far_down).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "marked"),
    [
        ("kelvin", ["kelvin"]),
        ("İzmir", ["İzmir"]),
        ("οδος", ["ΟΔΟΣ", "οδος", "ΟΔΟΣ"]),
        ("/ΟΔΟΣ/", ["ΟΔΟΣ", "οδος", "ΟΔΟΣ"]),
        ("after", ["after"]),
        ("/\\p{Script=Hangul}+/", ["한국어"]),
    ],
)
def test_marks_stand_on_the_match_whatever_precedes_it(page, large, query, marked):
    open_search(page, large[1], query)
    assert page.locator("[data-excerpt] .sb-hit-code mark").all_text_contents() == marked


@pytest.mark.parametrize(
    ("query", "strings"), [("faces", ['"👩\u200d👩\u200d👧"']), ("decomposed", ['"caf\xe9"', '"next"'])]
)
def test_colours_stand_on_their_tokens_whatever_precedes_them(page, large, query, strings):
    open_search(page, large[1], query)
    assert page.locator("[data-excerpt] .s").all_text_contents() == strings


def test_a_table_without_lines_finds_phrases_in_pages(page, site, host):
    texts = ["the fan is loud" if number % 3 else "loud is the fan" for number in range(30)]
    pages = [
        RenderedPage(f"{n}.md", f"{n}/", f"<p>{text} {'and so on ' * 1300}</p>", "A", {})
        for n, text in enumerate(texts)
    ]
    book = make_book(
        load_project(site.build().root / "mkdocs.yml"), SeedCache(), lambda _, holdings, __: holdings, preview=True
    ).book
    write_index_with_table(with_reviews(book, pages), site.root / "site/book")
    without_reading_ahead(page)
    for query, count in (('"fan is lo"', 20), ('"d is t"', 10), ('fan -"is loud"', 10)):
        open_search(page, host(site), query)
        assert f"{count} other pages" in page.locator(FINISHED).inner_text()
