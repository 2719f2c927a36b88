"""The verdict beside the code: its commits, the selected lines, and the addresses of Now and Difference."""

import pytest
from books import book_of, excerpt
from crawling import Document
from histories import edited, function
from playwright.sync_api import expect
from repositories import Book, Repo
from sites import hosted

from seedbook.base.core.origin import Origin
from seedbook.base.core.readings import Original, Row
from seedbook.base.core.trails import Change, Passage, Step, Trail
from seedbook.base.core.upstream import Context, Synced
from seedbook.base.core.urls import Urls
from seedbook.base.core.verdicts import Commit
from seedbook.history.citations.checked import Checked, SignOff
from seedbook.site.render.listing import View, excerpt_html

REMOTE = "https://github.com/acme/oven"
BAKE = function("bake", 12)
SUBJECTS = ["Fix a typo", "Heat <b>first</b>", "Cool down (#12)"]
NOW = edited(edited(BAKE, 8, "\theat(2)"), 12, "\tcool()")


class History:
    """The book has `bake` at lines 3–17, and the diff that added it. Three commits then edit it, and move it down."""

    def __init__(self, folder):
        repo, book = Repo(folder / "repo", {"a.go": "package oven\n"}, REMOTE), Book(folder / "book", {})
        first = repo.commit({"a.go": "package oven\n\n" + "\n".join(BAKE) + "\n"}, "Learn to bake")
        self.id, self.hunk = book.add(repo, "bake")[0]["id"], book.add(repo, "--diff", first, to="diff.txt")[0]["id"]
        forms = [edited(BAKE, 8, "\theat(1)"), edited(BAKE, 8, "\theat(2)"), NOW]
        self.commits = [
            repo.commit({"a.go": "package oven\n\nvar hot bool\n\n" + "\n".join(form) + "\n"}, subject)
            for form, subject in zip(forms, SUBJECTS, strict=True)
        ]
        self.file, self.root, self.url = f"{REMOTE}/blob/{repo.head}/a.go", book.root, ""
        cited = (f"[Lines](../book/e/{self.id}/{lines})" for lines in ("#L2-L3", "#L7-L8"))
        book.write({"docs/reviews/a.md": "\n\n".join(["# Ovens", *cited])}).sync(repo)
        book.build("--strict")


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    made = History(tmp_path_factory.mktemp("verdicts"))
    with hosted(made.root / "site") as made.url:
        yield made


def copied(page, within, name):
    within.get_by_role("button", name=name, exact=True).click()
    expect(page.locator(".sb-toast")).to_contain_text(f"{name.partition(' ')[2].capitalize() or 'Code'} copied")
    return page.evaluate("navigator.clipboard.readText()")


def test_every_commit_shows_with_its_link_and_on_demand_what_it_did(page, history):
    page.goto(f"{history.url}book/e/{history.id}/")
    for subject, commit in zip([*SUBJECTS[:2], "Cool down"], history.commits, strict=True):
        expect(page.get_by_role("link", name=subject)).to_have_attribute("href", f"{REMOTE}/commit/{commit}")
    expect(page.get_by_role("link", name="#12")).to_have_attribute("href", f"{REMOTE}/pull/12")
    page.get_by_title("What it did").nth(1).click()
    expect(page.locator(".sb-patch :is(.sb-removed, .sb-added):visible")).to_have_text(["heat(1)", "heat(2)"])
    assert page.locator("[data-commit]").count() == 0


def test_selected_lines_get_their_own_verdict_beside_them(page, history):
    page.goto(f"{history.url}book/e/{history.id}/#L1-L2")
    verdict = page.locator(".sb-selected-verdict:has(+ .sb-line [data-selected])")
    expect(verdict).to_have_text("Selected lines 3–4. The same text is now at lines 5–6. Changed nearby.")
    expect(verdict).to_be_in_viewport()
    expect(verdict.get_by_role("link")).to_have_attribute("href", f"{history.file}#L5-L6")
    page.locator('[data-line="9"]').click(modifiers=["Shift"])
    expect(verdict).to_have_text("Selected lines 3–11. Changed upstream.")
    assert page.locator("[data-upstream]").count() == 1


def test_a_hunk_names_its_own_commit_before_the_later_ones(page, history):
    page.goto(f"{history.url}book/e/{history.hunk}/")
    expect(page.locator(".sb-excerpt a[href*='/commit/']").first).to_have_text("Learn to bake")


def test_a_view_has_an_address_and_can_be_copied_and_cited(page, history):
    own = f"{history.url}book/e/{history.id}/"
    page.goto(f"{own}#L2")
    page.get_by_label("Now").check()
    assert page.url == copied(page, page, "Copy link") == f"{own}#now"
    assert copied(page, page, "Copy") == "\n".join(NOW)
    assert f"]({history.file}#L5-L19):\n\n```go\n{NOW[0]}\n" in copied(page, page, "Copy citation")
    page.evaluate("location.hash = 'L3'")
    expect(page.locator("[data-selected]")).to_be_visible()


def test_a_view_in_a_review_opens_by_its_address_and_outlasts_its_embed(page, history):
    page.goto(f"{history.url}reviews/a/")
    embed = page.locator("[data-embed]").last
    embed.get_by_label("Difference").check()
    page.reload()
    assert copied(page, embed, "Copy link") == page.url
    assert copied(page, embed, "Copy") == f" {BAKE[6]}\n-{BAKE[7]}\n+\theat(2)"
    page.goto(page.url.replace("-e2-", "-e9-"), wait_until="commit")
    expect(page).to_have_url(f"{history.url}book/e/{history.id}/#difference")
    expect(page.get_by_label("Difference")).to_be_checked()


def test_lines_that_stand_in_a_changed_declaration_list_its_commits(page, history):
    page.goto(f"{history.url}reviews/a/")
    verdict = page.locator('[data-embed] [data-upstream="moved"]')
    expect(verdict).to_contain_text("Changed nearby")
    verdict.get_by_text("3 commits nearby").click()
    expect(verdict.locator("li:visible")).to_have_count(3)
    assert "Unchanged" not in verdict.text_content()


def verdict_html(trail, checked=()):
    origin = Origin("a.go", (1, 1), "c0ffee1", REMOTE)
    synced = Synced(origin, ((1, "a()"),), Commit("f00d", "2026-01-31", "Last"), trail, Context(), None)
    book = book_of(excerpt("a()", origin, synced=synced))
    return excerpt_html(book, book.contents["a.txt"][0], Urls(True), View(checked=Checked(checked)))


KEPT = Original(1, ("a|",)), ((Row(1, (1, 1)),),), (Passage("a.go", (1, 1)),)


@pytest.mark.parametrize(
    ("trail", "status", "words"),
    [
        (Trail(*KEPT, has_all_commits=True), "same", "Unchanged upstream as of f00d, 2026-01-31."),
        (Trail(*KEPT), "same", "The lines themselves stand upstream as of f00d, 2026-01-31. Commits may be missing."),
        (Trail(), "gone", "Removed upstream as of f00d, 2026-01-31. Commits may be missing."),
        (Trail(unmerged=((1, 1),)), "unmerged", "From a branch that is not merged as of f00d, 2026-01-31."),
        (Trail(reason="the clone is <shallow>; run `git fetch`"), "unknown", "Not judged: the clone is <shallow>."),
    ],
)
def test_each_status_has_its_words(trail, status, words):
    page = Document(str(verdict_html(trail)))
    assert [values["data-upstream"] for _, values in page.tags if "data-upstream" in values] == [status]
    assert words in page.text


def test_a_checked_commit_folds_away_and_its_remark_shows(page):
    commits = [Commit(f"abcd{n}", "2026-01-01", f"Edit {n}", n) for n in (1, 2)]
    steps = tuple(Step(commit, (Change(commit, reaches=((1, 1),)),)) for commit in commits)
    trail, first = Trail(steps=steps, has_all_commits=True), SignOff("abcd1", "Fixes <race> B", 1)
    page.set_content(verdict_html(trail, [first]))
    shown = page.locator("[data-upstream]").inner_text()
    assert [text in shown for text in ("Fixes <race> B", "Edit 1", "Edit 2", "and signed off")] == [
        True,
        False,
        True,
        False,
    ]
    assert "Removed upstream, and signed off" in verdict_html(trail, [first, SignOff("abcd2", "", 2)])
