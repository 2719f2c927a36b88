import shutil
import socket
import time

import pytest
from playwright.sync_api import expect
from previews import preview
from searching import open_search
from sites import BIN

from scripts.serving import wait_for


@pytest.mark.parametrize("program", ["seedbook", "mkdocs"])
def test_an_edit_reloads_the_page_once_and_leaves_the_lock_alone(site, page, program):
    lock = (site.write({"seeds/a.txt": "func first() {}"}).build().root / "seedbook.lock").read_bytes()
    old_id = site.excerpts()[0]["id"]
    with preview(BIN / program, site.root) as (url, log):
        page.goto(f"{url}book/s/a/")
        for name in ("second", "third"):
            site.write({"seeds/a.txt": f"func {name}() {{}}"})
            expect(page.locator(".sb-text")).to_have_text(f"func {name}() {{}}", timeout=60_000)
        wait_for(f"{url}book/e/{old_id}", "sb-page")
        time.sleep(2)
        assert log.read_text().count("1 excerpt from 1 seed") == 3
    assert (site.root / "seedbook.lock").read_bytes() == lock


def test_a_preview_shows_bad_input_until_it_is_mended_and_outlives_its_seeds_folder(site, page):
    relative = "markdown_extensions: [pymdownx.snippets: {base_path: !relative $config_dir}]\n"
    site.write({"mkdocs.yml": relative + (site.root / "mkdocs.yml").read_text(), "seeds/a.txt": "func first() {}"})
    with preview(BIN / "seedbook", site.root) as (url, log):
        page.goto(f"{url}book/s/a/")
        site.write({"seeds/a.txt.notes.md": "---\nby: [\n---\n"})
        expect(page.locator("pre")).to_contain_text("seeds/a.txt.notes.md", timeout=60_000)
        assert log.read_text().count("error: seeds/a.txt.notes.md") == 1
        site.write({"seeds/a.txt.notes.md": "> func first(\n\nNo heading picks it.\n"})
        expect(page.locator(".sb-notice")).to_contain_text("notes.md:1: this quote of the code", timeout=60_000)
        shutil.rmtree(site.root / "seeds")
        expect(page.locator(".sb-notice")).to_have_count(0, timeout=60_000)
        site.write({"seeds/a.txt": "func back() {}"})
        wait_for(f"{url}book/s/a/", "back")
        site.write({"seeds/a.txt": "func mended() {}", "docs/new.md": "# Mended too"})
        wait_for(f"{url}book/s/a/", "mended")
        wait_for(f"{url}new/", "Mended too")
        open_search(page, url, "mended")
        expect(page.locator("[data-total]")).to_have_text("1 excerpt and 1 other page found.")
    assert not (site.root / "seedbook.lock").exists()


def test_a_taken_port_is_one_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert site.seedbook("serve", "-a", address, status=1).stderr.splitlines()[-1].startswith(f"error: {address}: ")
