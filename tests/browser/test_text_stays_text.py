"""Whatever users write reaches the page as text."""

import pytest
from crawling import Document, dead_links, read_page
from hypothesis import given
from hypothesis import strategies as st

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Note, Seed
from seedbook.base.core.origin import Origin
from seedbook.base.core.project import Project
from seedbook.base.core.urls import Urls
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Lock
from seedbook.site.book.book import bind_book
from seedbook.site.render.markdown import note_html
from seedbook.site.render.page import parts_of
from seedbook.site.render.plan import plan_book

PIECES = [
    *("<blink>", "</code>", '" onblink="x', "' onblink='x", "&amp;", "&#9;", "{{ x }}", "{% if %}", "```", "\\", "-->"),
    *("func ", "type ", "import ", "package ", "var ", "(", ")", "{", "}", "[", "/*", "*/", "//", "`", '"', ".", ","),
    *("\t", " ", "x", "Name", "https://a.example/", "é", "\x02", "\x0c", "\u2028", "😀", "---", "# ", "_"),
]
words = st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=["Cs", "Cc"]), max_size=12).map("".join)
filled = words.filter(str.strip)


@given(filled, st.lists(words, max_size=6), st.sampled_from(["go", "go", "markdown", "text"]), filled, st.booleans())
def test_any_text_in_any_place(tmp_path_factory, first, rest, language, text, titled):
    lines = (first, *rest)
    notes = (Note(text), Note(text, (1, 1)))
    title = text if titled else None
    excerpt = Excerpt(excerpt_id(lines), text, (1, len(lines)), lines, language, Origin(text), title=title, notes=notes)
    seed = Seed(text, "dump", lines, (excerpt,), title=title, introduction=text, notes_by=text)
    root = tmp_path_factory.getbasetemp()
    project = Project(root, root / "seeds", root / "docs")
    plan = plan_book(bind_book([annotate_seed(seed, ())], updated_lock(Lock(), [seed]), project))

    pages = {name: parts_of(content()) for name, content in plan.items() if name.endswith(".md")}
    for title_html, description, body in pages.values():
        assert not set(b"<>\"'") & set(title_html + description)
        assert not [tag for tag, values in Document(body.decode()).tags if tag == "blink" or "onblink" in values]
    page = Document(pages[f"e/{excerpt.id}/index.md"][2].decode())
    # Python's parser drops character references to control characters; a browser keeps them.
    assert list(page.lines.values()) == [line.replace("\x02", "") for line in lines]
    assert f"From {text}".replace("\x02", "") in page.text


def test_markup_in_every_place_through_a_whole_build(site, host, page):
    markup = '<b onclick=x>{{ a }} {% if %} &amp; "q" \\n'
    code = ["x := [][]int{{1}} // {% if %} {{ .Name }}", "s := `", "```", "<b>bold</b>\x02", "```", "`"]
    name = "<b> #1 100% 世界.txt"
    notes = f"# {markup}\n\n## {markup}\n\n> [][]int\n\nOrigin: <b>.go\n\n<b>note</b>\n"
    site.write({f"seeds/{name}": "\n".join(code), f"seeds/{name}.notes.md": notes}).build("--strict")
    assert dead_links(site.root / "site") == []
    url = host(site)
    page.goto(url)
    page.locator(".sb-card h2 a").click()
    page.wait_for_url("**/book/s/**")
    assert page.locator("h1").text_content() == markup
    page.locator(".sb-heading a").click()
    page.wait_for_url("**/book/e/**")
    assert page.title() == f"{markup} - Seedbook"
    assert page.locator(".sb-text").all_text_contents() == code
    assert page.locator(".sb-prose").text_content() == "<b>note</b>"
    assert page.locator("b").count() == 0
    assert read_page(site, f"book/e/{site.excerpts()[0]['id']}").meta["og:title"] == markup


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("<script>x</script>", "<p>&lt;script&gt;x&lt;/script&gt;</p>"),
        ("[a](javascript:x)", "<p>[a](javascript:x)</p>"),
        ("![plan](https://a.example/p.png)", '<p><a href="https://a.example/p.png">plan</a></p>'),
        ("See https://a.example/x.", '<p>See <a href="https://a.example/x">https://a.example/x</a>.</p>'),
        ("https://a.example.%s/x", "<p>https://a.example.%s/x</p>"),
        ("[plan](plan.md)", '<p><a title="plan.md">plan</a></p>'),
        ("https://a.example/%s", "<p>https://a.example/%s</p>"),
    ],
)
def test_notes_are_markdown_without_html_or_requests(tmp_path, markdown, html):
    book = bind_book([], Lock(), Project(tmp_path, tmp_path / "seeds", tmp_path / "docs"))
    assert note_html(markdown, book, Urls(True)) == html
