"""Finding citations in Markdown, and judging them by what upstream did."""

import json
from dataclasses import replace

import pytest
from histories import as_markdown, function
from repositories import Book

from seedbook.book.book import bind_book, with_reviews
from seedbook.book.citations import links_in
from seedbook.book.pages import RenderedPage, with_additions
from seedbook.build.library import Library, read_seeds
from seedbook.citations.documents import without_code
from seedbook.core.identity import excerpt_id
from seedbook.core.problems import Problems
from seedbook.core.upstream import Commit, Context, Standing
from seedbook.engine.options import load_project
from seedbook.forward.lock_update import updated
from seedbook.render.embeds import additions_to
from seedbook.render.reviews import reviews_page
from seedbook.store.lock import Lock

CODE, UNSYNCED = function("take"), function("other")
FILE = f"https://github.com/acme/retry/blob/{'c0ffee12' * 5}/a.go"
URL = f"https://a.example/book/e/{excerpt_id(CODE)}/"
EDIT = Commit("ed17" * 10, "2026-01-31", "Take <less> & \x1b[more")
LINKS = [f"{URL}#L1-L2", f"{URL}#L2-L3", f"{FILE}#L42", f"{FILE}#L40-L99", f"/book/e/{excerpt_id(UNSYNCED)}/"]


@pytest.mark.parametrize(
    ("markdown", "is_found"),
    [
        ("`code` X `code`", True),
        ("a ` b\n\nX\n\nc ` d", True),
        ("```a``` X", True),
        ("<!-- a --> X", True),
        ("`code`\n    X", True),
        ("<!-- a -->\n    X", False),
        ("````\n```\n````\nX", True),
        ("- item\n\n    X", True),
        ("!!! note\n\n    === 'Tab'\n\n        X", True),
        ("A sentence\n    X", True),
        ("``a ` X``", False),
        ("```go\r\nX\r\n```\r\n", False),
        ("- ~~~\n  X\n  ~~~", False),
        ("> ```\n> X", False),
        ("<!--\n\nX\n-->", False),
        ("- item\n\nText\n\n\tX", False),
        ("!!! note\n\n        X", False),
    ],
)
def test_a_link_in_code_or_a_comment_is_no_citation(markdown, is_found):
    text = markdown.replace("X", URL)
    assert links_in(without_code(text)) == [(text.index(URL), URL)] * is_found


@pytest.mark.parametrize(
    "url",
    [
        f"{FILE}#L4-L9",
        f"{FILE}?plain=1#L4C2-L9C7",
        FILE,
        "https://gitlab.com/a/b/c/-/blob/c0ffee1/a.go#L4-9",
        "https://bitbucket.org/a/b/src/c0ffee1/a.go#lines-4:9",
    ],
)
@pytest.mark.parametrize("sentence", ["See X.", "[a](X), and", "**X**", "<X>"])
def test_a_permalink_ends_where_its_sentence_goes_on(url, sentence):
    assert [found for _, found in links_in(sentence.replace("X", url))] == [url]


class ThirdLineEdited:
    names = None
    context = Context()

    def standing(self, lines):
        return Standing("changed", EDIT, EDIT) if lines[0] <= 3 <= lines[1] else Standing("same", EDIT)


def synced(excerpt):
    return replace(excerpt, synced=ThirdLineEdited()) if excerpt.id == excerpt_id(CODE) else excerpt


@pytest.fixture
def book(tmp_path):
    notes = f"## Take\n\n> func take\n\nOrigin: {FILE}#L40-L46\n"
    return Book(tmp_path, {"a.md": as_markdown([CODE, UNSYNCED]), "a.md.notes.md": notes})


def test_check_judges_the_cited_lines_upstream_only_when_asked(book, monkeypatch):
    def seeds(*arguments):
        return [replace(seed, excerpts=tuple(map(synced, seed.excerpts))) for seed in read_seeds(*arguments)]

    monkeypatch.setattr("seedbook.commands.check.read_seeds", seeds)
    book.write({"docs/a.md": "\n".join([*LINKS, f"`{URL}`"])})
    plain = json.loads(book.run("check", "--json").stdout)
    assert [(item["line"], "upstream" in item) for item in plain] == [(1, False), (2, False), (5, False)]
    items = json.loads(book.run("check", "--upstream", "--json", status=1).stdout)
    assert [(item["line"], item["status"], item["upstream"], item["changed_in"]) for item in items] == [
        (1, "ok", "same", None),
        (2, "ok", "changed", EDIT.hash),
        (3, "ok", "changed", EDIT.hash),
        (5, "ok", None, None),
    ]
    printed = book.run("check", "--upstream", status=1).stdout.splitlines()
    assert printed[2].endswith(
        f"a.md:3: ok {FILE}#L42 upstream: changed in ed17ed17ed (2026-01-31) Take <less> & \\x1b[more"
    )
    assert printed[-1] == "Upstream: 1 same, 2 changed, 1 never synced (see `seedbook sync`)."


def test_a_review_says_how_many_citations_changed_upstream_and_leads_to_them(book):
    project = load_project(book.root / "mkdocs.yml")
    [seed] = Library().read(project, Lock(), Problems())
    seed = replace(seed, excerpts=[replace(each, excerpt=synced(each.excerpt)) for each in seed.excerpts])
    html = '<h1 id="t">T</h1>' + "".join(f'<p>In <a href="{url}">this</a></p>' for url in LINKS)
    html += f'<p><a href="{URL}#L1">A copied citation</a>, from <a href="{FILE}#L40">a.go:40</a>:</p>'
    bound = bind_book([seed], updated(Lock(), [seed.seed]), project)
    bound = with_reviews(bound, [RenderedPage("a.md", "a/", html, "A", {})])
    top, _, rest = with_additions(html, additions_to(bound.reviews.pages[0], bound, "a/")).partition("<p>In ")
    assert top.startswith('<h1 id="t">T</h1>')
    for page in (top, reviews_page(bound).body):
        assert "2 of 5 citations have changed upstream" in page
    assert "Take &lt;less&gt; &amp;" in top
    assert [f'href="#citation-{n}"' in top and f'id="citation-{n}"' in rest for n in (1, 2, 3)] == [False, True, True]
