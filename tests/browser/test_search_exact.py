"""In a real browser, the search gives what the oracle gives."""

import random
import re

import pytest
from playwright.sync_api import expect
from search_oracle import Oracle
from searching import ask, fenced, open_search
from sites import REPOSITORY, hosted, new_site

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


def assert_same(oracle, queries, answers):
    for query, answer in zip(queries, answers, strict=True):
        assert (sorted(answer) if isinstance(answer, list) else answer) == oracle.find(query), query


@pytest.fixture(scope="module")
def own_oracle(own_site):
    return Oracle(own_site)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Enough text for many shards, so that the table of grams decides what is loaded."""
    rng = random.Random(1)

    def word():
        return "".join(rng.choice(["ba", "ke", "Lo", "mu", "Ni", "ra", "So", "ti", "_", "7", "é"]) for _ in range(6))

    filler = [f"// shared {word()}\n" + "\n".join([f"// {word()} {word()}" * 9] * 16) for _ in range(120)]
    seeds = {
        "a.md": fenced(*filler[:60]),
        "b.md": fenced(*UNICODE),
        "c.md": fenced(*filler[60:], "func shared() {}"),
    }
    site = new_site(tmp_path_factory.mktemp("large"), seeds).build()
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
    assert [query for query, answer in zip(queries, answers, strict=True) if not answer] == []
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


def test_a_rare_term_loads_few_shards_and_a_page_none(page, large):
    site, url, _ = large
    sizes = {path.name: path.stat().st_size for path in (site.root / "site/book/search").rglob("*.js")}
    asked = []
    page.on("request", lambda request: asked.append(request.url.split("?")[0].rsplit("/", 1)[1]))
    page.goto(url)
    page.keyboard.press("/")
    page.wait_for_selector(".sb-search-help")
    assert not sizes.keys() & asked
    assert len(ask(page, ["decomposed"])[0]) == 1
    assert sum(sizes.get(name, 0) for name in asked) < sum(sizes.values()) / 3


def test_the_best_result_comes_first_from_the_last_shard_and_all_can_be_reached(page, large):
    _, url, oracle = large
    open_search(page, url, "shared")
    assert page.locator("[data-excerpt]").count() == 20
    [answer] = ask(page, [None])
    assert len(answer) == 121
    assert answer[:1] == oracle.find("sym:shared")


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
        ("οδος", ["ΟΔΟΣ", "οδος"]),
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
