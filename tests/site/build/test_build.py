import re
import resource
import shutil
import subprocess
import time

import pytest
from crawling import dead_links, read_page
from sites import BIN, REPOSITORY, Site, run

SEED = "func drainRetryBudget() {\n\tspend()\n}\n"


def snapshot(root, *folders):
    """The sitemap holds today's date, which a run at midnight would see change."""
    files = [path for folder in folders for path in (root / folder).rglob("*") if path.is_file()]
    return {path.relative_to(root): path.read_bytes() for path in files if not path.name.startswith("sitemap")}


def go_file(functions):
    return "package p\n\n" + "".join(f"func step{n}() {{\n\tshared{n % 7}Helper({n})\n}}\n\n" for n in range(functions))


def test_every_way_of_building_gives_the_same_bytes(site):
    site.write({"seeds/a.txt": SEED})
    results = []
    for command in (["seedbook", "build"], ["mkdocs", "build"], ["python", REPOSITORY / "scripts/build.py"]):
        run(*command, "--strict", cwd=site.root)
        results.append(snapshot(site.root, "."))
        for folder in ("site", "docs/book"):
            shutil.rmtree(site.root / folder)
        (site.root / "seedbook.lock").unlink()
    assert results[0] == results[1] == results[2]
    run("seedbook", "generate", "-f", site.root / "mkdocs.yml")
    assert snapshot(site.root, ".") == {
        path: content for path, content in results[0].items() if path.parts[0] != "site"
    }


def test_a_build_is_one_line_and_rewrites_nothing_that_did_not_change(site):
    done = site.write({"seeds/a.txt": SEED}).seedbook("build")
    assert re.fullmatch(
        r"site: 1 excerpt from 1 seed, seedbook\.lock updated, in [\d.]+ s\n", done.stdout + done.stderr
    )
    files = [site.root / "seedbook.lock", *(site.root / "docs/book").rglob("*")]
    times = [path.stat().st_mtime_ns for path in files]
    site.build()
    assert [path.stat().st_mtime_ns for path in files] == times


def test_only_what_seedbook_wrote_is_deleted(site):
    site.write({"seeds/a.txt": SEED, "docs/book/mine.txt": "mine"})
    assert site.seedbook("build", status=1).stderr.startswith("error: docs/book: ")
    site.write({"docs/book/mine.txt": None}).build()
    site.write({"docs/book/s/a/mine.txt": "mine", "seeds/a.txt": None}).build()
    assert [path.name for path in (site.root / "docs/book/s").rglob("*.*")] == ["mine.txt"]
    assert not [data for data in snapshot(site.root, ".").values() if b"drainRetryBudget" in data]
    site.write({"docs/book/s/b/index.md": "mine", "seeds/b.txt": SEED})
    assert site.seedbook("build", status=1).stderr.startswith("error: docs/book/s/b/index.md: ")
    assert (site.root / "docs/book/s/b/index.md").read_text() == "mine"


def test_a_missing_seeds_folder_is_an_error_once_something_was_published(site):
    (site.root / "seeds").rmdir()
    site.build("--strict").write({"seeds/a.txt": SEED}).build()
    shutil.rmtree(site.root / "seeds")
    assert site.seedbook("build", status=1).stderr.startswith("error: seeds: ")


@pytest.mark.parametrize(
    ("files", "flag", "message"),
    [
        ({"seeds/b.txt": b"\x00\x01\x02\xff" * 9}, "--offline", "seeds/b.txt: "),
        ({"seeds/b.txt.notes.md": "# Lost"}, "--strict", "seeds/b.txt.notes.md: "),
        ({"seeds/b.txt": "var b int"}, "--locked", "seedbook.lock: out of date"),
    ],
)
def test_a_refused_build_says_why_and_changes_nothing(site, files, flag, message):
    before = snapshot(site.write({"seeds/a.txt": SEED}).build().write(files).root, ".")
    (line,) = site.seedbook("build", flag, status=1).stderr.splitlines()
    assert line.startswith(f"error: {message}")
    assert snapshot(site.root, ".") == before


@pytest.mark.parametrize(
    ("plugins", "message"),
    [
        ("[search]", "add `- seedbook`"),
        ("[seedbook: {seed: a}]", "no such option; there are seeds, glossary, forges"),
        ("[seedbook: {seeds: 3}]", "option 'seeds'"),
        ("[seedbook: {seeds: nowhere}]", "nowhere: "),
        ("[seedbook: {seeds: site/seeds}]", "overlaps site/"),
        ("[seedbook: {glossary: terms.yml}]", "names terms.yml, which is no file"),
        ("[seedbook: {forges: {git.example.com: svn}}]", "gitlab"),
        ("[seedbook", "mkdocs.yml: "),
    ],
)
def test_bad_settings_are_one_line(site, plugins, message):
    site.write({"mkdocs.yml": f"site_name: A\ntheme: material\nplugins: {plugins}\n"})
    (line,) = site.seedbook("build", status=1).stderr.splitlines()
    assert message in line


def test_a_missing_site_and_wrong_usage_differ_in_exit_status(tmp_path):
    assert "seedbook init" in Site(tmp_path).seedbook("build", status=1).stderr
    Site(tmp_path).seedbook("build", "--fast", status=2)


def test_after_a_killed_build_or_a_full_disk_the_next_is_clean(site, tmp_path):
    site.write({"seeds/a.go": go_file(400), "seeds/b.txt": SEED})
    with subprocess.Popen([BIN / "seedbook", "build"], cwd=site.root) as build:
        while not any((site.root / "docs/book").glob("e/*/index.md")):
            assert build.poll() is None
            time.sleep(0.005)
        build.kill()
    assert build.returncode < 0
    site.write({"seeds/a.go": go_file(30).replace("step", "stage")})
    inputs = snapshot(site.root, "seeds"), (site.root / "seedbook.lock").read_bytes()

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    full = subprocess.run([BIN / "seedbook", "build"], cwd=site.root, preexec_fn=small_disk, capture_output=True)
    assert (full.returncode, full.stderr) == (1, b"error: seedbook.lock: File too large\n")
    assert (snapshot(site.root, "seeds"), (site.root / "seedbook.lock").read_bytes()) == inputs

    site.seedbook("generate")
    shutil.rmtree(site.root / "docs/book/e")
    full = subprocess.run([BIN / "seedbook", "generate"], cwd=site.root, preexec_fn=small_disk, capture_output=True)
    assert re.fullmatch(rb"error: docs/book/e/\w+/index.md: File too large\n", full.stderr)

    shutil.copytree(site.root, tmp_path / "clean", ignore=shutil.ignore_patterns("book", "site"))
    assert snapshot(site.build().root, ".") == snapshot(Site(tmp_path / "clean").build().root, ".")


def test_long_lists_come_in_parts_that_link_up(site):
    seeds = {f"seeds/{n}.txt": f"var only{n} int" for n in range(65)}
    site.write({"seeds/a.go": go_file(420), "seeds/long.txt": "x := 1\n" * 1000, **seeds}).build("--strict")
    for folder in ("seeds/2", "symbols/2"):
        assert "Parts of this list" in [
            values.get("aria-label") for _, values in read_page(site, f"book/{folder}").tags
        ]
    assert len(list((site.root / "site/book/s").glob("a-go--*"))) == 9
    assert len(read_page(site, "book/s/long").lines) == 300
    assert dead_links(site.root / "site") == []


def test_one_page_lists_every_occurrence_with_its_notes(site):
    notes = "## Second title\n\n> drainRetryBudget\n\nOrigin: retry/b.go:40\n\nSecond note.\n\n> spend\n\nOn a line."
    site.write({"seeds/a.txt": SEED, "seeds/b.txt": SEED.replace("\t", "  "), "seeds/b.txt.notes.md": notes}).build()
    first, second = site.excerpts()
    assert first["id"] == second["id"]
    page = read_page(site, f"book/e/{first['id']}")
    assert page.lines["L2"] == "\tspend()"
    for text in ("b.txt", "Second title", "retry/b.go", "Second note.", "On a line."):
        assert text in page.text


def test_an_offline_site_links_to_files(site):
    site.write({"seeds/a.go": go_file(9)}).build("--offline")
    assert dead_links(site.root / "site", folders_have_indexes=False) == []


@pytest.mark.parametrize("setting", ["", "site_url: https://example.com/team/seeds/\n"])
def test_under_a_sub_path_even_a_dead_link_keeps_its_styles_and_links(site, host, page, setting):
    site.write({"mkdocs.yml": setting + (site.root / "mkdocs.yml").read_text(), "seeds/a.txt": SEED}).build()
    assert dead_links(site.root / "site", "/team/seeds/") == []
    url = host(site, "/team/seeds/")
    page.goto(f"{url}book/e/000000000000/")
    assert page.eval_on_selector(".md-header", "header => getComputedStyle(header).position") == "sticky"
    page.get_by_role("link", name="Browse the seeds").click()
    page.wait_for_url(f"{url}book/")


def test_many_seeds_keep_their_order_and_their_warnings(site):
    seeds = {f"seeds/{number:02}.txt": f"var only{number} int" for number in range(40)}
    done = site.write({**seeds, "seeds/31.txt.notes.md": "## Lost\n\n> nowhere\n"}).seedbook("build")
    assert [(f"seeds/{each['seed']}", each["text"]) for each in site.excerpts()] == list(seeds.items())
    assert done.stderr.startswith("warning: seeds/31.txt.notes.md:3: ")
