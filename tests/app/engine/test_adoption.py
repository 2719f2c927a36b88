"""A new team's first minutes: installing, starting, joining an existing site, and leaving Material."""

import subprocess
import sysconfig
import venv

from crawling import dead_links, read_page
from playwright.sync_api import expect
from previews import preview
from sites import REPOSITORY, Site, run

from scripts.serving import wait_for

SEED = 'func drainRetryBudget() {\n\tspend("<b>{{ x }}</b>")\n\n\trefill()\n}\n'
EXISTING_SITE = """\
site_name: Handbook
site_url: https://example.com/
theme: {name: material, font: false, palette: {primary: pink}, features: [navigation.instant]}
plugins: [search, seedbook: {seeds: code, glossary: terms.yml}]
nav: [Welcome: index.md, On call: oncall.md]
"""


def search(page, query):
    boxes = page.locator("input:not([type=checkbox], [type=radio]):visible")
    expect(boxes).to_have_count(1)
    boxes.fill(query)


def test_from_a_wheel_to_a_preview(tmp_path):
    run("python", "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, REPOSITORY)
    environment = tmp_path / "environment"
    venv.create(environment, symlinks=True)
    (wheel,) = tmp_path.glob("*.whl")
    run("pip", "--python", environment / "bin/python", "install", "--no-deps", "--no-index", wheel)
    # The dependencies are borrowed, so that the test needs no network; the checkout's source is not among them.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    where = subprocess.check_output([environment / "bin/python", "-c", "import seedbook; print(seedbook.__file__)"])
    assert where.decode().startswith(str(packages))

    seedbook, site = environment / "bin/seedbook", Site(tmp_path / "team")
    assert run(seedbook, "--version").stdout.startswith("seedbook, version ")
    run(seedbook, "init", site.root)
    with preview(seedbook, site.root) as (url, _):
        wait_for(url, "No seeds yet")
        site.write({"seeds/retry.txt": SEED})
        wait_for(url, "1 excerpt")
        wait_for(f"{url}book/s/retry/", "refill")


def test_init_overwrites_nothing(tmp_path):
    mine = {"mkdocs.yml": "site_name: Mine\n", "docs/index.md": "# Mine\n", ".gitignore": "mine\n", "seeds/a.txt": "a"}
    Site(tmp_path).write(mine).seedbook("init")
    assert {name: (tmp_path / name).read_text() for name in mine} == mine


def test_init_leaves_a_readme_as_the_home_page(tmp_path):
    Site(tmp_path).write({"docs/README.md": "# Mine\n"}).seedbook("init")
    assert not (tmp_path / "docs/index.md").exists()


def test_a_blogs_posts_are_found_where_they_are_published_and_its_drafts_never(tmp_path):
    post = "---\ndate: 2024-01-02\ndraft: {}\n---\n# {}\n".format
    site = Site(tmp_path).write(
        {
            "mkdocs.yml": "site_name: A\ntheme: material\nplugins: [blog, seedbook]\n",
            "docs/index.md": "# A\n",
            "docs/blog/posts/a.md": post("false", "Hello"),
            "docs/blog/posts/b.md": post("true", "Okapi"),
        }
    )
    index = "".join(path.read_text("utf-8") for path in (site.build().root / "site/book/search").rglob("*.js"))
    assert "blog/2024/01/02/hello/" in index
    assert "okapi" not in index.lower()


def test_an_empty_site_builds_strictly_and_says_so(site):
    assert "No seeds yet" in read_page(site.build("--strict"), "").text
    assert dead_links(site.root / "site") == []


def test_an_existing_site_keeps_its_navigation_palette_pages_and_one_search_box(tmp_path, host, page):
    files = {
        "mkdocs.yml": EXISTING_SITE,
        "docs/index.md": "# Welcome\n",
        "docs/oncall.md": "# On call\n\nCarry the pager.\n",
        "code/retry.txt": SEED,
        "terms.yml": "- {name: Refill, pattern: refill, text: Tokens come back.}",
    }
    site = Site(tmp_path).write(files).build("--strict")
    link = f"[the budget](book/e/{site.excerpts()[0]['id']}/index.md#L2)"
    run("mkdocs", "build", "--strict", cwd=site.write({"docs/index.md": f"# Welcome\n\n{link}\n"}).root)
    page.goto(host(site))
    top_level = page.locator(".md-nav--primary > .md-nav__list > li > .md-nav__link:visible")
    assert [text.strip() for text in top_level.all_inner_texts()] == ["Welcome", "On call", "Seeds"]
    page.get_by_role("link", name="the budget").click()
    expect(page.locator("[data-selected]")).to_have_id("L2")
    expect(page.locator("body")).to_have_attribute("data-md-color-primary", "pink")
    expect(top_level).to_have_count(3)
    expect(page.locator(".sb-idiom")).to_contain_text("Tokens come back.")
    search(page, "pager")
    expect(page.locator(".md-header a[href*=oncall]").first).to_be_visible()
    search(page, "RetryBudget")
    expect(page.locator("[data-excerpt]")).to_have_count(1)


def test_zensical_builds_the_book_with_its_code_search_links_and_forwarding(site, host, page):
    old_id = site.write({"seeds/retry.txt": SEED}).build().excerpts()[0]["id"]
    edited = SEED.replace("\tspend", "\tlock()\n\tspend")
    site.write({"seeds/retry.txt": edited, "seeds/retry.txt.notes.md": "## A <b> & c\n\n> lock()\n"}).seedbook(
        "generate"
    )
    run("zensical", "build", "--clean", cwd=site.root)
    assert "zensical" in read_page(site, "").meta["generator"]
    url = host(site)
    page.goto(f"{url}book/e/{old_id}/#L2-L4")
    expect(page.locator("[data-selected]")).to_have_count(3)
    assert page.url.endswith("#L3-L5")
    assert page.locator(".sb-text").all_text_contents() == edited.splitlines()
    assert page.locator("#L1 .k").text_content() == "func"
    assert page.title().startswith("A <b> & c")
    page.locator(".sb-number[data-line='2']").click()
    expect(page.locator("[data-selected]")).to_have_id("L2")
    page.goto(url)
    search(page, "RetryBudget")
    page.locator("[data-excerpt] a, a[data-excerpt]").first.click()
    expect(page.locator("[data-selected]")).to_have_id("L1")
