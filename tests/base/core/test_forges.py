import pytest

from seedbook.base.core.forges import parse_origin, permalink, pull_request_link, pull_request_of, web_address
from seedbook.base.core.origin import Origin
from seedbook.base.core.verdicts import Commit

SHA = "0123456789abcdef0123456789abcdef01234567"
FORGES = {"Git.Example.com": "gitlab", "code.example.com:3000": "gitea"}

LINKS = [
    ("https://github.com/o/r", "a/b.go", (10, 20), f"/blob/{SHA}/a/b.go#L10-L20"),
    ("https://github.com/o/r", "a.go", (7, 7), f"/blob/{SHA}/a.go#L7"),
    ("https://github.com/o/r", "a.go", None, f"/blob/{SHA}/a.go"),
    ("https://github.com/o/r", "NEWS.md", (1, 2), f"/blob/{SHA}/NEWS.md?plain=1#L1-L2"),
    ("https://github.com/o/src", "src/é #?%.go", (1, 2), f"/blob/{SHA}/src/%C3%A9%20%23%3F%25.go#L1-L2"),
    ("https://gitlab.com/group/sub/r", "a.go", (10, 20), f"/-/blob/{SHA}/a.go#L10-20"),
    ("https://git.example.com/o/r", "a.md", (10, 20), f"/-/blob/{SHA}/a.md?plain=1#L10-20"),
    ("https://codeberg.org/o/r", "a.go", (10, 20), f"/src/commit/{SHA}/a.go#L10-L20"),
    ("http://code.example.com:3000/o/r", "a.md", (1, 2), f"/src/commit/{SHA}/a.md?display=source#L1-L2"),
    ("https://bitbucket.org/o/r", "a.go", (10, 20), f"/src/{SHA}/a.go#lines-10:20"),
    ("https://bitbucket.org/o/r", "a.md", (3, 3), f"/annotate/{SHA}/a.md#lines-3"),
]


@pytest.mark.parametrize(("repo", "path", "lines", "tail"), LINKS)
def test_a_permalink_has_its_forges_form_and_reads_back(repo, path, lines, tail):
    assert permalink(Origin(path, lines, SHA, repo), FORGES) == repo + tail
    assert parse_origin(repo + tail, FORGES) == Origin(path, lines, SHA, repo, repo + tail)


def test_a_path_that_is_not_utf8_links_to_its_bytes():
    assert permalink(Origin(r"caf\xe9.go", None, SHA, "https://github.com/o/r"), {}).endswith("/caf%e9.go")


@pytest.mark.parametrize(
    "origin",
    [
        Origin("a.go", (1, 2), SHA, "https://unknown.example.com/o/r"),
        Origin("a.go", (1, 2), SHA, "https://github.com.example.com/o/r"),
        Origin("a.go", (1, 2), None, "https://github.com/o/r"),
        Origin("a.go", (1, 2), SHA),
        Origin("a.go", (1, 2), SHA, "javascript://github.com/%0aalert(1)"),
        Origin("a.go", url="javascript:alert(1)"),
        parse_origin("javascript://github.com/o/r/blob/main/a.go", {}),
    ],
)
def test_no_link_without_a_known_forge_a_commit_and_http(origin):
    assert permalink(origin, FORGES) is None


@pytest.mark.parametrize(
    ("text", "path", "lines", "repo"),
    [
        ("retry/budget.go", "retry/budget.go", None, None),
        ("`retry/budget.go:10-20`", "retry/budget.go", (10, 20), None),
        ("budget.go:7", "budget.go", (7, 7), None),
        ("<https://github.com/o/r/blob/HEAD/a/b.go>", "a/b.go", None, "https://github.com/o/r"),
        ("https://github.com/o/r/blob/v1.2.0/a.go#L4C2-L9C1", "a.go", (4, 9), "https://github.com/o/r"),
        ("https://codeberg.org/o/r/src/branch/main/a.go#L4", "a.go", (4, 4), "https://codeberg.org/o/r"),
        ("https://go.dev/blog/x/src/and/more", "go.dev/blog/x/src/and/more", None, None),
        ("https://[broken", "https://[broken", None, None),
    ],
)
def test_origins_in_notes_that_name_no_commit(text, path, lines, repo):
    origin = parse_origin(text, {})
    assert (origin.path, origin.lines, origin.commit, origin.repo) == (path, lines, None, repo)


def test_a_written_link_is_kept_without_its_credentials():
    origin = parse_origin("https://me:s3cret@wiki.example.com/page?id=4", {})
    assert permalink(origin, {}) == "https://wiki.example.com/page?id=4"
    assert "s3cret" not in repr(origin)


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://github.com/o/r.git", "https://github.com/o/r"),
        ("https://me:s3cret@GitHub.com/o/r.git/", "https://github.com/o/r"),
        ("https://me:s3@cret@github.com/o/r?token=s3cret#s3cret", "https://github.com/o/r"),
        ("http://s3cret@code.example.com:3000/o/r", "http://code.example.com:3000/o/r"),
        ("git@github.com:o/r.git", "https://github.com/o/r"),
        ("me:s3cret@github.com:o/r.git", "https://github.com/o/r"),
        ("ssh://git:s3cret@git.example.com:2222/group/sub/r.git", "https://git.example.com/group/sub/r"),
        ("git://github.com/o/r", "https://github.com/o/r"),
        ("https://me:s3/cret@github.com/o/r", None),
        ("https://me:12/cret@github.com/o/r", None),
        ("https://s3#cret@github.com/o/r", None),
        ("ssh://git@ssh.github.com:443/o/r.git", "https://github.com/o/r"),
        ("/home/me/r", None),
        ("../r", None),
        ("./odd:name", None),
        ("file:///home/me/r", None),
        ("file://laptop/home/me/r", None),
        ("ssh://localhost/home/me/r", None),
        (r"C:\Users\me\r", None),
        ("ext::ssh -i key host", None),
    ],
)
def test_a_remote_gives_a_web_address_and_nothing_private(remote, address):
    assert web_address(remote) == address


@pytest.mark.parametrize(
    ("repo", "message", "page"),
    [
        ("https://github.com/o/r", "Count in ticks (#12)", "/pull/12"),
        ("https://github.com/o/r", "Count in ticks (!12)", None),
        ("https://gitlab.com/o/r", "Count in ticks (#12)", None),
        ("https://gitlab.com/o/r", "Count in ticks (#7)\n\nSee merge request o/r!12\n", "/-/merge_requests/12"),
        ("https://gitlab.com/o/r", "Merge branch 'a' into 'main'\n\nSee merge request !12", "/-/merge_requests/12"),
        ("https://bitbucket.org/o/r", "Pull request #12: Count in ticks", "/pull-requests/12"),
        ("https://bitbucket.org/o/r", "Merged in ticks (pull request #12)", "/pull-requests/12"),
        ("https://bitbucket.org/o/r", "Count in ticks (#12)", None),
    ],
)
def test_a_commit_leads_to_its_pull_request_or_to_none(repo, message, page):
    commit = Commit("c0ffee1", "2026-01-31", message.partition("\n")[0], pull_request=pull_request_of(message))
    link = pull_request_link(Origin("a.go", repo=repo), commit, {})
    assert (link and link.url.removeprefix(repo)) == page
