"""A document's Markdown becomes the HTML that GitHub would show, and nothing that a script acts on."""

import pytest
from crawling import Document

from seedbook.base.core.front_matter import front_matter
from seedbook.history.citations.gfm import gfm_html
from seedbook.site.book.pages import RenderedPage
from seedbook.site.publish.drafts import is_draft
from seedbook.site.publish.markup import render_body
from seedbook.site.render.reviews import first_sentence


def tags_of(markdown):
    return " ".join(tag for tag, _ in Document(render_body(markdown).html).tags)


@pytest.mark.parametrize(
    ("markdown", "tags"),
    [
        ("Steps:\n- mix\n  - slowly\n- bake", "p ul li ul li li"),
        ("- [ ] knead\n- [x] ~~rest~~", "ul li input li input del"),
        ("> [!WARNING]\n> It is hot.", "div p p"),
        ("See https://example.com/a_b_c.", "p a"),
        ('See "https://example.com/a", here:https://example.com/b.', "p a a"),
        ('["https://example.com"](a) <a href="a">"https://example.com"</a> https\\://example.com', "p a a"),
        ("| a |\n|--:|\n| b |", "table thead tr th tbody tr td"),
        ("<details>\n<summary>More</summary>\n\n* one\n\n</details>", "details summary ul li"),
        ("Hot[^a].\n\n[^a]: Very.", "p sup a div hr ol li p a"),
        ("1. Run:\n   ```\n   bake\n   ```", "ol li pre code"),
        ("Name a <title> here.\n\n* still a list", "p ul li"),
        ("".join(f"{'  ' * depth}- a\n" for depth in range(15)), " ".join(["ul li"] * 15)),
    ],
)
def test_githubs_forms(markdown, tags):
    assert tags_of(markdown) == tags


def test_headings_get_githubs_anchors():
    titles = ["Risks & costs", "Plan", "Plan", "Plan 1", "`Oven.Heat()` *now*", "हिन्दी", "🔥 Hot", "Mermaid", "__a"]
    body = render_body("".join(f"## {title}\n" for title in titles) + '<h3 id="mine" align="center">Raw</h3>')
    assert [heading.id for heading in body.headings] == [
        *("risks--costs", "plan", "plan-1", "plan-1-1", "ovenheat-now", "हिन्दी", "-hot"),
        *("user-content-mermaid", "user-content-__a", "raw"),
    ]
    assert body.anchors == set(Document(body.html).ids) > {"mine"}


@pytest.mark.parametrize("language", ["go", "yaml", "diff", "mermaid", "", "nothing-known", '"><b>'])
def test_a_fence_keeps_its_text(language):
    code = '\n+\tif a < b && c == "</pre>" {\n\n  \n-x: 1\n'
    assert Document(render_body(f"```{language}\n{code}```").html).text == code + "\n"


def test_code_has_the_books_colours_and_a_diagram_is_left_to_material():
    assert '<span class="k">func</span>' in render_body("```golang\nfunc a() {}\n```").html
    assert render_body("```mermaid\ngraph TD\n```").html.startswith('<pre class="mermaid sb-diagram"><code>graph TD')


def test_raw_html_keeps_nothing_that_runs_or_that_scripts_act_on():
    markdown = """<script>a()</script><img src="a.png" onerror="a()" name="forms"><a href=" JavaScript:a()">x</a>
<div id="__config" class="sb-forward md-tabs" data-route="{}" style="position: fixed"><a name="citation-1">y</a></div>
<form action="https://example.com"><input type="password"></form><svg onload="a()"></svg><!-- seedbook: seeds -->
<h2 title="a id=" lang=" onclick=a() ">z</h2>"""
    html = render_body(markdown).html
    assert Document(html).tags[:5] == [
        ("img", {"src": "a.png"}),
        ("a", {}),
        ("div", {"id": "user-content-__config", "class": ""}),
        ("a", {"name": "user-content-citation-1"}),
        ("input", {"type": "checkbox", "disabled": None, "aria-label": "Done"}),
    ]
    assert Document(html).tags[5] == ("h2", {"id": "z", "title": "a id=", "lang": " onclick=a() "})
    assert "<!--" not in html


def test_front_matter_and_line_ends_do_not_show():
    assert gfm_html("\ufeff---\r\ntitle: A\r\n---\r\nStatus: Accepted\r\n") == "<p>Status: Accepted</p>\n"


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        ("draft: true", True),
        ("by: @ana\ndraft: True # for now", True),
        ("{title: A, draft: yes}", True),
        ("draft: false", False),
        ("status: draft", False),
        ("see:\n  draft: true", False),
    ],
)
def test_a_draft_is_known_even_in_broken_front_matter(front, expected):
    assert is_draft(f"---\n{front}\n---\ndraft: true\n") is expected


@pytest.mark.parametrize(
    "start", ["Last updated: May 5.\n\nhttps://example.com/1", "## Checklist\n\nTick each box.\n\n## Summary"]
)
def test_the_first_sentence_is_of_the_prose(start):
    html = render_body(f"# A\n\n{start}\n\nFans, e.g. `Fan.Run`,\ncool it. Then more.").html
    assert first_sentence(RenderedPage("a.md", "a/", html, "a", {})) == "Fans, e.g. Fan.Run, cool it."


@pytest.mark.parametrize(
    "math",
    [
        "$a*b + c*d$",
        r"So $\{1\}$.",
        r"($a_1 \$ b_1$)",
        "$$ a*b*c $$ so",
        "$$\na\n=\nb\n$$",
        "As:\n$$\na\n=\n- b\n$$",
    ],
)
def test_math_stays_as_it_was_typed(math):
    assert Document(render_body(math).html).text.strip() == math


@pytest.mark.parametrize(
    ("markdown", "tags"),
    [
        ("From $5 *or* $6", "p em"),
        ("$HOME/*a*/$USER", "p em"),
        ("$A and `b$` too", "p code"),
        ("$[a](b.go#L1)$", "p a"),
        ("$$\n\n# Not math", "p h1 a"),
    ],
)
def test_other_dollars_hide_no_markup(markdown, tags):
    assert tags_of(markdown) == tags


def test_the_case_of_a_footnotes_label_does_not_matter():
    page = Document(render_body("Hot[^Note], cold[^NOTE].\n\n[^note]: Very.").html)
    assert "[^" not in page.text
    assert page.text.count("Very.") == 1


def test_the_title_may_follow_a_lesser_heading():
    html = render_body("## Contents\n\n# The `Oven`\n\n# Appendix").html
    assert RenderedPage("a.md", "a/", html, "a", {}).title == "The Oven"


@pytest.mark.parametrize(
    ("broken", "fields"),
    [
        ("authors:\n  - @ana\n  - Bo", {"authors": "@ana, Bo"}),
        ("authors:\n- @ana", {"authors": "@ana"}),
        ("title: Fans: a plan", {"title": "Fans: a plan"}),
        ("checked:\n  abc123: `Heat` only", {"checked": "abc123: `Heat` only"}),
        ("see:\n\t- a\n  b: [", {}),
        ("a stray line", {}),
    ],
)
def test_the_plain_fields_of_broken_front_matter_count(broken, fields):
    block = front_matter(f"---\nstatus: Open\n{broken}\ndate: 2026-01-02\n---".split("\n")).mended()
    assert block.texts() == {"status": "Open", **fields, "date": "2026-01-02"}
    assert block.nodes()[-1][0].start_mark.line == 3 + broken.count("\n")


def test_a_document_that_is_nested_too_deeply_says_so():
    body = render_body("".join(f"{'  ' * depth}- a\n" for depth in range(60)))
    assert "nested too deeply" in body.fault
    assert body.fault in body.html
