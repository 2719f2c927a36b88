"""Markdown as design documents really write it."""

import pytest
from seed_files import read_folder, read_seed, texts

from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin

CODE = "func newDial() {\n\tdial()\n}"
FENCE = f"```go\n{CODE}\n```\n"


def inside(prefix, text=FENCE):
    return "".join(prefix + line + "\n" for line in text.splitlines())


def prose(seed):
    return "\n\n".join([seed.introduction, *(note.markdown for each in seed.excerpts for note in each.notes)])


@pytest.mark.parametrize(
    "document",
    [
        "!!! note\n\n" + inside("    "),
        '???+ tip "More"\n' + inside("    "),
        '=== "Go"\n\n    !!! note\n\n' + inside(" " * 8),
        f"<details>\n<summary>More</summary>\n\n{FENCE}\n</details>\n",
        f"<details><summary>More</summary>\n{FENCE}</details>\n",
        "1. Step:\n\n" + inside("   "),
        "> [!NOTE]\n" + inside("> "),
        "# Pools\n\nToday:\n\n" + inside("\t", CODE),
        "Today:\n\n" + inside("    ", CODE),
        FENCE.replace("```go", '```title="c.go"'),
        FENCE.replace("```go", "```d.go"),
        FENCE.replace("```go", "``` { .go .annotate }"),
        FENCE.replace("```", "~~~"),
    ],
)
def test_code_is_found_wherever_a_viewer_shows_it(tmp_path, document):
    seed = read_seed(tmp_path, document, "a.md")
    assert [(each.text, each.language) for each in seed.excerpts] == [(CODE, "go")]
    assert not set("`<") & set(prose(seed))


@pytest.mark.parametrize(
    "hidden",
    [
        "<!-- a secret\n```go\nfunc secret() {}\n```\n-->",
        "<!--\n\n## A secret\n\n    secret()\n\n-->",
        "Shown <!-- secret --> here.",
        "- One\n  <!-- secret\n\n  secret -->",
        "## Shown <!-- secret -->",
        "[//]: # (a secret)",
        "[^unused]: A secret.",
        "<style>\n.secret {}\n</style>",
        "---\n# secret is set by CI\ndraft: true\n---",
        '+++\ntitle = "secret"\n+++',
        '{\n  "title": "secret"\n}',
    ],
)
@pytest.mark.parametrize("rest", [FENCE, "No code here.\n"])
def test_what_a_viewer_hides_is_nowhere(tmp_path, hidden, rest):
    seed = read_seed(tmp_path, f"{hidden}\n\n# Title\n\n{rest}", "a.md")
    assert "secret" not in repr(seed.excerpts) + seed.introduction + (seed.title or "")
    assert rest.strip("`go\n") in texts(seed)[-1]


def test_front_matter_does_not_take_the_title(tmp_path):
    assert read_seed(tmp_path, f"---\n# set by CI\ndraft: true\n---\n# Pools\n\n{FENCE}", "a.md").title == "Pools"


def test_a_comment_in_code_is_code(tmp_path):
    seed = read_seed(tmp_path, "Write `<!-- x -->`:\n\n```html\n<!-- kept -->\n```\n", "a.md")
    assert (texts(seed), seed.introduction + seed.excerpts[0].notes[0].markdown) == (
        ["<!-- kept -->"],
        "Write `<!-- x -->`:",
    )


def test_prose_keeps_its_side_of_the_code(tmp_path):
    (excerpt,) = read_seed(tmp_path, f"## Dial\n\nSee:\n\n{FENCE}\nThe code above is slow.\n", "a.md").excerpts
    assert excerpt.notes == (Note("See:"), Note("The code above is slow.", below=True))


def test_a_footnote_follows_the_prose_that_cites_it(tmp_path):
    (excerpt,) = read_seed(tmp_path, f"## A\n\nIt is fixed.[^1]\n\n{FENCE}\n[^1]: Measured twice.\n", "a.md").excerpts
    assert excerpt.notes == (Note("It is fixed.¹\n\n¹ Measured twice."),)


def test_a_diff_in_a_fence_gives_its_hunks(tmp_path):
    diff = "--- a/a.go\n+++ b/a.go\n@@ -1 +1 @@\n-a()\n+b()\n@@ -9 +9 @@\n-c()\n+d()\n"
    first, second = read_seed(tmp_path, f"## Fix\n\nSo:\n\n```diff\n{diff}```\n", "a.md").excerpts
    assert (first.title, first.notes, first.seed_lines) == ("Fix", (Note("So:"),), (9, 10))
    assert (second.text, second.origin) == ("-c()\n+d()", Origin("a.go", (9, 9)))


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (f"{FENCE}\n<!-- to do\n\n{FENCE}", "a.md:7: this comment is never closed"),
        (f"```go\nf()\n\nThen:\n\n{FENCE}", "a.md:1: this fence is not closed where its code ends"),
        (f"Text <!-- one\n\ntwo -->\n\n{FENCE}", "a.md:1: a comment that starts inside this paragraph"),
    ],
)
def test_evident_slips_are_warned_of(tmp_path, document, cause):
    (warning,) = read_folder(tmp_path, {"a.md": document})[1].warnings
    assert cause in warning


@pytest.mark.parametrize(
    "html",
    [
        "<div hidden>\n<div>a</div>\nprivate\n</div>",
        "<div\n  hidden>\nprivate\n</div>",
        'Text <span style="color: red; display: none">private</span>.',
        "<p>Intro</p><!-- private\n\n```go\nfunc private() {}\n```\n--> tail",
        "<!-- private -->\n\n<pre>\n-- go.mod --\nmodule a\n</pre>",
    ],
)
def test_what_a_viewer_hides_is_left_out_and_nothing_else(tmp_path, html):
    shown = '<details title="a hidden thing">\n\n```go\nfunc kept() {}\n```\n\n</details>\n'
    seed = read_seed(tmp_path, f"# Design\n\n{html}\n\n{shown}", "a.md")
    assert texts(seed) == ["func kept() {}"]
    assert "private" not in repr((seed.excerpts, seed.introduction))


def test_go_that_is_pasted_under_a_heading_stays_whole(tmp_path):
    code = "func take() bool {\n\tlock()\n\n\tdefer unlock()\n\treturn true\n}"
    assert code in texts(read_seed(tmp_path, f"# Retry code\n\n{code}\n", "a.md"))[-1]


@pytest.mark.parametrize(
    "text",
    [
        "We will revert\ncommit ee349f9e29 next week.\n\n    func a() {}",
        "Like so:\n\n@@ -1 +1 @@\n-a()\n+b()",
        CODE,
    ],
)
def test_a_comment_is_hidden_whatever_else_a_document_looks_like(tmp_path, text):
    seed = read_seed(tmp_path, f"# Plan\n\n<!-- secret -->\n\n{text}\n", "a.md")
    assert "secret" not in repr((seed.introduction, seed.excerpts))
    assert text.splitlines()[-1].strip() in texts(seed)[-1]


def test_mdx_hides_its_imports_and_comments_but_not_its_code(tmp_path):
    code = 'import a from "b"\n{/* kept */}'
    text = f'import A from "./secret"\n\n{{/* a\n\nsecret */}}\n\nShown.\n\n```jsx\n{code}\n```\n'
    (excerpt,) = read_seed(tmp_path, text, "a.mdx").excerpts
    assert (excerpt.text, excerpt.notes) == (code, (Note("Shown."),))


def test_a_document_under_another_name_is_mentioned(tmp_path):
    _, problems = read_folder(tmp_path, {"DESIGN": f"# Plan\n\n{FENCE}"})
    assert ["DESIGN:1: this looks like Markdown" in notice for notice in problems.notices] == [True]
    assert not problems.warnings


@pytest.mark.parametrize(
    ("block", "language"),
    [
        ("NAME   READY\nweb    1/1", "text"),
        ("kubectl set-ns mine", "text"),
        ('{\n  "kind": "Pod"\n}', "json"),
        ('slog.Info("hello")', "go"),
        ("Count uint64", "go"),
        ("total += n", "go"),
    ],
)
def test_the_language_of_a_bare_fence(tmp_path, block, language):
    assert read_seed(tmp_path, f"```\n{block}\n```\n", "a.md").excerpts[0].language == language


def test_a_heading_with_a_bracket_loses_its_closing_marks(tmp_path):
    assert read_seed(tmp_path, f"## List<T> ##\n\n{FENCE}", "a.md").excerpts[0].title == "List<T>"


@pytest.mark.parametrize(
    "code", ['func a() string {\n\treturn "<!-- made -->"\n}', "func a() {\n\tpage := `\n<!-- made -->\n`\n}"]
)
def test_go_that_is_saved_as_markdown_keeps_the_comments_in_its_strings(tmp_path, code):
    assert texts(read_seed(tmp_path, code, "a.md")) == [code]


def test_an_empty_body_in_go_is_no_comment_of_mdx(tmp_path):
    code = "func a() {/* nothing */}"
    assert texts(read_seed(tmp_path, inside("> ", f"```go\n{code}\n```\n"), "a.mdx")) == [code]


def test_a_document_without_code_is_cut_before_its_headings(tmp_path):
    text = "# FAQ\n\n### Why bake?\n\nBread is good.\n\nSo is cake.\n<!-- private -->\n### How long?\n\nAn hour.\n"
    seed = read_seed(tmp_path, text, "FAQ.md")
    assert seed.shape == "markdown"
    assert texts(seed) == ["# FAQ\n\n### Why bake?\n\nBread is good.\n\nSo is cake.", "### How long?\n\nAn hour."]


def test_the_blocks_under_one_heading_are_numbered(tmp_path):
    blocks = [f"```yaml\nsecurityContext:\n  runAsUser: {user}\n```\n" for user in range(5)]
    text = "# Pods\n\n{}\n## Users\n\n{}\nOr:\n\n{}\n{}\n## Groups\n\n{}".format(*blocks)
    titles = [each.title for each in read_seed(tmp_path, text, "a.md").excerpts]
    assert titles == [None, "Users", "Users (2)", "Users (3)", "Groups"]


@pytest.mark.parametrize("label", ["", "## Table of Contents\n\n", "**Contents:**\n\n", "## Contents\n<!-- toc -->\n"])
def test_a_table_of_contents_is_left_out(tmp_path, label):
    contents = "- [Dial](#dial)\n  - [`Dial` [old]](#dial-old)\n- [Risks][1]\n\n[1]: #risks\n"
    seed = read_seed(tmp_path, f"# Pools\n\nWhy.\n\n{label}{contents}\n## Dial\n\n{FENCE}", "a.md")
    assert (seed.introduction, seed.excerpts[0].title, seed.excerpts[0].notes) == ("Why.", "Dial", ())


@pytest.mark.parametrize(
    "items", ["- [Dial](#dial) is slow\n- [Risks](#risks)", "- [Go](https://go.dev)\n- [Risks](#risks)"]
)
def test_a_list_that_says_more_than_a_table_of_contents_stays(tmp_path, items):
    assert read_seed(tmp_path, f"{items}\n\n## Dial\n\n{FENCE}", "a.md").introduction == items


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("A <b>List<T></b> of `<b>` &amp; *a_b*", "A **List<T>** of `<b>` &amp; *a_b*"),
        ("Run <name> in a <table> or a <b>", "Run <name> in a <table> or a <b>"),
        ('<a href="a b.md?x&amp;y"><img src="c.png" alt="C"></a>', "[![C](c.png)](a%20b.md?x&y)"),
        ("<tt>a &lt; b</tt><br>x<sup>2</sup>", "`a < b`&#10;x^2"),
        ("<pre>\nif a &lt; b {\n\t```\n}\n</pre>", "``````\nif a < b {\n\t```\n}\n``````"),
        ('<ol start="²"><li>One</li></ol>', "1. One"),
        ("<ol>\n    <li>One</li>\n    <li>Two</li>\n</ol>", "1. One\n2. Two"),
        (
            "<table><tr><td>A</td></tr><tr><td>b|c<pre>d\ne</pre></td></tr></table>",
            "| A |\n| --- |\n| b\\|c` d `&#10;` e ` |",
        ),
        pytest.param("<div>" * 2000 + "Deep" + "</div>" * 2000, "Deep", id="deep"),
    ],
)
def test_html_in_prose_becomes_markdown(tmp_path, html, markdown):
    assert read_seed(tmp_path, f"{html}\n\n## Dial\n\n{FENCE}", "a.md").introduction == markdown
