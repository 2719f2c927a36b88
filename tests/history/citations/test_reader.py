"""The one reader of links: what it finds in a document is what the page links to."""

from functools import partial
from pathlib import Path

import pytest
from markdown import markdown as python_markdown
from mkdocs.utils.meta import get_data

from seedbook.base.core.file_links import parse_file_link, pinned_address
from seedbook.history.citations.documents import Document
from seedbook.history.citations.gfm import gfm_html
from seedbook.history.citations.reader import addresses_in, read_links

FILE = f"https://github.com/acme/retry/blob/{'c0ffee12' * 5}/a.go"
URL = "https://a.example/book/e/0123456789ab/"
EXTENSIONS = ["seedbook", "admonition", "footnotes", "pymdownx.superfences", "pymdownx.tabbed"]


def mkdocs_html(text):
    return partial(python_markdown, extensions=EXTENSIONS)(get_data(text.replace("\r\n", "\n"))[0])


def found(text, render):
    return [(link.start, link.written) for link in read_links(Document(Path("a.md"), text, "utf-8"), render)]


@pytest.mark.parametrize("url", [URL, f"{FILE}#L4", "www.github.com/a/b/blob/main/_a_.go#L4-L5"])
@pytest.mark.parametrize(
    ("markdown", "in_mkdocs", "on_github"),
    [
        ("`code` X `code`", True, True),
        ("a ` b\n\nX\n\nc ` d", True, True),
        ("A <!-- a --> X", True, True),
        ("````\n```\n````\nX", True, True),
        ("- item\n\n    X", True, True),
        ("A sentence\n    X", True, True),
        ("[used][1]\n\n[1]: X", True, True),
        ("<a href='X'>raw</a>", True, True),
        ('!!! note\n\n    === "Tab"\n\n        X', True, False),
        ("``a ` X``", False, False),
        ("```go\r\nX\r\n```\r\n", False, False),
        ("<!--\n\nX\n-->", False, False),
        ("<!-- <a href='X'>a</a> -->", False, False),
        ("- item\n\nText\n\n\tX", False, False),
        ("Text\n\n[unused]: X", False, False),
        ("<pre>\nX\n</pre>", False, False),
        ("---\nsee: X\n---\n# Title", False, False),
        ("[X](https://example.com/)", False, False),
        ("![a picture](X)", False, False),
    ],
)
def test_an_address_counts_only_where_its_markdown_makes_a_link_of_it(markdown, in_mkdocs, on_github, url):
    text = markdown.replace("X", url)
    link = [(text.index(url), url)]
    assert (found(text, mkdocs_html), found(text, gfm_html), found(text, None)) == (
        link * in_mkdocs,
        link * on_github,
        link,
    )


@pytest.mark.parametrize(
    ("url", "tail", "lines", "kind"),
    [
        ("https://github.com/o/r/blob/main/a.go?plain=1#L4C2-L9C7", "main/a.go", (4, 9), None),
        ("https://www.github.com/o/r/tree/c0ffee/x/a.go#L3", "c0ffee/x/a.go", (3, 3), None),
        ("https://github.com/o/r/blob/release/v1/a.go#LL13C1-L16C2", "release/v1/a.go", (13, 16), None),
        ("https://github.com/o/r/blob/refs/tags/v1/(a)%20b.go#L2", "v1/(a) b.go", (2, 2), "tag"),
        ("https://github.com/o/r/blob/tag/a/b.go#L2", "tag/a/b.go", (2, 2), None),
        ("https://gitlab.com/a/b/c/-/blob/c0ffee1/a.go#L4-9", "c0ffee1/a.go", (4, 9), None),
        ("https://gitea.com/o/r/src/tag/20240101/a.go#L4", "20240101/a.go", (4, 4), "tag"),
        ("https://bitbucket.org/a/b/src/c0ffee1/a.go#lines-4:9", "c0ffee1/a.go", (4, 9), None),
        ("https://bitbucket.org/a/b/src/main/x/y.go#y.go-12:20", "main/x/y.go", (12, 20), None),
        ("https://git.example/projects/P/repos/r/browse/a.go?at=refs%2Fheads%2Fdev#3-5", "dev/a.go", (3, 5), "branch"),
        ("https://go.googlesource.com/go/+/refs/tags/go1.20/src/io/io.go#44", "go1.20/src/io/io.go", (44, 44), "tag"),
        ("https://go.googlesource.com/net/+/c0ffee1/http2/a.go#4", "c0ffee1/http2/a.go", (4, 4), None),
        ("https://cs.opensource.google/go/go/+/refs/tags/go1.20:src/a.go;l=4-9", "go1.20/src/a.go", (4, 9), "tag"),
        ("https://cs.opensource.google/go/x/net/+/master:a.go;l=4;drc=c0ffee1", "c0ffee1/a.go", (4, 4), None),
        ("https://cs.opensource.google/go/go/+/master:a.go;drc=c0ffee1;l=4", "c0ffee1/a.go", (4, 4), None),
        ("https://go.dev/src/net/http/server.go?s=10:20#L4", "HEAD/src/net/http/server.go", (4, 4), None),
    ],
)
@pytest.mark.parametrize("sentence", ["See X.", "[a](X), and", "**X**", "<X>", "(X)"])
def test_a_link_to_lines_is_read_in_each_forges_spelling(url, tail, lines, kind, sentence):
    assert [each for _, each in addresses_in(sentence.replace("X", url))] == [url]
    assert parse_file_link(url)[1:] == (tail, lines, kind)


@pytest.mark.parametrize("text", [FILE, f"{FILE}#readme", "https://go.dev/ref/spec#L3", "see ../a.go#L3", "[a](#L3)"])
def test_other_addresses_are_no_citations(text):
    assert addresses_in(text) == []


@pytest.mark.parametrize(
    "text", ["[a](X)", "[a](<X> 'title')", "[a]\n\n[a]: X", "[a]\n\n[a]: \t X", '<a href="X">a</a>']
)
def test_a_relative_path_counts_as_the_target_of_a_link(text):
    text = text.replace("X", "../pkg/a.go#L7")
    assert found(text, gfm_html) == [(text.index("../"), "../pkg/a.go#L7")]


@pytest.mark.parametrize(
    ("url", "branch", "pinned"),
    [
        (
            "http://www.github.com/o/r/blob/main/main/a.go?x=1#L2",
            "main",
            "http://www.github.com/o/r/blob/C/main/a.go?x=1#L2",
        ),
        ("https://g.example/r/+/refs/heads/main/a.go#2", "main", "https://g.example/r/+/C/a.go#2"),
        ("www.github.com/o/r/blob/refs/heads/v/1/a.go#L2", "v/1", "www.github.com/o/r/blob/C/a.go#L2"),
        ("https://gitlab.com/o/r/-/blob/v%2F1/x/a.go#L2-3", "v/1", "https://gitlab.com/o/r/-/blob/C/x/a.go#L2-3"),
        ("https://gitea.com/o/r/src/branch/main/a.go#L2", "main", "https://gitea.com/o/r/src/commit/C/a.go#L2"),
        (
            "https://b.example/projects/P/repos/r/browse/a.go#2",
            "HEAD",
            "https://b.example/projects/P/repos/r/browse/a.go?at=C#2",
        ),
        (
            "https://b.example/projects/P/repos/r/browse/a.go?at=x#2",
            "x",
            "https://b.example/projects/P/repos/r/browse/a.go?at=C#2",
        ),
    ],
)
def test_pinning_changes_only_the_revision(url, branch, pinned):
    assert pinned_address(url, branch, "C") == pinned
