"""`check --since` as a team meets it: only a change's own work fails, and what is printed clears each failure."""

import json
import re
import shlex
from contextlib import chdir
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file
from sites import REPOSITORY

from seedbook.base.core.problems import Problems
from seedbook.cli import main
from seedbook.history.citations.checked import read_checked
from seedbook.history.citations.documents import Document

REMOTE = "https://github.com/acme/retry"
DOCUMENT = "design/retry.md"
SPENT = TAKE.replace("b.tokens--", "b.tokens -= cost")
TWICE = TAKE.replace("b.tokens--", "b.tokens -= 2 * cost")


@pytest.fixture
def repo(tmp_path):
    """Line 15 of its a.go spends a token."""
    repo = Repo(tmp_path / "repo", {}, REMOTE)
    repo.commit({"a.go": go_file(TAKE), "b.go": go_file(PARSE)}, date="2020-01-01")
    return repo


@pytest.fixture
def citing(repo):
    """The same, with a document that has a permalink to that line and the next."""
    repo.commit({DOCUMENT: f"# Retry\n\n{REMOTE}/blob/{repo.head}/a.go#L15-L16\n"})
    return repo


def check(repo, *arguments, status):
    with chdir(repo.root):
        done = CliRunner().invoke(main, ["check", "design", "--repo", ".", *arguments], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def open_pull_request(repo, *commits, date=None):
    repo.git("checkout", "-q", "-b", "pull")
    for files in commits:
        repo.commit(files, date=date)


def advance_main(repo, files, date=None):
    repo.git("checkout", "-q", "main")
    repo.commit(files, date=date)
    repo.git("checkout", "-q", "pull")


def check_pull_request(repo, *arguments, status):
    """Checks the merge that a forge makes for a test, and goes back to the branch."""
    repo.git("checkout", "-q", "--detach", "main")
    repo.git("merge", "-q", "--no-ff", "-m", "Test merge", "pull")
    printed = check(repo, "--since", "HEAD^", *arguments, status=status).stdout
    repo.git("checkout", "-q", "pull")
    return printed


def pasted(printed, text, remark=" "):
    """A document's text with the report's lines pasted where the report says."""
    where, block = re.search(r"paste this (.+) \S+:\n((?:.+\n)+)", printed).groups()
    block = re.sub(r"(?<=[0-9a-f]{12}:) ", remark, block)
    if where == "at the top of":
        return block + text
    pattern, replacement = {
        "at the end of the front matter of": (r"(?<=\n)(?=---\n)", block),
        "below `checked:` in": (r"(?<=checked:\n)", block),
        "in place of `checked:` and its entries in": (r"checked:.*\n", block),
    }[where]
    return re.sub(pattern, lambda _: replacement, text, count=1)


def sign_off(repo, printed):
    repo.commit({DOCUMENT: pasted(printed, (repo.root / DOCUMENT).read_text())})


def rewrite_link(repo, printed, date=None):
    """Does what the report says about a new link."""
    if "Rebase onto" in printed:
        repo.git("rebase", "-q", "main")
    [address] = re.findall(r"^    (?:Rebase|Write a permalink).*: (\S+)$", printed, re.MULTILINE)
    repo.commit({DOCUMENT: re.sub(r"(?<=\]\()[^)]+", address, (repo.root / DOCUMENT).read_text())}, date=date)


def cited_text(repo):
    [item] = json.loads(check(repo, "--json", status=0).stdout)
    first, last = item["cited"]["lines"]
    return repo.git("show", "{commit}:{path}".format(**item["cited"])).split("\n")[first - 1 : last]


@pytest.mark.parametrize("way", ["squash", "rebase", "merge"])
@pytest.mark.parametrize("last", [go_file(TWICE), None], ids=["changed", "gone"])
def test_a_sign_off_holds_however_the_pull_request_lands(citing, way, last):
    open_pull_request(citing, {"a.go": go_file(SPENT)}, {"a.go": last})
    advance_main(citing, {"b.go": go_file(JITTER)})
    sign_off(citing, check_pull_request(citing, status=1))
    assert "1 link: 1 checked." in check_pull_request(citing, status=0)

    base = citing.git("rev-parse", "main")
    if way == "squash":
        citing.squash("pull")
    else:
        citing.git("rebase", "-q", "main" if way == "rebase" else "pull")
        citing.git("checkout", "-q", "main")
        citing.git("merge", "-q", "--no-edit", "pull")
    check(citing, "--since", base, status=0)
    done = check(citing, status=0)
    assert (done.stdout, done.stderr) == ("1 link: 1 checked.\n", "")


def test_a_sign_off_shows_only_what_came_after(citing):
    signed = citing.commit({"a.go": go_file(SPENT)})
    sign_off(citing, check(citing, status=1).stdout)
    citing.commit({"a.go": go_file(REFILL, SPENT.replace("-= cost", "-=   cost"))})
    check(citing, status=0)
    later = citing.commit({"a.go": go_file(REFILL, TWICE)})
    printed = check(citing, status=1).stdout
    assert (signed[:10] in printed, later[:10] in printed) == (False, True)


@pytest.mark.parametrize(
    "front",
    [
        "",
        "---\nstatus: Accepted\n---\n",
        "---\nauthors:\n- @ana\n---\n",
        "---\nchecked:\n---\n",
        "---\nchecked:\n    0123abc: It's fine\ntitle: Retry\n---\n",
        "---\nchecked:\n- 0123abc\n---\n",
        "---\nchecked: [0123abc]\n---\n",
        "---\nchecked: {0123abc: It's fine}\n---\n",
    ],
)
def test_what_is_printed_can_be_pasted_into_any_front_matter(citing, front):
    citing.commit({"a.go": go_file(SPENT)})
    text = front + (citing.root / DOCUMENT).read_text()
    text = pasted(check(citing.write({DOCUMENT: text}), status=1).stdout, text, " Only the cost")
    check(citing.write({DOCUMENT: text}), status=0)
    assert (text.count("checked:"), "0123abc" in text) == (1, "0123abc" in front)
    assert "Only the cost" in str(yaml.safe_load(text.replace("@", "").split("---")[1])["checked"])


@pytest.mark.parametrize("remark", ["Fine", "Fixes #12", "As in C# 7"])
@pytest.mark.parametrize("comment", ["  # a.go:15-16", "# a.go:15", " # 2026-01-31 Count in ticks (#3)"])
def test_a_remark_ends_where_the_printed_comment_starts(remark, comment):
    document = Document(Path("a.md"), f"---\nchecked:\n  0123abc: {remark}{comment}\n---\n", "utf-8")
    assert read_checked(document, Problems()).entries[0].remark == remark


def test_what_check_upstream_prints_can_be_pasted(repo, tmp_path, without_go):
    book = Book(tmp_path / "book", {})
    [added] = book.add(repo, "a.go:15-16")
    text = f"# Retry\n\n[a]({added['permalink']}) and [b]({added['permalink']})\n"
    commit = repo.commit({"a.go": go_file(SPENT)})
    book.write({"docs/r.md": text}).sync(repo)
    printed = book.run("check", "--upstream", status=1).stdout
    assert (printed.count(commit[:10]), printed.split("\n\n")[-1]) == (1, "2 links: 2 changed upstream.\n")
    done = book.write({"docs/r.md": pasted(printed, text, " Read")}).run("check", "--upstream")
    assert (done.stdout.splitlines()[-1], done.stderr) == ("2 links: 2 checked upstream.", "")


def test_an_old_change_that_nobody_signed_blocks_no_pull_request(citing):
    old = citing.commit({"a.go": go_file(SPENT)})
    citing.commit({"a.go": go_file(SPENT.replace("-= cost", "-= cost // Never negative."))})
    assert "comments only" in check(citing, "--since", "HEAD^", status=0).stdout
    recent = citing.commit({"a.go": go_file(TWICE)})
    printed = check(citing, "--since", "HEAD^", status=1).stdout
    assert (old[:10] in printed, recent[:10] in printed) == (False, True)
    citing.write({DOCUMENT: f"---\nchecked: [{recent[:10]}]\n---\n" + (citing.root / DOCUMENT).read_text()})
    check(citing, "--since", "HEAD^", status=0)
    check(citing, status=1)
    citing.commit({"a.go": go_file(TAKE.replace("b.tokens--", "b.spend()"))})
    citing.commit({"a.go": go_file(TWICE)})
    check(citing, "--since", recent, status=0)


@pytest.mark.parametrize(
    "moved",
    [
        {"a.go": None, "budget/take.go": go_file(TAKE)},
        {"a.go": go_file(REFILL), "budget/take.go": go_file(JITTER, TAKE.replace("Take(", "Spend("))},
        {
            "a.go": go_file(TAKE.replace("b.tokens--\n\treturn ctx.Err()", "return budget.Spend(b, ctx)")),
            "budget/take.go": go_file(JITTER, "func Spend(b *B, ctx C) error {\n\tb.tokens--\n\treturn ctx.Err()\n}\n"),
        },
    ],
    ids=["with their file", "under a new name", "into a helper"],
)
def test_lines_that_went_to_another_package_are_watched_there(repo, moved):
    commit = repo.commit({} if moved["a.go"] is None else {"budget/take.go": go_file(JITTER)})
    repo.commit({DOCUMENT: f"{REMOTE}/blob/{commit}/a.go#L15"} | moved)
    repo.commit({"budget/take.go": moved["budget/take.go"].replace("tokens--", "tokens -= cost")})
    assert "now budget/take.go" in check(repo, "--since", "HEAD^", status=1).stdout


def test_a_change_to_comments_fails_only_where_comments_alone_were_cited(repo):
    file = f"{REMOTE}/blob/{repo.head}/a.go"
    repo.commit({DOCUMENT: f"{file}#L6-L7"})
    repo.commit({"a.go": go_file(TAKE.replace("spends", "uses"))})
    [line, _, _] = check(repo, status=0).stdout.splitlines()
    assert "comments only: a.go:6-7" in line
    check(repo.write({DOCUMENT: f"{file}#L6"}), "--since", "HEAD^", status=1)


def test_a_citation_stands_once_with_all_its_lines(citing):
    citing.commit({DOCUMENT: (citing.root / DOCUMENT).read_text() * 3})
    commit = citing.commit({"a.go": go_file(SPENT)}, "Spend more (#12)")
    printed = check(citing, status=1).stdout
    assert printed.startswith(f"{DOCUMENT}:3, 6, 9: changed: a.go:15-16")
    assert (printed.count(commit[:10]), printed.count("+ b.tokens -= cost")) == (1, 1)


@pytest.mark.parametrize(
    ("link", "own", "on_main"),
    [
        ("../a.go#L15", {}, {"a.go": go_file(REFILL, TAKE)}),
        ("../a.go#L15", {}, {"a.go": None, "budget/take.go": go_file(TAKE)}),
        ("../a.go#L15", {}, {"a.go": go_file(SPENT)}),
        ("../a.go#L15", {"a.go": go_file(REFILL, TAKE)}, {}),
        ("../a.go#L15", {"a.go": None, "take.go": go_file(TAKE)}, {}),
        (f"{REMOTE}/blob/main/a.go#L15", {}, {"a.go": go_file(REFILL, TAKE)}),
        (f"{REMOTE}/blob/main/a.go#L15", {"a.go": go_file(REFILL, TAKE)}, {}),
    ],
)
def test_a_new_link_that_a_squash_would_spoil_is_told_what_to_write(repo, link, own, on_main):
    open_pull_request(repo, {DOCUMENT: f"[It spends]({link})\n"}, own, date="2020-02-01")
    advance_main(repo, on_main, date="2020-03-01")
    rewrite_link(repo, check_pull_request(repo, status=1))
    check_pull_request(repo, status=0)
    repo.squash("pull")
    assert cited_text(repo)[0].startswith("\tb.tokens")


def test_a_new_link_to_lines_that_its_own_branch_then_edits_is_signed_off(repo):
    open_pull_request(repo, {DOCUMENT: "[It spends](../a.go#L15)\n"}, {"a.go": go_file(SPENT)})
    sign_off(repo, check_pull_request(repo, status=1))
    check_pull_request(repo, status=0)


def test_new_links_that_a_squash_cannot_spoil_pass(repo):
    repo.git("branch", "release")
    links = f"{REMOTE}/blob/{repo.head}/a.go#L15 [b](../b.go#L7) https://github.com/other/repo/blob/main/a.go#L1"
    repo.git("checkout", "-q", "release")
    repo.commit({"fix.go": go_file(JITTER)}, date="2020-01-02")
    repo.git("checkout", "-q", "main")
    open_pull_request(repo, {DOCUMENT: f"{links} {REMOTE}/blob/release/a.go#L15"})
    advance_main(repo, {"a.go": go_file(REFILL, TAKE)})
    assert check_pull_request(repo, status=0).startswith("No links to report; 1 into other repositories")


@pytest.mark.parametrize(
    ("link", "own", "advice"),
    [
        ("../a.go#L400", {}, "Correct the link's path or lines, or remove the link."),
        ("../a.go#L15", {"a.go": None}, "Link to other lines, or remove the link."),
    ],
)
def test_a_new_link_to_no_lines_is_corrected(repo, link, own, advice):
    open_pull_request(repo, {DOCUMENT: f"[It]({link})\n"}, own)
    assert advice in check_pull_request(repo, status=1)
    repo.commit({DOCUMENT: "[It](../b.go#L7)\n"})
    check_pull_request(repo, status=0)


def test_a_link_that_came_before_its_lines_is_squashed_with_them(repo):
    open_pull_request(repo, {DOCUMENT: "[It](../c.go#L7)\n"}, {"c.go": go_file(JITTER)})
    assert "Squash the commits of both into one" in check_pull_request(repo, status=1)
    repo.git("reset", "--soft", "main")
    repo.commit({})
    check_pull_request(repo, status=0)


@pytest.mark.parametrize("length", [40, 10])
def test_the_printed_fetch_gets_a_commit_that_is_on_no_branch(repo, length):
    repo.git("checkout", "-q", "--detach")
    squashed = repo.commit({"c.go": go_file(JITTER)})
    repo.git("update-ref", "refs/pull/1/head", squashed)
    repo.git("checkout", "-q", "main")
    repo.commit({"c.go": go_file(JITTER), DOCUMENT: f"{REMOTE}/blob/{squashed[:length]}/c.go#L7"}, "Squashed")
    clone = repo.clone("clone")
    clone.git("remote", "set-url", "origin", REMOTE)
    clone.git("config", f"url.{repo.root.as_uri()}.insteadOf", REMOTE)
    [command] = re.findall("run `git (.+?)`", check(clone, "--since", "HEAD^", status=1).stdout)
    clone.git(*shlex.split(command))
    check(clone, "--since", "HEAD^", status=0)


@pytest.mark.parametrize("depth", [1, 2])
def test_a_shallow_clone_passes_only_after_the_printed_fetch(citing, depth):
    citing.commit({DOCUMENT: "No links.\n"})
    clone = citing.clone("shallow", f"--depth={depth}")
    [command] = re.findall("run `git (.+?)`", check(clone, "--since", "HEAD^", status=1).stderr)
    clone.git(*shlex.split(command))
    check(clone, "--since", "HEAD^", status=0)


def test_what_was_broken_before_fails_no_pull_request(repo):
    dead = f"{REMOTE}/blob/{'f' * 40}/a.go#L15\n"
    repo.commit({DOCUMENT: dead, "design/picture.txt": b"\0"})
    repo.commit({"a.go": go_file(TAKE, REFILL), DOCUMENT: None, "design/renamed.md": f"# Retry\n\n{dead}"})
    done = check(repo, "--since", "HEAD^", status=0)
    assert "design/renamed.md:3: not judged" in done.stdout
    assert "warning: design/picture.txt: is not text" in done.stderr
    repo.commit({"design/copy.md": dead})
    assert check(repo, "--since", "HEAD^", status=1).stdout.startswith("design/copy.md:1: not judged")


def test_an_address_in_a_block_of_code_fails_no_pull_request(repo):
    repo.commit({DOCUMENT: f"```\n{REMOTE}/blob/{repo.head}/a.go#L15\n{REMOTE}/blob/{'f' * 40}/a.go#L1\n```\n"})
    repo.commit({"a.go": go_file(SPENT)})
    assert check(repo, "--since", "HEAD^", status=0).stdout == "No links to report.\n"


def test_the_manuals_workflow_annotates_a_failure_with_what_clears_it(citing):
    manual = (REPOSITORY / "docs/manual/check.md").read_text("utf-8")
    workflow = yaml.safe_load(manual.partition("# .github/workflows/")[2].partition("\n")[2].partition("```")[0])
    assert workflow[True] == ["pull_request", "merge_group"]  # YAML reads `on` as true
    [steps] = [job["steps"] for job in workflow["jobs"].values()]
    assert steps[0]["with"] == {"fetch-depth": 0}
    assert "refs/pull/*/head" in steps[1]["run"]
    _, _, _, _, _, *options = shlex.split(steps[-1]["run"].replace("$BASE", "HEAD^"))
    open_pull_request(citing, {"a.go": go_file(SPENT)})
    [annotation, _] = check_pull_request(citing, *options, status=1).splitlines()
    sign_off(citing, annotation.replace("%0A", "\n") + "\n")
    assert check_pull_request(citing, *options, status=0) == "1 link: 1 checked.\n"
