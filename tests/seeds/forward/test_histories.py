"""Every link ever issued, followed through random histories of a book."""

import json
import shutil
from collections import Counter

import pytest
from histories import RandomHistory, after, as_markdown, texts
from playwright.sync_api import expect

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.urls import book_links, line_fragment
from seedbook.seeds.forward.fates import fates_of, forwarded
from seedbook.seeds.store.lock import read_lock, write_lock

BUILDS = 10


def stripped(lines):
    return [line.strip() for line in lines]


def verdicts(history, changes_per_build, lock_path):
    """After each build, each link's verdict, its lines, and the excerpts that the book then has."""
    write_lock(lock_path, after(history.book))
    for _ in range(BUILDS):
        history.issue_links()
        for _ in range(changes_per_build):
            history.change()
        lock = after(history.book, lock=read_lock(lock_path))
        assert after(history.book, lock=lock) == lock
        write_lock(lock_path, lock)
        fates = fates_of(lock)
        excerpts = {excerpt_id(texts(lines)): texts(lines) for lines in history.excerpts}
        for id_, lines, cited in history.links:
            assert set(fates[id_].successors) <= excerpts.keys()
            yield id_, lines, cited, forwarded(fates[id_], lines), excerpts


@pytest.mark.parametrize("changes_per_build", [1, 4, 12])
def test_no_link_is_dead_or_shows_other_code_without_saying_so(tmp_path, changes_per_build):
    seen = Counter()
    for seed in range(12):
        for _, _, cited, verdict, excerpts in verdicts(RandomHistory(seed), changes_per_build, tmp_path / "lock"):
            seen[verdict.status] += 1
            if verdict.status in ("ok", "moved"):
                assert stripped([excerpts[verdict.key][n - 1] for n in verdict.numbers]) == stripped(texts(cited)), seed
    assert seen.keys() == {"ok", "moved", "changed", "gone"}


def test_with_one_change_a_build_lines_that_stand_are_found_and_deleted_ones_are_gone(tmp_path):
    for seed in range(25):
        history = RandomHistory(seed)
        for _, lines, cited, verdict, _ in verdicts(history, 1, tmp_path / "lock"):
            home = next((excerpt for excerpt in history.excerpts if cited[0] in excerpt), [])
            if home and home[home.index(cited[0]) :][: len(cited)] == cited:
                assert verdict.status in ("ok", "moved"), seed
            elif not lines and not any(line in excerpt for excerpt in history.excerpts for line in cited):
                assert verdict.status in ("ok", "gone"), seed


@pytest.mark.parametrize("seed", [2, 3])
def test_the_browser_agrees_with_check(site, host, page, seed):
    history, lock = RandomHistory(seed), None
    for _ in range(BUILDS):
        lock = after(history.book, lock=lock)
        history.issue_links()
        for _ in range(3):
            history.change()
    write_lock(site.root / "seedbook.lock", lock)
    shutil.rmtree(site.root / "seeds")
    site.write({f"seeds/{name}": as_markdown(excerpts) for name, excerpts in history.book.items() if excerpts})
    url = host(site.build())
    fates = fates_of(read_lock(site.root / "seedbook.lock"))
    links = {f"{url}book/e/{id_}/{line_fragment(lines) if lines else ''}": cited for id_, lines, cited in history.links}
    site.write({"review.md": "\n".join(links)})
    findings = json.loads(site.seedbook("check", "review.md", "--json", status=1).stdout)
    assert [finding["url"] for finding in findings] == list(links)
    assert all(page.request.get(link).ok for link in {link.partition("#")[0] for link in links})

    for status, count in {"ok": 1, "moved": 3, "changed": 3, "gone": 1}.items():
        for finding in history.random.choices([f for f in findings if f["status"] == status], k=count):
            page.goto("about:blank")
            page.goto(finding["url"], wait_until="commit")
            if status == "gone":
                expect(page.locator("h1")).to_have_text("This excerpt is gone")
                continue
            page.get_by_role("button", name="Copy", exact=True).wait_for()
            told = page.locator(".sb-link-notice").evaluate_all("all => all.map(notice => notice.dataset.status)")
            assert told == ([] if status == "ok" else [status])
            shown = page.locator("[data-selected]" if "#" in page.url or told else ".sb-text").all_text_contents()
            cited = stripped(texts(links[finding["url"]]))
            assert Counter(stripped(shown)) <= Counter(cited) if status == "changed" else stripped(shown) == cited
            ((_, link),) = book_links(finding["url"])
            _, key, numbers = forwarded(fates[link.id], link.lines)
            assert (page.locator(".sb-excerpt").get_attribute("data-id"), len(shown)) == (key, len(numbers))
            if status == "moved":
                assert finding["new_url"] == page.evaluate("location.origin + location.pathname + location.hash")
