"""The rules that both Python and the scripts know. Each table of cases is put to both."""

import json
from itertools import combinations_with_replacement

import pytest
from histories import RandomHistory, after, edited, function
from sites import REPOSITORY, run

from seedbook.base.core.forges import FORGE_KINDS, permalink
from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import line_span
from seedbook.base.core.urls import book_links, line_fragment
from seedbook.seeds.forward.fates import Fate, fates_of, forwarded
from seedbook.seeds.reading.notes.quotes import Quotable, Quote, comparable
from seedbook.seeds.store.lock import Entry
from seedbook.site.render.forwarding import fate_as_json

CALLS = """
globalThis.document = { currentScript: { src: "https://example.test/book/assets/seedbook.js" } };
const module = await import(MODULE);
const cases = JSON.parse(Deno.readTextFileSync("cases.json"));
console.log(JSON.stringify(cases.map((each) => module[NAME](...each))));
"""
LARGER, SMALLER = function("larger", 8), function("smaller")
WHOLE = [*LARGER, "", *SMALLER]
REST = excerpt_id(edited(SMALLER, 3))
PARTED = [
    ((15, 15), ("changed", REST, ())),
    ((14, 16), ("changed", REST, (2, 4))),
    ((16, 17), ("moved", REST, (4, 5))),
    ((2, 3), ("moved", excerpt_id(LARGER), (2, 3))),
    ((9, 14), ("changed", excerpt_id(LARGER), (9, 10, 11))),
    (None, ("changed", excerpt_id(LARGER), tuple(range(1, 12)))),
    ((19, 20), ("unknown", None, ())),
]


@pytest.fixture
def in_script(tmp_path):
    """Calls a function of a module of assets/js with the arguments of each case."""

    def call(module, name, cases):
        (tmp_path / "cases.json").write_text(json.dumps(cases))
        url = (REPOSITORY / "src/seedbook/site/assets/js" / module).as_uri()
        program = CALLS.replace("MODULE", json.dumps(url)).replace("NAME", json.dumps(name))
        return json.loads(run("deno", "eval", program, cwd=tmp_path).stdout)

    return call


def as_json(values):
    return json.loads(json.dumps(list(values)))


def forwarded_in_script(in_script, cases):
    results = in_script("links/fates.js", "forwarded", [(json.loads(fate_as_json(f)), lines) for f, lines in cases])
    return [(each["status"], each["key"], tuple(each["numbers"])) for each in results]


def test_an_edited_line_of_a_parted_excerpt_leads_to_its_own_half(in_script):
    fate = fates_of(after([WHOLE], [LARGER, edited(SMALLER, 3)]))[excerpt_id(WHOLE)]
    expected = [result for _, result in PARTED]
    assert [forwarded(fate, lines) for lines, _ in PARTED] == expected
    assert forwarded_in_script(in_script, [(fate, lines) for lines, _ in PARTED]) == expected


def test_every_range_of_a_random_history_is_forwarded_alike(in_script):
    history, lock = RandomHistory(2), None
    for _ in range(10):
        lock = after(history.book, lock=lock)
        for _ in range(3):
            history.change()
    former = [fate for fate in fates_of(lock).values() if fate.entry.former]
    cases = [(f, lines) for f in former for lines in combinations_with_replacement(range(len(f.entry.hashes) + 2), 2)]
    expected = [forwarded(*case) for case in cases]
    assert {each.status for each in expected} == {"moved", "changed", "gone", "unknown"}
    assert forwarded_in_script(in_script, cases) == expected


def test_numbers_from_the_gutter_mean_the_same_lines(in_script):
    fate = Fate(Entry("a", "a.txt", ("",) * 8), origin=Origin("a.go", (42, 49)))
    table = {(47, 49): (6, 8), (42, 42): (1, 1), (41, 43): None, (49, 50): None, (0, 0): None}
    assert [fate.lines_at(lines) for lines in table] == list(table.values())
    cases = [(lines, list(range(42, 50))) for lines in table]
    assert in_script("links/notices.js", "linesNumbered", cases) == as_json(table.values())


def test_lines_are_spelt_and_read_alike(in_script):
    ranges = [(3, 3), (3, 7)]
    assert in_script("links/excerpt.js", "inWords", [[each] for each in ranges]) == list(map(line_span, ranges))
    assert in_script("urls.js", "fragment", [[each] for each in ranges]) == [line_fragment(each)[1:] for each in ranges]
    table = {"#L3": (3, 3), "#L7-L3": (3, 7), "#L3-7": (3, 7), "#L3x": None, "#now": None}
    assert [link.lines for each in table for _, link in book_links(f"book/e/0123456789ab/{each}")] == [*table.values()]
    parsed = in_script("urls.js", "parseFragment", [[each] for each in table])
    assert [each and each["lines"] for each in parsed] == as_json(table.values())


def test_a_permalink_is_narrowed_as_each_forge_spells_it(in_script):
    origin, cases, expected = Origin("a.go", (10, 20), "c0ffee1", "https://git.example/acme/retry"), [], []
    for forges in ({"git.example": kind} for kind in FORGE_KINDS):
        for lines in ((12, 12), (12, 15)):
            cases.append((permalink(origin, forges), lines))
            expected.append(permalink(origin.at(lines), forges))
    assert in_script("links/citation.js", "narrowed", cases) == expected


def test_a_quote_matches_in_the_same_places(in_script):
    lines = ["\ta := 1", "", " b\xa0:=\u2009e\u0301 ", "a := 10", "}", "}"]
    plain = list(map(comparable, lines))
    assert in_script("links/citation.js", "comparable", [[line] for line in lines]) == plain
    table = {("a := 1",): 2, ("a := 1", "", "b"): 1, ("}",): 2, ("}", "}"): 1, ("",): 0, ("", "b :="): 1}
    assert [len(Quotable(lines).find(Quote.of(each, 1).parts)) for each in table] == list(table.values())
    assert in_script("links/citation.js", "matches", [(plain, each) for each in table]) == list(table.values())
