"""The plugin among other people's themes, plugins and hooks."""

import re
from html import unescape

import pytest
from crawling import read_page
from playwright.sync_api import expect
from searching import BOX, ask, open_search
from sites import Site, hosted, run

from seedbook.base.core.identity import excerpt_id

SEED = 'var drainRetryBudget = []T{{Name: "a"}}\n'
BASE = "site_name: A\ntheme: {name: material, font: false}\n"
CROWDED = """\
site_name: A
site_url: https://example.com/
theme: {name: material, font: false, features: [navigation.tabs]}
nav: [Home: index.md, Reviews: book/reviews/index.md, Seeds: book/index.md, Tags: tags.md]
hooks: [hook.py]
plugins:
  - meta
  - tags
  - redirects: {redirect_maps: {old.md: "book/s/a/index.md#content"}}
  - group: {enabled: true, plugins: [search, seedbook]}
markdown_extensions:
  - attr_list
  - pymdownx.snippets
  - toc: {permalink: true, slugify: !!python/object/apply:pymdownx.slugs.slugify {}}
"""
HOOK = """
def on_config(config):
    config.site_url += "x/1.0"  # as mike does

def on_page_content(html, **_):
    return html.replace("<h1", '<h1 class="fancy"').replace("MACRO", "wombat")
"""
GUIDE = """\
---
tags: [marsupials]
---
# Guide

## Über Uns

--8<-- "snippet.txt"

## Given { #own }

MACRO

hidden1
{ data-search-exclude }

## Private { data-search-exclude }

hidden2
"""
PAGES = {
    "seeds/a.txt": SEED,
    "snippet.txt": "quokka",
    "docs/index.md": "# Home\n",
    "docs/tags.md": "# Tags\n\n<!-- material/tags -->\n",
    "docs/.meta.yml": "tags: [everything]\n",
    "docs/reviews/guide.md": GUIDE,
    "docs/private/.meta.yml": "search: {exclude: true}\n",
    "docs/private/a.md": "# Private\n\nhidden3\n",
}


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    files = {"mkdocs.yaml": CROWDED, "hook.py": HOOK, **PAGES}
    return Site(tmp_path_factory.mktemp("crowded")).write(files).build("--strict")


def html_of(site, folder):
    return (site.root / "site" / folder / "index.html").read_text("utf-8")


def index_of(folder):
    return "".join(path.read_text("utf-8") for path in (folder / "book/search").rglob("*.js"))


def test_own_pages_are_found_as_rendered_at_their_own_anchors(crowded, page):
    with hosted(crowded.root / "site") as url:
        open_search(page, url)
        for query, anchor in {"quokka": "#%C3%9Cber-Uns", "wombat": "#own", "marsupials": ""}.items():
            ask(page, [query])
            expect(page.locator(".sb-hit-head").first).to_have_attribute("href", f"{url}reviews/guide/{anchor}")
    assert "hidden" not in index_of(crowded.root / "site")


def test_a_hook_on_headings_reaches_framed_pages_and_no_stand_in_is_left(crowded):
    html = html_of(crowded, f"book/e/{crowded.excerpts()[0]['id']}")
    assert '<h1 class="fancy" id="content">' in html
    assert "drainRetryBudget" in html
    files = [path for path in (crowded.root / "site").rglob("*") if path.is_file()]
    assert [path for path in files if b"k-stand-in" in path.read_bytes() or "stand-in" in str(path)] == []


def test_each_page_marks_its_own_tab(crowded):
    expected = {f"book/e/{crowded.excerpts()[0]['id']}": "Seeds", "reviews/guide": "Reviews", "tags": "Tags"}
    for folder, tab in expected.items():
        assert re.findall(r"md-tabs__item--active\W+<a[^>]*>\s*(\w+)", html_of(crowded, folder)) == [tab]


def test_a_redirect_leads_to_a_seed_and_the_404_page_to_the_book(crowded):
    assert "../book/s/a/#content" in html_of(crowded, "old")
    links = re.findall(r'href="([^"]*book/[^"]*)"', (crowded.root / "site/404.html").read_text("utf-8"))
    assert {link.partition("book/")[0] for link in links} == {"/x/1.0/"}


def test_the_commands_find_mkdocs_yaml_and_the_plugin_in_its_group(crowded):
    crowded.seedbook("check")
    assert "Kept mkdocs.yaml" in crowded.seedbook("init").stdout
    assert not (crowded.root / "mkdocs.yml").exists()


def test_locked_holds_in_a_group(tmp_path):
    config = BASE + "plugins: [group: {enabled: true, plugins: [seedbook]}]"
    site = Site(tmp_path).write({"mkdocs.yml": config, "docs/index.md": "# A", "seeds/a.txt": SEED})
    assert "--locked" in site.seedbook("build", "--locked", status=1).stderr


@pytest.mark.parametrize(
    ("config", "hook", "cause"),
    [
        ("plugins: [seedbook]", "return output.replace('stand-in-title', 'STAND-IN-TITLE')", "their frame"),
        ("plugins: [seedbook]", "return 'Down for repairs'", "their frame"),
        ("plugins: [group: {plugins: [seedbook]}]", "pass", "not enabled"),
        ("plugins: [seedbook, i18n: {languages: [{locale: en, name: E, default: true}]}]", "pass", "i18n plugin"),
        ("plugins: [search, seedbook, encryptcontent]", "pass", "encryptcontent plugin"),
    ],
)
def test_what_cannot_work_is_one_line(tmp_path, config, hook, cause):
    files = {"mkdocs.yml": f"{BASE}hooks: [hook.py]\n{config}", "hook.py": f"def on_post_page(output, **_): {hook}"}
    done = Site(tmp_path).write({**files, "docs/index.md": "# A"}).seedbook("build", status=1)
    assert cause in done.stderr.splitlines()[0]
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize("theme", ["mkdocs", "readthedocs"])
def test_another_theme_keeps_its_search_and_the_book_has_ours(tmp_path, host, page, theme):
    config = f"site_name: A\ntheme: {{name: {theme}, highlightjs: false}}\nplugins: [search, seedbook]"
    site = Site(tmp_path).write({"mkdocs.yml": config, "docs/index.md": "# A\n\nquokka", "seeds/a.txt": SEED})
    assert "Material" in site.seedbook("build", "--strict").stderr
    assert "quokka" in (site.root / "site/search/search_index.json").read_text("utf-8")
    page.goto(f"{host(site)}book/s/a/")
    page.click(BOX)
    page.keyboard.type("retrybudget")
    page.click("[data-excerpt] .sb-hit-line")
    expect(page.locator("#L1[data-selected]")).to_be_visible()


def test_generate_reads_only_what_it_needs_and_macros_leave_the_book_alone(tmp_path):
    config = "plugins: [seedbook, meta, macros, only-elsewhere]\nmarkdown_extensions: [attr_list, pymdownx.snippets]"
    site = Site(tmp_path).write({"mkdocs.yml": f"site_name: A\n{config}", **PAGES})
    site.seedbook("generate")
    index = index_of(site.root / "docs")
    assert ("quokka" in index, "hidden" in index) == (True, False)
    run("zensical", "build", cwd=site.root)
    assert "drainRetryBudget" in read_page(site, "book/s/a").text
    assert "Macro Syntax Error" not in html_of(site, "book/s/a")


def test_minifying_spares_an_embed_and_excluded_pages_stay_out_of_search(tmp_path):
    line = "\tlimit   = 3\t// a  b"
    config = f"{BASE}plugins: [search, seedbook, minify: {{minify_html: true}}, exclude-search: {{exclude: [own/*]}}]"
    pages = {"docs/index.md": f"quokka\n\nbook/e/{excerpt_id([line])}/\n", "docs/own/a.md": "wombat"}
    site = Site(tmp_path).write({"mkdocs.yml": config, "seeds/a.txt": f"a.go:1:{line}\n", **pages})
    site.seedbook("build")
    assert line in unescape(re.sub("<[^>]*>", "", (site.root / "site/index.html").read_text("utf-8")))
    index = "".join(part.read_text("utf-8") for part in (site.root / "site/book/search").rglob("*.js"))
    assert ("quokka" in index, "wombat" in index) == (True, False)


def test_a_page_that_is_not_utf8_is_one_line(tmp_path):
    site = Site(tmp_path).write({"mkdocs.yml": f"{BASE}plugins: [seedbook]", "docs/index.md": "café".encode("cp1252")})
    [line] = site.seedbook("build", status=1).stderr.splitlines()
    assert "index.md: is not UTF-8" in line
