import socket
import time

import pytest
from playwright.sync_api import expect
from previews import preview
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


def test_a_preview_outlives_bad_input(site):
    relative = "markdown_extensions: [pymdownx.snippets: {base_path: !relative $config_dir}]\n"
    site.write({"mkdocs.yml": relative + (site.root / "mkdocs.yml").read_text()})
    with preview(BIN / "seedbook", site.root) as (url, log):
        site.write({"seeds/a.txt": b"\x00\x01\x02\xff" * 9})
        deadline = time.monotonic() + 60
        while "error: seeds/a.txt" not in log.read_text():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        site.write({"seeds/a.txt": "func mended() {}"})
        wait_for(f"{url}book/s/a/", "mended")
    assert not (site.root / "seedbook.lock").exists()


def test_a_taken_port_is_one_line(site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert site.seedbook("serve", "-a", address, status=1).stderr.splitlines()[-1].startswith(f"error: {address}: ")
