"""A folder of design documents, published where it lives."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from crawling import dead_links, read_page
from playwright.sync_api import expect
from previews import preview
from repositories import Repo
from searching import open_search
from sites import BIN, Site, run

from scripts.serving import wait_for
from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import Project
from seedbook.site.publish.forge import find_forge

FORGE = "https://github.com/acme/bakery"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{}</svg>'
COOLING = """\
---
title: Cooling <b>fast</b>
status: Accepted
date: 2026-03-14
authors: [Ana, Bo]
template: proposal
---
# Cooling

The oven needs a fan. It is loud.

## Risks & costs

See [the plan](fans/plan.MD#Plan-1), [fans](fans), [data](<my data.csv>), [the demo](demo.html) and [up](#cooling).
[Code](../pkg/oven.go), [lines](/pkg/oven.go#L2), [the readme](../README.md), [a draft](secret.md), [hidden](.env).
![A fan](fan.svg) <img src="../art/logo.png" alt="Logo"> ![Moving](moving.svg)

> [!WARNING]
> It is hot.

- [x] A whirligig is fitted

```mermaid
graph TD; Oven-->Fan
```
"""
FILES = {
    "README.md": "# Bakery",
    "pkg/oven.go": "package pkg\nvar Hot bool\n",
    "art/logo.png": b"logo",
    "design/cooling.md": COOLING,
    "design/fans.md": "Status: Open\n\n[Back](cooling.md#risks--costs)".encode("utf-16"),
    "design/fans/README.md": "# Fans",
    "design/fans/plan.MD": "# Plan\r\n## Plan\r\n",
    "design/<i>/a.md": "# A",
    "design/<i>/b.md": "# B",
    "design/secret.md": "---\ndraft: true\n---\n# Merger\n\n![](chart.png) ![](fan.svg)",
    "design/chart.png": b"chart",
    "design/unused.png": b"unused",
    "design/my data.csv": "a,b",
    "design/.env": "KEY=1",
    "design/demo.html": "<script>a()</script>",
    "design/fan.svg": SVG.format(""),
    "design/moving.svg": SVG.format("<script>a()</script>"),
}


def listing(folder, files, remote=f"{FORGE}.git"):
    """A repository with these files, and the site in it that lists its design/."""
    repo = Repo(folder / "repo", files, remote)
    repo.seedbook("init", "website", "--reviews", "design")
    return repo, Site(repo.root / "website")


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def everything_in(site):
    return b"".join(path.read_bytes() for path in (site.root / "site").rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    repo, site = listing(tmp_path_factory.mktemp("listed"), FILES)
    site.build("--strict")
    assert repo.git("status", "--short", "--ignored") == "?? website/\n!! website/docs/book/\n!! website/site/"
    return site


def test_only_documents_and_the_files_that_they_refer_to_are_published(built):
    assert {re.sub("[0-9a-f]{12}", "HASH", name) for name in files_under(built.root / "site/reviews")} == {
        *(f"design/{name}/index.html" for name in ("cooling", "fans", "fans/plan", "<i>/a", "<i>/b")),
        *("design/fans/README.md.html", "design/fan.svg", "design/my data.csv", "design/demo.html.txt"),
        "images/HASH/logo.png",
    }
    assert b"Merger" not in everything_in(built)
    assert dead_links(built.root / "site") == []


def test_links_stay_in_the_site_or_go_to_the_forge(built):
    page = read_page(built, "reviews/design/cooling")
    assert {"../fans/plan/#plan-1", "../fans/README.md.html", "../my%20data.csv", "#cooling"} <= set(page.links)
    assert [link.removeprefix(f"{FORGE}/blob/main/") for link in page.links if link.startswith(FORGE)] == [
        *("pkg/oven.go", "pkg/oven.go#L2", "README.md", "design/secret.md", "design/.env")
    ]
    assert [each["data-written"] for _, each in page.tags if "data-written" in each] == ["/pkg/oven.go#L2"]
    assert sum(link.startswith("data:image/svg+xml") for link in page.links) == 1


def test_front_matter_is_shown_as_text(built):
    page, index = read_page(built, "reviews/design/cooling"), read_page(built, "book/reviews")
    for each in (page, index):
        assert all(field in each.text for field in ("Accepted", "2026-03-14", "Ana, Bo"))
        assert "Cooling <b>fast</b>" in each.text
        assert not {"b", "i"} & {tag for tag, _ in each.tags}
    assert (page.meta["og:title"], page.meta["og:description"]) == ("Cooling <b>fast</b>", "The oven needs a fan.")
    assert "proposal" in page.text
    assert "Status: Open" in read_page(built, "reviews/design/fans").text


def test_a_reader_finds_a_document_and_its_neighbours(built, page, host):
    page.route("https://unpkg.com/**", lambda route: route.abort())
    open_search(page, host(built), "whirligig")
    page.locator(".sb-hit a").first.click()
    expect(page.get_by_text("A whirligig is fitted")).to_be_in_viewport()
    expect(page.get_by_text("Oven-->Fan")).to_be_visible()
    expect(page.locator(".md-nav--primary").get_by_role("link", name="fans").first).to_be_visible()
    assert [each["id"] for each in Axe().run(page, ".md-content").response["violations"]] == []


def test_each_fault_is_named_with_its_line_and_stops_no_other_document(tmp_path):
    dead = "# A\n\n`[x](gone.md)`\n\nSee\n[x](gone.md), [y][1], [z](#nowhere),\n"
    dead += "![](../../outside.png) ![](key.png) ![](no.png#L1)\n\n[1]: é.md\n"
    files = {"design/a.md": dead, "design/b.md": b"\0\1\2", "design/c.md": "---\nby: @ana\n---\n[Code](../a.go#L1)"}
    repo, site = listing(tmp_path, files | {"a.go": "package a\n"}, remote=None)
    Site(tmp_path).write({"outside.png": "top secret", "outside.md": "top secret"})
    (repo.root / "design/key.png").symlink_to(tmp_path / "outside.png")
    (repo.root / "design/d.md").symlink_to(tmp_path / "outside.md")
    said = [line.replace("../design/", "") for line in site.seedbook("build").stderr.splitlines() if "design/" in line]
    assert any(line.startswith("note: c.md:2: the front matter is not valid YAML") for line in said)
    assert said[:7] == [
        "warning: b.md: it is not text, so it is not published",
        "warning: d.md: this link leads out of the repository, so it is not published",
        "warning: a.md:6: the link to gone.md leads to no file",
        "warning: a.md:9: the link to é.md leads to no file",
        "warning: a.md:7: the link to ../../outside.png leads out of the repository",
        "warning: a.md:7: the link to key.png leads out of the repository",
        "warning: a.md:7: the link to no.png#L1 leads to no file",
    ]
    assert "note: a.md:6: the link to #nowhere leads to no heading" in said
    assert b"top secret" not in everything_in(site)
    assert any("data-embed" in values for _, values in read_page(site, "reviews/design/c").tags)
    assert "only the plugin publishes" in site.seedbook("generate").stderr
    levels = "validation: {not_found: ignore, anchors: warn}\n"
    again = site.write({"mkdocs.yml": (site.root / "mkdocs.yml").read_text() + levels}).seedbook("build").stderr
    assert "gone.md" not in again
    assert "warning: ../design/a.md:6: the link to #nowhere" in again


def test_unusual_links_and_names(tmp_path):
    text = (
        "[Schema](schema.json), [flow](flow.xpdl), [issue](../../../issues/12), [cache](b.md#L2-cache)\n\n"
        f'[x id="__config"]({FORGE}/blob/main/a.go#L1)\n\n<picture><source srcset="p.png 1x, q.png 2x"></picture>'
    )
    files = {"schema.json.md": text, "schema.json": "{}", "flow.xpdl": " " * 2000 + "<html/>", "b.md": "# L2 cache"}
    files = {f"design/{name}": content for name, content in (files | {"p.png": "p"}).items()}
    repo, site = listing(tmp_path, files | {"a.go": "package a\n", ".env": "hunter2"})
    repo.git("checkout", "-qb", "my-secret")
    (repo.root / "design/env.md").symlink_to("../.env")
    site.seedbook("add", "..", "--cited")
    warnings = [line for line in site.seedbook("build").stderr.splitlines() if line.startswith("warning")]
    assert warnings == ["warning: ../design/env.md: this link leads to no document, so it is not published"]
    page = read_page(site, "reviews/design/schema.json")
    assert {"schema.json", "../flow.xpdl.txt", f"{FORGE}/issues/12", "../b/#l2-cache"} <= set(page.links)
    assert list(page.ids).count("__config") == 1
    assert not re.search(b"hunter2|my-secret", everything_in(site))


def test_a_folder_in_docs_keeps_its_addresses_and_other_pages_their_markdown(site):
    config = (
        "site_name: A\ntheme: material\nrepo_url: https://gitlab.com/a/b\nplugins: [seedbook: {reviews: [docs/rfc]}]"
    )
    text = "Do this\n- mix\n\n[Home](../index.md) [Seeds](../book/index.md) [Settings](../../mkdocs.yml)"
    site.write({"mkdocs.yml": config, "docs/rfc/a.md": text, "docs/own/a.md": "Do this\n- mix\n\n[A](../rfc/a.md)"})
    (site.root / "docs/rfc/out.py").symlink_to(__file__)
    site.build("--strict", "--offline")
    assert files_under(site.root / "site/rfc") == {"a.html"}
    listed, own = ((site.root / f"site/{name}/a.html").read_text() for name in ("rfc", "own"))
    assert ("<li>mix</li>" in listed, "<li>mix</li>" in own) == (True, False)
    assert 'href="https://gitlab.com/a/b/-/blob/HEAD/mkdocs.yml"' in listed
    assert dead_links(site.root / "site", folders_have_indexes=False) == []


def test_reviews_in_docs_have_bylines_and_their_drafts_are_not_built(site):
    draft = "---\ndraft: true\n---\n# Merger\n\n![](chart.png) ![](../both.png)\n\n!!! note\n    [x](<a b/c.pdf>)"
    review = "---\nstatus: Open\ndate: 2026-01-02\nauthor: Ana\n---\n# Fans\n\nThey spin. ![](../both.png)"
    pictures = dict.fromkeys(("docs/reviews/chart.png", "docs/both.png", "docs/reviews/a b/c.pdf"), "x")
    site.write({"mkdocs.yml": (site.root / "mkdocs.yml").read_text() + "  - Plans: [Merger: reviews/secret.md]\n"})
    site.write({"seeds/a.txt": "var a int", "seeds/a.txt.notes.md": "See [it](../docs/reviews/secret.md)."})
    site.write({"docs/reviews/secret.md": draft, "docs/reviews/fans.MD": review, **pictures}).build("--strict")
    assert files_under(site.root / "site/reviews") == {"fans/index.html"}
    assert (site.root / "site/both.png").exists()
    assert not re.search(b"Merger|reviews/secret/", everything_in(site))
    page = read_page(site, "reviews/fans")
    assert re.search(r"Open\s+2026-01-02\s+Ana", page.text)
    assert page.meta["og:description"] == "They spin."


def test_the_preview_shows_drafts_and_follows_saves(tmp_path):
    repo, site = listing(
        tmp_path, {"design/a.md": "---\ndraft: true\n---\nFirst ![](a.png)", "design/a.png": "picture"}
    )
    with preview(BIN / "seedbook", site.root) as (url, _):
        wait_for(f"{url}reviews/design/a/", "First")
        wait_for(f"{url}reviews/design/a.png", "picture")
        repo.write({"design/new/b.md": "Second"})
        wait_for(f"{url}reviews/design/new/b/", "Second")


@pytest.mark.parametrize(("folders", "cause"), [("[none]", "which is no folder"), ("[a/x, b/x]", "as reviews/x/")])
def test_a_wrong_list_is_one_line(site, folders, cause):
    site.write(
        {"a/x/a.md": "", "b/x/b.md": "", "mkdocs.yml": f"site_name: A\nplugins: [seedbook: {{reviews: {folders}}}]"}
    )
    (line,) = run("seedbook", "build", cwd=site.root, status=1).stderr.splitlines()
    assert cause in line


def test_a_link_to_the_book_works_on_a_blogs_index(site):
    link = f"../../book/e/{excerpt_id(['var a int'])}/#L1"
    post = f"---\ndate: 2024-01-02\ncategories: [Go]\n---\n# A\n\nSee [this]({link}).\n"
    config = "site_name: A\ntheme: material\nplugins: [blog, seedbook]\n"
    site.write({"mkdocs.yml": config, "seeds/a.txt": "var a int", "docs/blog/posts/a.md": post}).build()
    assert link.removeprefix("../") in read_page(site, "blog").links
    assert dead_links(site.root / "site") == []


def test_material_draws_a_diagram_once_mermaid_has_loaded(built, page, host):
    mermaid = "globalThis.mermaid = {initialize() {}, render: async (id, source) => ({svg: `<p>${source}</p>`})}"
    page.route("https://unpkg.com/**", lambda route: route.fulfill(body=mermaid, content_type="text/javascript"))
    page.goto(f"{host(built)}reviews/design/cooling/")
    expect(page.locator("div.mermaid")).to_be_visible()


PNG = b"\x89PNG\r\n"
IMAGES = f"""\
![](a.png#gh-dark-mode-only) <img src="a.png" height="20"> ![](large.png)

![]({FORGE}/blob/main/art/b.png) ![]({FORGE}/blob/v1/art/b.png) ![](https://example.com/a/b/src/c/d.png)
"""


def images_in(page):
    return [values for tag, values in page.tags if tag == "img"]


def test_images_and_symbolic_links_work_as_on_the_forge(tmp_path):
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"
    files = {"design/a.md": IMAGES + "\n[Linked](linked.md)", "design/a.png": PNG, "design/large.png": pointer}
    repo, site = listing(tmp_path, files | {"art/b.png": PNG, "art/README.md": "![](b.png) [Up](../design/a.md)"})
    (repo.root / "design/linked.md").symlink_to("../art/README.md")
    warnings = [line for line in site.seedbook("build").stderr.splitlines() if line.startswith("warning")]
    assert warnings == [
        "warning: ../design/a.md:1: the link to large.png leads to a Git LFS pointer, not an image; run `git lfs pull`"
    ]
    page, linked = read_page(site, "reviews/design/a"), read_page(site, "reviews/design/linked")
    dark, sized, large, own, tagged, foreign = images_in(page)
    assert (dark["src"], large.get("src")) == ("../a.png#gh-dark-mode-only", None)
    assert sized["style"].startswith("height:20px")
    assert (site.root / "site/reviews/design/a" / own["src"]).read_bytes() == PNG
    assert (tagged["src"], foreign["src"]) == (f"{FORGE}/raw/v1/art/b.png", "https://example.com/a/b/src/c/d.png")
    assert images_in(linked)[0]["src"] == own["src"]
    assert "../a/" in linked.links


def test_what_a_sparse_checkout_lacks_is_on_the_forge(tmp_path):
    files = {"design/a.md": "[Code](../pkg/a.go) [all](../pkg) ![](../pkg/a.png)", "pkg/a.go": "", "pkg/a.png": PNG}
    repo, site = listing(tmp_path, files)
    repo.git("sparse-checkout", "set", "--cone", "design", "website")
    assert not (repo.root / "pkg").exists()
    links = read_page(site.build("--strict"), "reviews/design/a").links
    assert {f"{FORGE}/blob/main/pkg/a.go", f"{FORGE}/blob/main/pkg", f"{FORGE}/raw/main/pkg/a.png"} <= set(links)


def test_git_says_why_it_cannot_name_the_forge(tmp_path, monkeypatch):
    repo = Repo(tmp_path / "repo", {"a.md": ""}, FORGE)
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    problems = Problems()
    forge = find_forge(repo.root, Project(repo.root, repo.root, repo.root), None, problems)
    assert forge.address is None
    assert "dubious ownership" in problems.notices[0]
