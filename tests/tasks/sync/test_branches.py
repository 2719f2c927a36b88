"""Verdicts as a team meets them: with branches, squashes, fresh and stale clones, and unpushed commits."""

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file

REMOTE = "https://github.com/acme/retry"
ON_BRANCH = TAKE.replace("b.tokens--", "b.tokens -= cost")
LATER = TAKE.replace("b.tokens--", "b.tokens -= weight(ctx)")
CLONES = {"the author's": None, "fresh": ["--single-branch"], "shallow": ["--depth=1"]}

pytestmark = pytest.mark.usefixtures("without_go")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"a.go": go_file(REFILL, TAKE), "b.go": go_file(PARSE)}, REMOTE)


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {})


@pytest.fixture
def cited(repo, book):
    """An edited, a new and an untouched function, added from a branch."""
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"a.go": go_file(REFILL, ON_BRANCH, JITTER), "cost.go": "package retry\n\nvar cost = defaultCost\n"})
    book.add(repo, "Budget.Take", "jitter", "refill")
    return book


def clone_of(repo, kind):
    return repo.clone("clone", *CLONES[kind]) if CLONES[kind] else repo


def statuses(items):
    return [each["status"] for each in items]


def subjects(book):
    return [[edit.commit.subject for edit in each.verdict().edits] for each in book.read()]


@pytest.mark.parametrize("kind", CLONES)
def test_a_branchs_lines_are_unmerged_for_add_sync_and_drift(cited, repo, kind):
    assert [each.verdict().status for each in cited.read()] == ["unmerged", "unmerged", "same"]
    repo.git("checkout", "-q", "main")
    repo.commit({"a.go": go_file(REFILL, TAKE.replace("b.interval", "b.pause"))}, "Pause")
    clone = clone_of(repo, kind)
    # To a shallow clone, work that never landed looks just like work that was reverted.
    unmerged, changed = (None, None) if kind == "shallow" else ("unmerged", "changed")
    drifted = cited.drift(clone, status=int(kind == "shallow"))
    assert statuses(cited.sync(clone)) == statuses(drifted) == [unmerged, unmerged, "same"]
    take = cited.read()[0]
    assert [take.verdict((line, line)).status for line in (3, 7, 10)] == ["same", changed, unmerged]


@pytest.mark.parametrize("kind", CLONES)
def test_they_are_followed_through_a_squash(cited, repo, kind):
    repo.squash("side")
    repo.commit({"a.go": go_file(REFILL.replace("min(", "least("), LATER, JITTER)}, "Weigh")
    assert statuses(cited.sync(clone_of(repo, kind))) == ["changed", "same", "changed"]
    assert subjects(cited) == ([[], [], []] if kind == "shallow" else [["Weigh"], [], ["Weigh"]])
    assert cited.read()[0].verdict().has_all_commits == (kind != "shallow")


@pytest.mark.parametrize("kind", CLONES)
@pytest.mark.parametrize(("rest", "status"), [([JITTER.replace("half", "all")], "changed"), ([], "gone")])
def test_what_the_branch_itself_changed_later_is_no_longer_unmerged(cited, repo, kind, rest, status):
    repo.commit({"a.go": go_file(REFILL, LATER, *rest)})
    repo.squash("side")
    assert statuses(cited.sync(clone_of(repo, kind)))[:2] == ["changed", status]
    assert kind == "shallow" or subjects(cited)[0] == ["Squashed"]


def test_a_rebased_branchs_own_commits_are_no_changes(repo, book):
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"a.go": go_file(REFILL, ON_BRANCH)}, "First try")
    repo.commit({"a.go": go_file(REFILL, LATER)}, "Second try")
    book.add(repo, "Budget.Take")
    repo.git("checkout", "-q", "main")
    repo.commit({"b.go": go_file(JITTER)})
    repo.git("cherry-pick", "main..side")
    repo.commit({"a.go": go_file(REFILL, LATER.replace("b.interval", "b.pause"))}, "Pause")
    book.sync(repo.clone("fresh", "--single-branch"))
    assert subjects(book) == [["Pause"]]


def test_every_commit_that_edits_a_line_is_kept_with_what_it_did(repo, book):
    book.add(repo, "Budget.Take")
    for number in (1, 2, 3):
        repo.commit(
            {"a.go": go_file(REFILL, TAKE.replace("b.tokens--", f"b.tokens -= {number}"))}, f"Spend (#{number})"
        )
    book.sync(repo)
    edits = book.read()[0].verdict((10, 10)).edits
    assert [edit.commit.pull_request for edit in edits] == [1, 2, 3]
    assert edits[2].patches[0].lines == (" ", "-\tb.tokens -= 2", "+\tb.tokens -= 3", " \treturn ctx.Err()")


def test_a_fix_beside_the_cited_lines_is_nearby(repo, book):
    [item] = book.add(repo, "a.go:13-14")
    book.write({"docs/r.md": f"# R\n\n{item['url']}\n"})
    repo.commit({"a.go": go_file(REFILL.replace("min(", "least("), TAKE)}, "Another function")
    fix = repo.commit({"a.go": go_file(REFILL, ON_BRANCH)}, "Fix")
    printed = book.run("sync", repo).stdout
    assert "r.md: 1 citation has a change nearby" in printed
    assert "No review cites" not in printed
    [item] = book.check("--upstream")
    assert (item["upstream"], item["commits"], item["nearby"]) == ("same", [], [fix])


@pytest.mark.parametrize("flags", [(), ("--depth=1",)])
def test_a_stale_clone_takes_nothing_back_unless_asked(repo, book, flags):
    book.add(repo, "Budget.Take")
    stale = repo.clone("stale", *flags)
    repo.commit({"a.go": go_file(REFILL, LATER)}, date="2099-01-01")
    book.sync(repo)
    before, done = book.files(), book.run("sync", stale)
    assert ("is behind the last sync" in done.stderr, "1 changed" in done.stdout, book.files()) == (True, True, before)
    assert statuses(book.sync(stale, "--rev", "HEAD")) == ["same"]
    assert book.read()[0].verdict().status == "same"


def test_a_clone_from_before_the_cited_commit_does_not_call_it_changed(repo, book):
    stale = repo.clone("stale")
    repo.commit({"a.go": go_file(REFILL, LATER)})
    book.add(repo, "Budget.Take")
    assert statuses(book.sync(stale)) == ["unmerged"]


def test_of_two_syncs_in_one_second_the_later_counts_after_a_merge(repo, book):
    book.add(repo, "Budget.Take")
    site = Repo(book.root, {})
    for branch in ("one", "two", "three"):
        site.git("checkout", "-q", "-b", branch, "main")
        repo.commit({"a.go": go_file(REFILL, TAKE.replace("b.tokens--", f"spend({branch})"))}, date="2099-01-01")
        book.sync(repo)
        site.commit({})
    site.git("merge", "-q", "one")
    site.git("merge", "-q", "two")
    verdict = book.read()[0].verdict((10, 10))
    assert (verdict.as_of.hash, verdict.text, len(verdict.edits)) == (repo.head, ("\tspend(three)",), 3)


def test_what_was_not_pushed_is_left_out(repo, book):
    clone = repo.clone("clone")
    book.add(clone, "Budget.Take")
    clone.commit({"a.go": go_file(REFILL, TAKE.replace("b.tokens--", 'pay("hunter2")'))})
    assert "left out 1 commit not yet pushed to origin" in book.run("sync", clone).stderr
    assert "is not pushed yet" in book.run("add", clone, "refill").stderr
    assert not any(b"hunter2" in content for content in book.files().values())
    assert statuses(book.sync(clone, "--rev", "HEAD"))[0] == "changed"


def test_a_shallow_clone_cannot_tell_a_move_from_an_old_copy(repo, book):
    repo.commit({"x/copy.go": go_file(REFILL)})
    book.add(repo, "a.go:6-9")
    repo.commit({"a.go": go_file(TAKE)})
    [item] = book.sync(repo.clone("shallow", "--depth=1"))
    assert (item["status"], "git fetch --unshallow" in item["reason"]) == (None, True)
    assert statuses(book.sync(repo)) == ["gone"]


def test_what_a_stale_clone_adds_is_not_called_unchanged_beside_a_later_sync(repo, book):
    stale = repo.clone("stale")
    stale.git("remote", "set-url", "origin", REMOTE)
    repo.commit({"a.go": go_file(REFILL, LATER)})
    book.add(repo, "refill")
    book.sync(repo)
    book.add(stale, "Budget.Take")
    refill, take = (each.verdict() for each in book.read())
    assert (refill.status, take.status, "older commit than the last sync" in take.reason) == ("same", None, True)
    assert statuses(book.sync(repo)) == ["same", "changed"]


def test_add_judges_by_upstream_where_a_fork_lags(repo, book):
    old = repo.head
    repo.git("remote", "add", "upstream", f"{REMOTE}-upstream")
    repo.git("update-ref", "refs/remotes/origin/main", old)
    repo.git("update-ref", "refs/remotes/upstream/main", repo.commit({"a.go": go_file(REFILL, LATER)}))
    book.add(repo, "Budget.Take", "--rev", old)
    assert [each.verdict().status for each in book.read()] == ["changed"]


def test_add_judges_nothing_where_nothing_was_pushed(repo, book):
    old = repo.head
    repo.git("update-ref", "refs/remotes/origin/pages", repo.git("commit-tree", "-m", "Pages", "HEAD^{tree}"))
    repo.commit({"a.go": go_file(REFILL, LATER)})
    book.add(repo, "Budget.Take", "--rev", old)
    assert not any(b"weight" in content for content in book.files().values())


def test_a_file_that_lands_renamed_and_edited_names_its_commit(repo, book):
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"k.yaml": "a: 1\nb: 2\nc: 3\n"})
    book.add(repo, "k.yaml:2")
    repo.commit({"k.yaml": None, "l.yaml": "a: 1\nb: 5\nc: 3\n"})
    repo.squash("side")
    assert (statuses(book.sync(repo)), subjects(book)) == (["changed"], [["Squashed"]])


@pytest.mark.parametrize(("path", "status"), [("b.go", "changed"), ("b_test.go", "gone")])
def test_a_function_may_become_a_method_but_not_a_tests_fake(repo, book, path, status):
    book.add(repo, "parseHeader")
    method = PARSE.replace("func parse", "func (c *client) parse")
    rewritten = "func (c *client) parseHeader(\n\tall []string,\n) int {\n\treturn c.count\n}\n"
    repo.commit({"b.go": go_file()} | {path: go_file(rewritten if status == "changed" else method)})
    assert statuses(book.sync(repo)) == [status]


def test_a_merged_hunk_that_adds_a_function_keeps_each_later_edit_apart(repo, book):
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"a.go": go_file(REFILL, TAKE, JITTER)})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Bring jitter", "side")
    book.add(repo, "--diff", "HEAD^..HEAD")
    jitter, take = JITTER.replace("half", "all"), TAKE.replace("return ctx.Err()\n}", "return nil\n}")
    repo.commit({"a.go": go_file(REFILL, TAKE, jitter)}, "Edit jitter")
    repo.commit({"a.go": go_file(REFILL, take, jitter)}, "Edit Take")
    book.sync(repo)
    edits = book.read()[0].verdict().edits
    assert [edit.commit.subject for edit in edits] == ["Edit jitter", "Edit Take"]
    for edit in edits:
        differing = [line for patch in edit.patches for line in patch.lines if line[0] != " "]
        assert differing
        assert set(differing) <= set(repo.git("show", "--format=", edit.commit.hash).split("\n"))


def test_a_hunk_that_deletes_a_file_says_why_it_is_not_judged(repo, book):
    repo.commit({"b.go": None})
    [added] = book.add(repo, "--diff", "HEAD")
    book.write({"docs/reviews/a.md": f"# A\n\n[Gone]({added['url']})\n"}).sync(repo)
    assert "those that a diff removes" in book.seedbook("check", "--upstream", "--json").stdout


def test_a_shallow_clone_does_not_call_reverted_work_unmerged(cited, repo):
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "side")
    repo.git("revert", "-m", "1", "--no-edit", "HEAD")
    assert statuses(cited.drift(clone_of(repo, "shallow"), status=1)) == [None, None, "same"]
    assert statuses(cited.drift(repo, status=1)) == ["changed", "gone", "same"]


def test_a_sync_with_the_branch_checked_out_still_calls_its_lines_unmerged(cited, repo):
    clone = repo.clone("clone")
    clone.git("remote", "set-head", "origin", "main")
    assert clone.git("branch", "--show-current") == "side"
    assert statuses(cited.sync(clone)) == ["unmerged", "unmerged", "same"]
