"""`seedbook check` on review documents."""

import json
import re

import pytest
from histories import as_markdown, edited, function
from sites import REPOSITORY, new_site

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.urls import book_links
from seedbook.history.citations.documents import read_document

KEPT, OLD, DELETED = map(function, ["kept", "old", "deleted"])
NEW = ["// Documented.", *edited(OLD, 5)]
ID = "0123456789ab"


def url(lines, rest="/"):
    return f"https://reviews.example/team/book/e/{excerpt_id(lines)}{rest}"


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    """Its seed was edited after the last build."""
    site = new_site(tmp_path_factory.mktemp("check"), {"a.md": as_markdown([KEPT, OLD, DELETED])})
    site.seedbook("generate")
    return site.write({"seeds/a.md": as_markdown([KEPT, NEW])})


@pytest.mark.parametrize(
    ("before", "link", "after", "lines"),
    [
        ("See ", f"https://a.example/x/book/e/{ID}/#L3-L7", ".", (3, 7)),
        ("[here](", f"http://wiki:8000/book/e/{ID}/#L3", "), and", (3, 3)),
        ("[here](", f"../site/book/e/{ID}/index.html#L7-L3", ' "title")', (3, 7)),
        ("[1]: <", f"file:///home/me/site/book/e/{ID}/index.html", ">", None),
        ("<a href='", f"/book/e/{ID}/?from=ab&amp;status=moved#L3-7", "'>", (3, 7)),
        ("<a href=", f"book/e/{ID}#L3", ">", (3, 3)),
        ("|**", f"https://a.example/book/e/{ID}/#L3", "**|", (3, 3)),
        ("_", f"https://a.example/book/e/{ID}/#L3", "_", (3, 3)),
        ("Is it “", f"https://a.example/book/e/{ID}/", "”?", None),
        ("Is it ", f"https://a.example/book/e/{ID}/", "?", None),
        ("参照：", f"https://a.example/book/e/{ID}/#L3", "を見て", (3, 3)),
        ("", f"https://a.example/book/e/{ID}/#alike", "", None),
        ("", f"https://a.example/book/e/{ID}/#L3-L7x", "", None),
    ],
)
def test_a_link_is_found_wherever_it_stands(tmp_path, before, link, after, lines):
    (tmp_path / "review").write_bytes(f"\ufeffone\r\ntwo\r{before}{link}{after}\n".encode())
    document = read_document(tmp_path / "review")
    found = [(document.line_at(start), each.url, each.lines) for start, each in book_links(document.text)]
    assert found == [(3, link, lines)]


def test_other_paths_are_left_alone():
    assert list(book_links(f"/notebook/e/{ID}/ /my-book/e/{ID}/ /book/s/{ID}/ `book/e/ID/`")) == []


def test_each_link_gets_its_status_from_the_seeds_as_they_are(book, tmp_path):
    expected = {
        url(KEPT): "ok",
        url(NEW, "/#L8"): "ok",
        url(OLD, "/#L1-L4"): "moved",
        url(OLD, "/#L4-L6"): "changed",
        url(OLD): "changed",
        url(DELETED, "/#L2"): "gone",
        url(KEPT, "/#L7-L8"): "unknown",
        url(["never published"]): "unknown",
        url(KEPT)[:-3]: "unknown",
    }
    (review := tmp_path / "review.md").write_text("\n".join(expected))
    lock = (book.root / "seedbook.lock").read_bytes()
    findings = json.loads(book.seedbook("check", review, "--json", status=1).stdout)
    assert [(f["file"], f["line"], f["url"], f["status"]) for f in findings] == [
        (str(review), line, *item) for line, item in enumerate(expected.items(), 1)
    ]
    assert (book.root / "seedbook.lock").read_bytes() == lock


def test_moved_links_pass_and_are_reported_with_their_new_place(book, tmp_path):
    (review := tmp_path / "review.md").write_text(f"Title\n{url(OLD, '/#L1')} {url(KEPT)}")
    assert book.seedbook("check", review).stdout.splitlines() == [
        f"{review}:2: moved {url(OLD, '/#L1')} -> {url(NEW, '/#L2')}",
        f"{review}:2: ok {url(KEPT)}",
        "1 ok, 1 moved. --fix rewrites the moved links.",
    ]


def test_fix_changes_no_other_byte_in_any_encoding(book, tmp_path):
    def saved(first, second):
        text = f"café \t\r\n[x]({first}),{second}\r{url(OLD)}\n\n “end”"
        forms = {name: text.encode(name) for name in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "gb18030")}
        return forms | {"utf-16-be": f"\ufeff{text}".encode("utf-16-be")}

    for name, data in saved(url(OLD, "/index.html#L1-L4"), url(OLD, "#L7")).items():
        (tmp_path / f"{name}.txt").write_bytes(data)
    done = book.seedbook("check", "--fix", tmp_path, status=1)
    fixed = {path.stem: path.read_bytes() for path in tmp_path.iterdir()}
    assert fixed == saved(url(NEW, "/index.html#L2-L5"), url(NEW, "#L8"))
    assert "build and commit it" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_fix_keeps_a_copied_citations_words_true(book, tmp_path, encoding):
    def cited(lines, one, two):
        many = f"[a]({url(lines, f'/#L{one}-L{two}')}), lines {one}–{two}, from b.go:"
        return f"[a]({url(lines, f'/#L{one}')}), line {one}:\n{many}\n[a]({url(lines, f'/#L{two}')}), line 40:"

    (review := tmp_path / "review.md").write_text(cited(OLD, 2, 3), encoding)
    book.seedbook("check", "--fix", review)
    assert review.read_text(encoding) == cited(NEW, 3, 4)


def test_the_address_bar_of_a_page_with_several_excerpts_is_checked_and_fixed(book, tmp_path):
    old, new, site = excerpt_id(OLD), excerpt_id(NEW), "https://reviews.example/team/"
    kept = f"{site}book/s/a/#{excerpt_id(KEPT)} https://a.example/#{old}-L2"
    text = f"{site}book/s/a--p2/#{old}-L2-L3 {site}book/s/a/index.html#{old}-2-L2 {site}reviews/x/#{old}-e4-L2 {kept}"
    (review := tmp_path / "review.md").write_text(text)
    assert "1 ok, 3 moved" in book.seedbook("check", "--fix", review).stdout
    fixed = [url(NEW, "/#L3-L4"), url(NEW, "/index.html#L3"), f"{site}reviews/x/#{new}-e4-L3", kept]
    assert review.read_text() == " ".join(fixed)


def test_a_link_inside_a_redirect_is_fixed_in_its_own_spelling():
    [(_, link)] = book_links(f"https://a.example/url?q=https://b.example/book/e/{ID}/%23L2-L3&sa=D")
    assert (link.lines, link.leading_to("new", (4, 5))) == ((2, 3), "https://b.example/book/e/new/%23L4-L5")


def test_a_folder_is_searched_for_documents_but_not_the_book_itself(book):
    files = ["reviews/2026/a.MD", "reviews/b.html", "reviews/c.png", ".git/d.txt", "docs/book/e.md", "site/f.html"]
    book.write(dict.fromkeys([*files, "site/sitemap.xml", "site/book/excerpts.json"], url(KEPT)))
    findings = json.loads(book.seedbook("check", ".", "reviews/b.html", "--json").stdout)
    assert [finding["file"] for finding in findings] == files[:2]


def test_unreadable_files_are_named_and_the_rest_checked(book, tmp_path):
    (tmp_path / "good.md").write_text(url(KEPT))
    (tmp_path / "review.docx").write_bytes(b"PK\3\4\0\0")
    (tmp_path / "loop.md").symlink_to("loop.md")
    done = book.seedbook("check", tmp_path / "lost.md", tmp_path / "review.docx", tmp_path, status=1)
    assert "loop.md: Too many levels of symbolic links" in done.stderr
    assert "1 ok" in done.stdout
    assert "lost.md: No such file" in done.stderr
    assert "review.docx: is not text" in done.stderr


def test_the_manual_shows_what_check_prints_and_the_lock_holds(site):
    manual = (REPOSITORY / "docs/manual/links.md").read_text("utf-8")
    printed = re.search(r"\$ seedbook check reviews/\n(.*?)```", manual, re.DOTALL)[1]
    kept, old = ["const attempts = 3"], ["func wait() {", "\tsleep(backoff)", "}"]
    for form in (old, ["// wait pauses.", *old]):
        site.write({"seeds/retry.md": as_markdown([kept, form])}).seedbook("generate")
    site.write({"reviews/retry.md": "\n".join(re.findall(r"(?:ok|moved) (https\S+)", printed))})
    assert site.seedbook("check", "reviews/").stdout == printed
    reference = (REPOSITORY / "docs/manual/reference.md").read_text("utf-8")
    shown = re.search(r"```text\n(version 1.*?)```", reference, re.DOTALL)[1]
    assert set(shown.splitlines()) <= set((site.root / "seedbook.lock").read_text().splitlines())
