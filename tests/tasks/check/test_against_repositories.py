"""`check --repo`: documents against a repository, with no site."""

import json
import shlex
import subprocess
import sys

import pytest
import yaml
from repositories import JITTER, PARSE, REFILL, TAKE, Repo, go_file
from sites import REPOSITORY

REMOTE = "https://github.com/acme/retry"
SPENT = TAKE.replace("b.tokens--", "b.tokens -= cost")
SUBJECT = "Spend 100%, ::error::<b>@all</b> [x](y)"


@pytest.fixture
def repo(tmp_path):
    """Its document cites the line that the last commit edits, one near it, and another file."""
    repo = Repo(tmp_path / "repo", {"a.go": go_file(REFILL, TAKE), "b.go": go_file(PARSE)}, REMOTE)
    links = [f"{REMOTE}/blob/{repo.head}/a.go#L20", "../a.go#L13-L14", f"{REMOTE}/blob/main/b.go#L7"]
    text = "".join(f"- [it]({link})\r\n" for link in [*links, "https://github.com/other/repo/blob/main/x.go#L1"])
    repo.commit({"design/retry.md": f"\ufeff# Retry\r\n\r\n{text}\r\n`{links[2]}`\r\n"})
    repo.commit({"a.go": go_file(REFILL, SPENT)}, SUBJECT, date="2099-01-01")
    return repo


def check(repo, *arguments, status=1):
    return repo.seedbook("check", "design", "--repo", ".", *arguments, status=status)


def items(repo, *arguments, status=1):
    return json.loads(check(repo, *arguments, "--json", status=status).stdout)


def test_each_link_is_judged_and_nothing_is_written(repo):
    changed, nearby, same, foreign = items(repo)
    first = repo.git("rev-parse", "HEAD~2")
    assert changed == {
        "file": "design/retry.md",
        "line": 3,
        "url": f"{REMOTE}/blob/{first}/a.go#L20",
        "upstream": "changed",
        "reason": None,
        "cited": {"commit": first, "path": "a.go", "lines": [20, 20]},
        "now": {"path": "a.go", "lines": [20, 20]},
        "changed_in": repo.head,
        "commits": [repo.head],
        "nearby": [],
        "comments_only": False,
        "checked": False,
        "sign_off": changed["sign_off"],
    }
    assert [(each["upstream"], each["nearby"]) for each in (nearby, same)] == [("same", [repo.head]), ("same", [])]
    assert (foreign["upstream"], "another repository" in foreign["reason"]) == (None, True)
    report = check(repo).stdout
    assert "design/retry.md:3: changed: a.go:20" in report
    assert report.splitlines()[-1].startswith("3 links: 1 same, 1 changed nearby, 1 changed; 1 into other repositories")
    assert repo.git("status", "--porcelain", "--ignored") == ""
    check(repo, "--rev", "HEAD~", status=0)


def test_it_reads_standard_input_and_imports_no_mkdocs(repo):
    command = [sys.executable, "-X", "importtime", "-m", "seedbook", "check", "-", "--repo", ".", "--json"]
    text = f"{REMOTE}/blob/{repo.git('rev-parse', 'HEAD~')}/a.go#L20"
    done = subprocess.run(command, input=text, cwd=repo.root, capture_output=True, text=True, check=False)
    assert [each["upstream"] for each in json.loads(done.stdout)] == ["changed"]
    assert ("seedbook.history.track" in done.stderr, "mkdocs" in done.stderr) == (True, False)


@pytest.mark.parametrize(
    "entry", ["checked:\n  {}: Fixes #12", "checked:\n  {}:", "checked: [{}]", "checked:\n  - {}: Read"]
)
def test_a_commit_that_is_checked_fails_no_check(repo, entry):
    path = repo.root / "design/retry.md"
    front = entry.format(repo.head[:7])
    path.write_text(f"---\n{front}\n---\n" + path.read_text("utf-8-sig"))
    done = check(repo, "--json", status=0)
    assert ([each["checked"] for each in json.loads(done.stdout)][:2], "warning" in done.stderr) == (
        [True, False],
        False,
    )
    repo.commit({"a.go": go_file(REFILL, SPENT.replace("cost", "2"))})
    assert items(repo)[0]["checked"] is False
    path.write_text(path.read_text().replace(front, entry.format("0123456")))
    assert "`checked:` lists 0123456, which is no commit" in check(repo).stderr


def test_since_lists_only_what_a_change_touches(repo):
    assert [each["line"] for each in items(repo, "--since", "HEAD~")] == [3, 4]
    repo.commit({"design/dead.md": f"# Dead\n\n{REMOTE}/blob/{'f' * 40}/b.go#L1\n"})
    assert [each["file"] for each in items(repo, "--since", "HEAD~")] == ["design/dead.md"]
    repo.commit({"a.go": go_file(REFILL), "x/take.go": go_file(SPENT)})
    assert items(repo, "--since", "HEAD~", status=0) == []
    repo.commit({"x/take.go": go_file(SPENT.replace("b.interval", "b.pause"))})
    assert [each["line"] for each in items(repo, "--since", "HEAD~", status=0)] == [3, 4]
    assert "1 more could not be judged" in check(repo, "--since", "HEAD~", status=0).stdout


def test_annotations_stand_on_the_code_and_text_stays_text(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(summary := tmp_path / "summary.md"))
    error, notice, _ = check(repo, "--since", "HEAD~", "--format", "github").stdout.splitlines()
    assert error.startswith("::error file=a.go,line=20,endLine=20,title=design/retry.md cites these lines::")
    assert "%0A" in error and "Spend 100%25, ::error::" in error
    assert notice.startswith("::notice file=a.go,line=13,endLine=14,")
    assert "Line 3: changed" in summary.read_text()
    assert not any(markup in summary.read_text() for markup in ("<b>", "@all", "[x]"))


@pytest.mark.parametrize("arguments", [(), ("--since", "HEAD~"), ("--since", "HEAD")])
def test_a_shallow_clone_never_passes(repo, arguments):
    shallow = repo.clone("shallow", "--depth=1")
    shallow.git("remote", "set-url", "origin", REMOTE)
    done = check(shallow, *arguments)
    assert "git fetch --unshallow" in done.stdout + done.stderr


def test_pin_rewrites_links_to_branches_and_no_other_byte(repo):
    before, written = (repo.root / "design/retry.md").read_bytes(), repo.git("rev-parse", "HEAD~")
    assert "1 pinned" in check(repo, "--pin").stdout
    assert (repo.root / "design/retry.md").read_bytes() == before.replace(b"main/b.go", f"{written}/b.go".encode(), 1)


def test_the_hook_blocks_a_new_stale_link_and_no_old_one(repo):
    [hook] = yaml.safe_load((REPOSITORY / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = shlex.split(hook["entry"])
    old = (repo.root / "design/retry.md").read_text()
    repo.write({"design/retry.md": old + "A typo less.\n"}).seedbook(*arguments, "design/retry.md")
    repo.write({"design/new.md": f"# New\n\n{REMOTE}/blob/{repo.git('rev-parse', 'HEAD~')}/a.go#L20\n"})
    assert "design/new.md:3: changed" in repo.seedbook(*arguments, "design/new.md", status=1).stdout


def test_pin_names_the_path_that_a_corrected_link_had(repo):
    before, written = (repo.root / "design/retry.md").read_bytes(), repo.git("rev-parse", "HEAD~")
    repo.git("mv", "b.go", "parse.go")
    repo.commit({"design/retry.md": before.replace(b"main/b.go", b"main/parse.go")}, date="2099-02-01")
    check(repo, "--pin")
    assert f"]({REMOTE}/blob/{written}/b.go#L7)" in (repo.root / "design/retry.md").read_text("utf-8")


def test_the_hook_on_all_files_blocks_only_lines_that_never_existed(repo):
    repo.commit({"design/typo.md": f"[a](../a.go#L400) {REMOTE}/blob/{'f' * 40}/a.go#L1"})
    assert [each["url"] for each in items(repo, "--uncommitted")] == ["../a.go#L400"]
    check(repo.write({"design/typo.md": "An edit. [a](../a.go#L400)"}), "--uncommitted", status=0)


def test_links_past_the_limit_of_nesting_are_not_skipped_in_silence(repo):
    def nested(depth):
        return "".join(f"{'  ' * level}- item\n" for level in range(depth)) + "\n[a](../a.go#L1)"

    assert items(repo.write({"design/retry.md": nested(49)}), status=0)[0]["line"] == 51
    done = check(repo.write({"design/retry.md": nested(50)}))
    assert "design/retry.md: is nested too deeply to read; the limit is 49 lists" in done.stderr


def test_gits_stricter_settings_stop_nothing(repo, tmp_path, monkeypatch):
    bare = repo.clone("bare.git", "--bare")
    (settings := tmp_path / "gitconfig").write_text("[safe]\nbareRepository = explicit\n[submodule]\nrecurse = true\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    printed = repo.seedbook("check", "design", "--repo", bare.root, "--json", status=1).stdout
    assert json.loads(printed)[0]["upstream"] == "changed"
    check(
        repo.write({"design/retry.md": (repo.root / "design/retry.md").read_bytes() + b"More."}),
        "--uncommitted",
        status=0,
    )


GUARD = "package p\n\nfunc Guard() error {\n\tlockOven(door)\n\treturn checkToken(secret)\n}\n"


def test_what_a_branch_dropped_before_its_squash_is_gone(tmp_path):
    repo = Repo(tmp_path / "repo", {"a.go": go_file(PARSE)}, REMOTE)
    repo.git("checkout", "-q", "-b", "side")
    text = f"{REMOTE}/blob/{repo.commit({'g.go': GUARD})}/g.go#L4"
    repo.commit({"g.go": None, "a.go": go_file(JITTER)})
    repo.git("checkout", "-q", "main")
    assert items(repo.write({"design/a.md": text}), status=0)[0]["upstream"] == "unmerged"
    repo.git("merge", "-q", "--squash", "side")
    repo.commit({})
    assert items(repo)[0]["upstream"] == "gone"


def test_since_sees_code_come_back_to_the_package_that_it_had_moved_to(tmp_path):
    repo = Repo(tmp_path / "repo", {"a/g.go": GUARD}, REMOTE)
    repo.commit({"design/a.md": f"{REMOTE}/blob/{repo.head}/a/g.go#L4", "a/g.go": None, "b/g.go": GUARD})
    repo.commit({"b/g.go": None})
    repo.commit({"b/g.go": GUARD.replace("door", "window")})
    assert [item["upstream"] for item in items(repo, "--since", "HEAD^")] == ["changed"]


def test_a_change_of_spacing_in_a_string_is_shown(tmp_path):
    repo = Repo(tmp_path / "repo", {"a.go": 'package p\n\nconst gap = "a b"\n'}, REMOTE)
    repo.commit({"design/a.md": f"{REMOTE}/blob/{repo.head}/a.go#L3", "a.go": 'package p\n\nconst gap = "a  b"\n'})
    assert '+ const gap = "a  b"' in repo.seedbook("check", "design", "--repo", ".", status=1).stdout


@pytest.mark.parametrize("older", [GUARD, GUARD.replace("lockOven", "latch")])
def test_since_follows_a_file_onto_a_path_that_its_namesake_had_left(tmp_path, older):
    repo = Repo(tmp_path / "repo", {"v2/g.go": GUARD, "v1/g.go": older}, REMOTE)
    repo.commit({"design/a.md": f"{REMOTE}/blob/{repo.head}/v2/g.go#L4", "v1/g.go": None})
    repo.commit({"v2/g.go": None, "v1/g.go": GUARD})
    edit = repo.commit({"v1/g.go": GUARD.replace("door", "window")})
    assert [item["commits"] for item in items(repo, "--since", "HEAD^")] == [[edit]]


def test_since_sees_code_that_came_and_went(repo):
    base = repo.head
    repo.commit({"g.go": None, "design/g.md": f"{REMOTE}/blob/{repo.commit({'g.go': GUARD})}/g.go#L4"})
    assert [each["upstream"] for each in items(repo, "--since", base)] == ["gone"]


def test_a_link_is_not_dated_by_one_to_a_longer_path(tmp_path):
    repo = Repo(tmp_path / "repo", {}, REMOTE)
    old, new = (f"{REMOTE}/blob/main/{path}#L3\n\n" for path in ("cmd/main.go", "main.go"))
    repo.commit({"main.go": GUARD, "cmd/main.go": GUARD, "design/a.md": old}, date="2099-01-01")
    later = repo.commit({"main.go": go_file(PARSE), "design/a.md": old + new}, date="2099-02-01")
    assert items(repo, status=0)[1]["cited"]["commit"] == later


def test_a_rename_that_is_not_committed_yet_renews_no_link(repo):
    repo.commit({"b.go": go_file(JITTER)})
    before = [each["cited"] for each in items(repo)]
    repo.git("mv", "design/retry.md", "design/budget.md")
    assert [each["cited"] for each in items(repo)] == before


def test_the_hook_lets_a_link_in_with_the_lines_that_it_names(repo):
    repo.write({"c.go": go_file(JITTER), "design/new.md": "[a](../c.go#L7) [b](../c.go#L70)"})
    assert [each["url"] for each in items(repo, "--uncommitted")] == ["../c.go#L70"]


def test_since_does_not_show_an_earlier_change_as_its_own(repo):
    repo.commit({"a.go": go_file(REFILL, SPENT.replace("Sleep", "Wait"))}, "Wait", date="2099-01-02")
    report = check(repo, "--since", "HEAD^", status=0).stdout
    assert ("the lines themselves changed earlier" in report, "cost" in report) == (True, False)
