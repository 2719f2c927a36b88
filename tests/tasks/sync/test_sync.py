"""`seedbook sync`: what it says of any cited lines, and what it leaves alone."""

import json
import shutil

import pytest
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, as_grep, go_file

from seedbook.base.git.repository import Repository
from seedbook.seeds.store import upstream
from seedbook.tasks.sync.context import MOST_CONTEXT_LINES

REMOTE = "https://github.com/acme/retry"
SPENT = TAKE.replace("b.tokens--", "b.tokens -= cost")
SIGNATURE, LOCKING, LOOP, SPENDING, WHOLE = (2, 2), (3, 4), (6, 8), (10, 10), (1, 12)


@pytest.fixture(autouse=True)
def quick(without_go):
    """Names have tests of their own."""


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {"a.go": go_file(REFILL, TAKE), "b.go": go_file(PARSE)}, REMOTE)


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {"a.txt": TAKE})


def verdicts(book, *ranges):
    found = [book.read()[0].verdict(lines) for lines in ranges]
    return [(each.status, each.edits[0].commit.subject if each.edits else None) for each in found]


def test_lines_are_judged_alone_each_with_the_first_commit_that_changed_it(book, repo):
    origin = repo.head
    book.sync(repo)
    repo.commit({"a.go": go_file(TAKE, REFILL)}, "Reorder")
    first = repo.commit({"a.go": go_file(SPENT, REFILL)}, "Spend a cost")
    repo.commit({"a.go": go_file(SPENT.replace("\tb.mu.Lock()\n\tdefer b.mu.Unlock()\n", ""))}, "Drop the lock")
    repo.commit({"a.go": go_file(SPENT.replace("\tb.mu.Lock()\n\tdefer b.mu.Unlock()\n", "").replace("cost", "1"))})
    [item] = book.sync(repo)
    assert (item["status"], item["changed_in"]) == ("changed", first)
    assert item == book.drift(repo, status=1)[0] | {"changed_in": first}
    assert verdicts(book, SIGNATURE, LOCKING, LOOP, SPENDING) == [
        ("moved", None),
        ("gone", "Drop the lock"),
        ("moved", None),
        ("changed", "Spend a cost"),
    ]
    now = book.read()[0].verdict(SPENDING)
    assert (now.text, now.now.lines, now.as_of.hash) == (("\tb.tokens -= 1",), (13, 13), repo.head)
    assert book.read()[0].origin.commit == origin


def test_an_insertion_changes_only_the_ranges_around_it(book, repo):
    book.sync(repo)
    again = "\tfor b.tokens == 0 {\n\t\tb.borrow()\n\t}\n\n"
    repo.commit({"a.go": go_file(REFILL, TAKE.replace("\tfor", again + "\tfor"))}, "Borrow")
    book.sync(repo)
    assert verdicts(book, LOCKING, LOOP, (4, 10)) == [("same", None), ("moved", None), ("changed", "Borrow")]


def test_the_commit_is_the_one_on_the_branch_and_is_found_across_two_renames(book, repo):
    repo.git("branch", "early")
    repo.commit({"b.go": go_file(JITTER)})
    book.sync(repo)
    repo.git("checkout", "-q", "early")
    repo.commit({"a.go": go_file(REFILL, SPENT)}, "Spend a cost")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Merge", "early")
    repo.commit({"a.go": None, "x/a.go": go_file(REFILL, SPENT)}, "Move")
    repo.commit({"x/a.go": go_file(REFILL, SPENT.replace("b.interval", "b.pause"))}, "Pause")
    repo.commit({"x/a.go": go_file(REFILL), "x/take.go": go_file(SPENT.replace("b.interval", "b.pause"))}, "Split")
    assert book.sync(repo)[0]["now"] == {"path": "x/take.go", "lines": [6, 17]}
    assert verdicts(book, LOCKING, LOOP, SPENDING) == [
        ("moved", None),
        ("changed", "Pause"),
        ("changed", "Spend a cost"),
    ]


def test_a_body_is_followed_into_the_function_that_took_it_over(book, repo):
    book.sync(repo)
    wrapper = TAKE.split("\t")[0] + "\treturn b.TakeSome(ctx, 1)\n}\n"
    repo.commit({"a.go": go_file(wrapper, SPENT.replace("Take", "TakeSome"))}, "Wrap")
    assert book.sync(repo)[0]["now"]["lines"] == [6, 22]
    assert verdicts(book, LOCKING, LOOP, SPENDING) == [("same", None), ("same", None), ("changed", "Wrap")]


def test_one_edited_line_is_followed_through_a_rename_of_its_function(book, repo):
    book.write({"seeds/a.txt": "\tb.tokens--\n"}).sync(repo)
    repo.commit({"a.go": go_file(SPENT.replace("Take", "Grab"))})
    assert [(item["status"], item["now"]["lines"]) for item in book.sync(repo)] == [("changed", [15, 15])]


def test_code_that_is_put_between_two_declarations_removes_neither(book, repo):
    book.write({"seeds/a.txt": as_grep("a.go", 6, f"{REFILL}\n{TAKE}")}).sync(repo)
    repo.commit({"a.go": go_file(REFILL, "func long() {\n" + "\tstep()\n" * 90 + "}\n", TAKE)}, "Insert")
    [item] = book.sync(repo)
    assert (item["now"]["lines"], "\n-" in item["diff"]) == ([6, 115], False)
    assert verdicts(book, (3, 6), (5, 6), (1, 4)) == [("changed", "Insert"), ("moved", None), ("same", None)]


def test_history_is_searched_once_for_what_it_lacks(book, repo, monkeypatch):
    book.write({"seeds/a.txt": JITTER})
    repo.commit({"b.go": None})
    book.sync(repo)
    commit = repo.commit({"c.go": go_file(JITTER)})
    repo.commit({"c.go": None})
    steps, changes = [], Repository.changes
    monkeypatch.setattr(Repository, "changes", lambda *given: steps.append(len(given[1])) or changes(*given))
    book.sync(repo)
    assert (steps[0], book.read()[0].origin.commit) == (2, commit)


def test_a_change_that_a_merge_threw_away_is_not_blamed(book, repo):
    book.sync(repo)
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"a.go": go_file(REFILL, SPENT.replace("cost", "2"))}, "Experiment")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "-s", "ours", "-m", "Merge", "side")
    commit = repo.commit({"a.go": go_file(REFILL, SPENT)})
    assert book.sync(repo)[0]["changed_in"] == commit


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"a.go": go_file(REFILL, TAKE.replace("Take", "Borrow"))}, "gone"),
        ({"a.go": go_file(REFILL, TAKE.replace("Take", "Borrow")), "HISTORY.md": TAKE}, "gone"),
        (
            {"a.go": go_file(REFILL, TAKE.replace("error {", "error { /*").replace("Unlock()", "Unlock()\n*/"))},
            "changed",
        ),
    ],
)
def test_lines_that_read_the_same_but_are_other_code(book, repo, files, status):
    repo.commit({"a.go": go_file(REFILL, TAKE, TAKE.replace("Take", "Borrow"))})
    book.write({"seeds/a.txt": None}).add(repo, "a.go:13-14")
    repo.commit(files)
    assert book.sync(repo)[0]["status"] == status


def test_a_link_from_add_means_its_own_place_where_the_text_repeats(book, repo):
    repo.commit({"v1/a.go": go_file(JITTER), "v2/a.go": go_file(JITTER)})
    links = [book.add(repo, name)[0]["url"] for name in ("v1.jitter", "v2.jitter")]
    repo.commit({"v2/a.go": go_file(JITTER.replace("delay/2 +", "delay/3 +"))})
    book.write({"docs/r.md": "\n\n".join(links)}).sync(repo)
    items = json.loads(book.run("check", "--upstream", "--json", status=1).stdout)
    assert [each["upstream"] for each in items] == ["same", "changed"]


def test_locate_leaves_a_synced_origin_where_it_is(book, repo):
    book.sync(repo)
    before = book.read()
    repo.commit({"a.go": go_file(TAKE)})
    book.locate(repo, "--write")
    assert book.read() == before


def test_a_comment_that_gained_a_line_still_has_its_first(book, repo):
    book.sync(repo)
    repo.commit({"a.go": go_file(REFILL, TAKE.replace("func ", "// It may block.\nfunc "))}, "Warn")
    book.sync(repo)
    assert verdicts(book, (1, 1), (1, 2)) == [("same", None), ("changed", "Warn")]


def test_an_edit_that_was_undone_is_no_change(book, repo):
    book.sync(repo)
    repo.commit({"a.go": go_file(REFILL, SPENT)})
    repo.commit({"a.go": go_file(REFILL, TAKE)})
    assert [(item["status"], item["changed_in"]) for item in book.sync(repo)] == [("same", None)]


def test_it_locates_in_history_and_changes_no_id(book, repo):
    book.write({"seeds/b.txt": as_grep("b.go", 6, PARSE), "seeds/c.txt": f"{REFILL}\n{JITTER}"})
    ids, old = [each.id for each in book.read()], repo.head
    repo.commit({"a.go": go_file(REFILL, JITTER), "b.go": go_file(PARSE.replace("either", "only"))}, "Rework")
    assert all(item["matches"] for item in book.locate(repo, "--history"))
    assert [item["status"] for item in book.sync(repo)][:2] == ["gone", "changed"]
    assert [each.origin.commit for each in book.read()[:2]] == [old, old]
    assert [each.id for each in book.read()] == ids


def test_the_codes_own_repository_wins_over_one_that_vendors_it(book, repo, tmp_path):
    book.sync(Repo(tmp_path / "user", {"vendor/retry/a.go": go_file(TAKE)}), repo)
    assert book.paths() == ["a.go"]


def test_context_is_the_rest_of_each_cut_declaration_up_to_the_limit(book, repo):
    long = "func long() {\n" + "".join(f"\tstep({n})\n" for n in range(400)) + "}\n"
    repo.commit({"a.go": go_file(TAKE, long)})
    book.write({"seeds/a.txt": None}).add(repo, "a.go:15-20", "Budget.Take")
    cut, whole = (each.synced.context for each in book.read())
    assert cut.above == tuple(TAKE.split("\n")[:9])
    assert (len(cut.below), cut.below[0], cut.more_below) == (MOST_CONTEXT_LINES, "\tstep(1)", 400 - MOST_CONTEXT_LINES)
    assert (whole.above, whole.below) == ((), ())


def test_a_second_run_changes_nothing_and_an_unrelated_commit_one_small_file(book, repo):
    book.write({"seeds/b.txt": PARSE}).sync(repo)
    before = book.files()
    assert "was up to date" in book.run("sync", repo).stdout
    assert book.files() == before
    repo.commit({"c.go": go_file(JITTER)})
    book.sync(repo)
    changed = before.items() ^ book.files().items()
    assert [name for name, _ in changed] == ["seedbook.upstream/synced.txt"] * 2


def test_what_has_left_the_book_is_removed_and_other_files_stay(book, repo):
    book.write({"seeds/b.txt": TAKE.split("\n\n")[1], "seedbook.upstream/README.md": "Mine."}).sync(repo)
    book.write({"seeds/b.txt": None}).sync(repo)
    assert not any(b"b.mu" in content for name, content in book.files().items() if name.startswith("seedbook"))
    assert book.files()["seedbook.upstream/README.md"] == b"Mine."
    before = book.files()
    shutil.rmtree(book.root / "seedbook.upstream")
    book.write({"seedbook.upstream/README.md": "Mine."}).sync(repo)
    assert book.files() == before


def test_branches_that_sync_different_seeds_at_different_commits_merge_cleanly(book, repo):
    book.sync(repo)
    site = Repo(book.root, {})
    for branch, name in (("one", "refill"), ("two", "parseHeader")):
        site.git("checkout", "-q", "-b", branch, "main")
        repo.commit({"a.go": go_file(REFILL, SPENT.replace("cost", branch))})
        book.add(repo, name, to=f"{branch}.txt")
        book.sync(repo)
        site.commit({})
    site.git("merge", "-q", "one")
    as_of = [each.verdict().as_of.hash for each in book.read()]
    assert as_of[1:] == [repo.git("rev-parse", "HEAD~"), repo.head]
    branch = "two" if as_of[0] == repo.head else "one"
    assert book.read()[0].verdict(SPENDING).text == (f"\tb.tokens -= {branch}",)
    book.run("generate", "--strict", "--locked")


def test_a_run_that_is_killed_at_any_step_damages_nothing(book, repo, monkeypatch):
    book.write({"seeds/b.txt": REFILL}).sync(repo)
    repo.commit({"a.go": go_file(SPENT)})
    write, seen = upstream.write_atomically, []

    def write_and_look(path, data):
        write(path, data)
        seen.append({(each.verdict().status, each.verdict().as_of.hash == repo.head) for each in book.read()})

    monkeypatch.setattr(upstream, "write_atomically", write_and_look)
    book.sync(repo)
    assert len(seen) == 4
    assert set.union(*seen) == {("same", False), (None, False), ("changed", True), ("gone", True)}


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("version", lambda _: b"99\n", "newer seedbook"),
        ("version", lambda _: None, "is damaged"),
        ("a.txt", lambda text: text[:-20], "delete seedbook.upstream/ and run `seedbook sync`"),
        ("synced", lambda text: b"<<<<<<< HEAD\n" + text, "is damaged"),
        ("synced", lambda _: None, "synced.txt: is missing"),
    ],
)
@pytest.mark.parametrize("command", ["generate", "sync"])
def test_a_damaged_or_newer_folder_gets_one_line(book, repo, command, name, damage, message):
    book.sync(repo)
    name = book.read()[0].id if name == "a.txt" else name
    path, content = next(each for each in book.files().items() if f"upstream/{name}" in each[0])
    done = book.write({path: damage(content)}).run(command, *[repo][: command == "sync"], status=1)
    [line] = done.stderr.splitlines()
    assert message in line


def test_a_checkout_with_crlf_is_the_same_folder(book, repo):
    book.sync(repo)
    before = book.read()
    assert (
        book.write({name: content.replace(b"\n", b"\r\n") for name, content in book.files().items()}).read() == before
    )


def test_sync_and_check_name_the_reviews_and_the_commits(book, repo):
    book.sync(repo)
    url, link = f"../book/e/{book.read()[0].id}/", f"{REMOTE}/blob/{repo.head}/a.go"
    book.write({"docs/r.md": f"# R\n\n{url}#L6-L8\n\n{url}#L10\n\n{link}#L19-L21\n"})
    commit = repo.commit({"a.go": go_file(REFILL, SPENT)}, "Spend \x1b[2Ja cost\nSigned-off-by: Ann <ann@example.com>")
    report = book.run("sync", repo).stdout
    assert "r.md: 2 of 3 citations have changed upstream; 1 citation has a change nearby\n" in report
    assert "Spend \\x1b[2Ja cost (lines 3, 5, 7)\n" in report
    assert "Go is not on the PATH" in book.run("sync", repo).stderr
    items = json.loads(book.run("check", "--upstream", "--json", status=1).stdout)
    assert [(each["upstream"], each["changed_in"]) for each in items] == [("same", None), *[("changed", commit)] * 2]
    book.run("check")


def test_a_huge_file_beside_the_code_stops_nothing(book, repo, monkeypatch):
    monkeypatch.setattr("seedbook.base.git.objects.MAX_FILE_MEGABYTES", 1)
    book.sync(repo)
    repo.commit({"a.go": go_file(REFILL), "huge.go": "\n" * 2**21})
    assert [item["status"] for item in book.sync(repo)] == ["gone"]


def test_a_line_that_the_seed_cut_short_is_no_part_of_the_change(tmp_path, repo):
    book = Book(tmp_path / "book", {"a.txt": TAKE.partition("ctx.Err()")[0] + "ctx.E..."})
    book.sync(repo)
    repo.commit({"a.go": go_file(REFILL, SPENT)})
    [item] = book.sync(repo)
    assert [line for line in item["diff"].split("\n")[3:] if line[0] == "-"] == ["-\tb.tokens--"]


def test_a_removed_line_is_not_said_to_want_a_sync(tmp_path, repo):
    book = Book(tmp_path / "book", {})
    repo.commit({"a.go": go_file(REFILL, SPENT)})
    [item] = book.add(repo, "--diff", "HEAD")
    book.write({"docs/r.md": f"{item['url']}#L4\n"})
    assert "not judged: the cited lines are those that a diff removes" in book.run("check", "--upstream").stdout


def test_the_commit_that_comments_code_out_is_named(book, repo):
    book.sync(repo)
    repo.commit({"a.go": go_file(JITTER, REFILL, TAKE)})
    repo.commit({"a.go": go_file(JITTER, REFILL, f"/*\n{TAKE}*/\n")}, "Switch it off")
    book.sync(repo)
    assert verdicts(book, WHOLE, LOOP) == [("gone", "Switch it off"), ("gone", "Switch it off")]
