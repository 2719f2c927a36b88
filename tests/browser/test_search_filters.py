"""The filters that rest on more than a seed's text, in books made by hand."""

import re
from html import unescape
from types import SimpleNamespace
from urllib.parse import parse_qs

from books import book_of, excerpt
from playwright.sync_api import expect
from searching import ask
from sites import hosted

from seedbook.base.core.model import FileFacts
from seedbook.base.core.origin import Origin
from seedbook.base.core.upstream import Context
from seedbook.base.core.verdicts import Commit, Edit, Patch, Verdict
from seedbook.site.render.plan import SCRIPT, plan_book
from seedbook.site.render.search.index import plan_index

FACTS = FileFacts(imports=(("http", "net/http"),))
STATUSES = ("same", "moved", "changed", "gone", "unmerged", None)


def synced(status):
    commit = Commit("abc" * 13, "2026-01-31", "Tidy")
    edits = (Edit(commit, (Patch((1, 1), ("+var gnu int",)),)),) if status == "changed" else ()
    verdict = Verdict(status, None, commit, edits=edits, text=("var okapi int",) if edits else ())
    return SimpleNamespace(context=Context(above=("func zebra() {",)), names=None, verdict=lambda lines: verdict)


def answers(page, folder, book, queries):
    files = plan_index(book) | {SCRIPT: plan_book(book)[SCRIPT]}
    files["index.html"] = lambda: f'<div id="sb-search-page"></div><script src="{SCRIPT}"></script>'.encode()
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content())
    with hosted(folder) as url:
        page.goto(url)
        return ask(page, queries)


def test_upstream_finds_excerpts_by_their_last_sync_and_what_it_added_is_found_last(page, tmp_path):
    judged = {each or "unknown": excerpt(f"var v{n} int", synced=synced(each)) for n, each in enumerate(STATUSES)}
    same, _, changed, *others = judged.values()
    unsynced = excerpt("var okapis int")
    expected = {
        **{f"upstream:{status}": [each] for status, each in judged.items()},
        "var -upstream:same -upstream:moved": [changed, *others, unsynced],
        "zebra": judged.values(),
        "okapi": [unsynced, changed],
        **{query: [changed] for query in ("gnu", "tidy", "abcabca")},
        "in:code okapi": [unsynced],
        "v0 -zebra": [same],
        "upstream:change": [],
    }
    found = answers(page, tmp_path, book_of(*judged.values(), unsynced), expected)
    assert found == [[each.id for each in excerpts] for excerpts in expected.values()]
    expect(page.locator("[data-total]")).to_contain_text(
        "upstream: can be changed, gone, moved, same, unknown, unmerged"
    )


def test_and_4_more_in_packages_leads_to_those_four(page, tmp_path):
    users = [excerpt(f"func f{n}() {{\n\thttp.Get(url)\n}}", facts=FACTS) for n in range(11)]
    users.insert(0, excerpt('import "net/http"'))
    book = book_of(*users, excerpt('import "net/http/httptest"'))
    listing = plan_book(book)["packages/index.md"]().decode()
    query = parse_qs(unescape(re.search(r'\?([^"]+)">and 4 more', listing)[1]))["q"][0]
    assert answers(page, tmp_path, book, [query]) == [[each.id for each in users]]


def test_import_knows_standard_packages_and_the_imports_of_the_same_file_and_says_what_it_may_miss(page, tmp_path):
    imports = excerpt('import (\n\t"example.com/fast/json"\n\t"example.com/kiln"\n)', Origin("a.go", (3, 6)))
    same_file = excerpt("\tkiln.Fire(fmt.Sprint(json.Indent))", Origin("a.go", (20, 20)))
    other_file = excerpt("\tkiln.Cool(json.Valid(b), http.StatusOK)", Origin("b.go", (9, 9)))
    other_seed = excerpt("\treturn json.Marshal(fmt.Errorf(s))", seed="b.txt")
    shadowed = excerpt('func f(fmt Format) {\n\tfmt.Apply("http.Get")\n}', seed="b.txt")
    expected = {
        "import:fmt": [same_file, other_seed],
        "import:net/http": [other_file],
        "import:example.com/kiln": [imports, same_file],
        "import:encoding/json": [other_seed],
    }
    found = answers(page, tmp_path, book_of(imports, same_file, other_file, other_seed, shadowed), expected)
    assert found == [[each.id for each in excerpts] for excerpts in expected.values()]
    expect(page.locator("[data-total]")).to_contain_text("The imports of 1 excerpt are not all known")
