"""Drafts, files that git ignores, and code that was not pushed stay out of a site under default settings."""

import json
import re

import pytest
from documented import FORGE, SECRET, clone_of, documented, is_published, website_in, without_repos
from repositories import JITTER, PARSE, REFILL, TAKE, Book, Repo, go_file
from sites import Site

from seedbook.app.engine.options import load_project
from seedbook.base.core.problems import Problems
from seedbook.base.git.ignored import IgnoredFiles
from seedbook.seeds.store.lock import Lock
from seedbook.site.build.seeds import Holdings
from seedbook.site.publish.drafts import is_draft
from seedbook.tasks.repos.reader import RepositoryReader

pytestmark = pytest.mark.usefixtures("without_go")

LICENCE = "<!--\nCopyright 2026 Acme\n-->\n"
DRAFT = "---\ndraft: true\n---\n"


@pytest.fixture(scope="module")
def forge(tmp_path_factory):
    return documented(tmp_path_factory.mktemp("unpublished"))


@pytest.fixture
def repo(forge, request):
    return clone_of(forge, re.sub(r"\W", "", request.node.name))


def push(repo, remote, branch):
    """Leaves what a push does, and spares the forge that the tests share."""
    repo.git("update-ref", f"refs/remotes/{remote}/{branch}", "HEAD")


def collected(site, *, is_preview=False):
    """The code that `repos` gives a build or a preview."""
    reader = RepositoryReader(str, is_preview=is_preview)
    return repr(reader.read(load_project(site.root / "mkdocs.yml"), Holdings([], Lock(), {}), Problems()))


def test_files_that_git_ignores_are_left_out_and_links_to_them_are_dead(repo):
    links = "[env](prod.env) [line](prod.env#L1) [pay](private/pay.md) ![](../shots/a.png) [x](../.env) [ok](kept.env)"
    secrets = ["design/private/pay.md", "design/prod.env", "design/new/node_modules/x/README.md", "shots/a.png", ".env"]
    repo.write(dict.fromkeys([*secrets, "website/docs/plans/prod.env"], f"hunter2 [a]({FORGE}/blob/v1/a.go#L6)"))
    repo.write({"design/links.md": links, "design/kept.env": "tracked"}).git("add", "design/kept.env")
    repo.write({".gitignore": "private/\n*.env\nnode_modules\n/shots\n"})
    (repo.root / "design/alias.md").symlink_to("private/pay.md")
    site = website_in(repo)
    site.write({"mkdocs.yml": (site.root / "mkdocs.yml").read_text().replace('"../design"', "../design, docs/plans")})
    site.seedbook("add", "..", "--cited")
    assert site.seedbook("build").stderr.count("leads to a file that git ignores") == 5
    assert "plans/prod.env under `exclude_docs`" in site.seedbook("generate", status=1).stderr
    site.write({"docs/plans/prod.env": None})
    assert not any(is_published(text, site) for text in ("hunter2", "private/pay", "node_modules/x"))
    assert (site.root / "site/reviews/design/kept.env").exists()


@pytest.mark.parametrize("has_git", [True, False])
def test_what_is_ignored_is_known_with_git_and_without(tmp_path, has_git):
    rules = {".gitignore": "*.env\nout/\n", "design/.gitignore": "!public.env\n/local.md\n"}
    ignored = ["design/a.env", "design/local.md", "design/out/a.md", "design/only/b.env", "out/a.md"]
    kept = ["design/public.env", "design/deep/local.md", "design/out.md"]
    repo = Repo(tmp_path, rules) if has_git else Site(tmp_path).write(rules)
    repo.write(dict.fromkeys(ignored + kept, ""))
    files = IgnoredFiles(tmp_path / "design", tmp_path)
    assert [name for name in ignored + kept if files.include(tmp_path / name)] == ignored
    assert not IgnoredFiles(tmp_path / "out", tmp_path).include(tmp_path / "out/a.md")
    assert IgnoredFiles(tmp_path / "design/only", tmp_path).include(tmp_path / "design/only/b.env")


@pytest.mark.parametrize(
    "above", [LICENCE, f"\ufeff{LICENCE}\n<!-- b -->\n".replace("\n", "\r\n"), "[//]: # (Copyright)\n\n"]
)
def test_a_draft_below_a_comment_is_a_draft(above):
    assert is_draft(f"{above}{DRAFT}# A")
    assert is_draft(f"{above}+++\ndraft = true\n+++\n# A")
    assert is_draft(f"---\nchecked:\n  5c1f0a9be372:\n---\n{above}{DRAFT}# A")
    assert not is_draft(f"{above}# A\n\n{DRAFT}")


def test_what_only_a_draft_cites_is_for_the_preview(repo):
    link = f"{FORGE}/blob/{repo.commit({'b.go': go_file(SECRET)})}/b.go#L7\n"
    site = website_in(repo.write({"design/next.md": LICENCE + DRAFT + link}))
    site.write({"docs/blog/post.md": f"{DRAFT}<{link.strip()}>"})
    assert ("hunter2" in collected(site), "hunter2" in collected(site, is_preview=True)) == (False, True)
    site.seedbook("add", "..", "--cited")
    assert not is_published("hunter2", site.build())


def test_generate_refuses_a_draft_that_another_engine_would_publish(site):
    site.write({"docs/reviews/next.md": f"{DRAFT}![](plan.png)", "docs/reviews/plan.png": "", "docs/logo.png": ""})
    lines = site.seedbook("generate", status=1).stderr.splitlines()
    hidden = [re.search(r"list (\S+) under `draft_docs`", line)[1] for line in lines]
    assert hidden == ["/reviews/next.md", "/reviews/plan.png"]
    config = (site.root / "mkdocs.yml").read_text() + "draft_docs: " + json.dumps("\n".join(hidden))
    site.write({"mkdocs.yml": config}).seedbook("generate")


@pytest.mark.parametrize("address", ["..", f"{FORGE}/blob/work"])
def test_a_link_by_path_or_branch_waits_until_its_lines_are_pushed(repo, address):
    site = website_in(repo)
    repo.git("checkout", "-qb", "work")
    repo.commit({"take.go": go_file(TAKE, SECRET)})
    repo.git("remote", "add", "private", "https://github.com/acme/private")
    push(repo, "private", "work")
    repo.write({"design/next.md": f"[New]({address}/take.go#L19) and [old]({address}/take.go#L15)\n"})
    assert ("hunter2" in collected(site), "hunter2" in collected(site, is_preview=True)) == (False, True)
    assert "which is not pushed yet" in site.seedbook("add", "..", "--cited").stderr
    assert not is_published("hunter2", site)
    assert not is_published(repo.head, site)
    assert "b.tokens--" in (site.root / "seeds/reviews/design/next.txt").read_text()
    push(repo, "origin", "work")
    assert "hunter2" in collected(site)


def test_sync_goes_by_what_was_pushed_of_the_default_branch(repo):
    site = without_repos(website_in(repo))
    book, landed = Book(site.root / "kept", {}), repo.head
    book.add(repo, "jitter")
    repo.git("checkout", "-qb", "work")
    repo.commit({"p.go": go_file(PARSE)})
    push(repo, "origin", "work")
    book.add(repo, "parseHeader")
    repo.commit({"a.go": go_file(REFILL, JITTER.replace("source.Float64()", '"hunter2"'))}, "Embargoed")
    repo.git("remote", "add", "private", "https://github.com/acme/private")
    push(repo, "private", "main")
    assert [each["status"] for each in book.sync(repo)] == ["same", "unmerged"]
    assert f"by the default one at {landed[:12]}" in book.run("sync", repo).stderr
    assert not any(text in collected(website_in(repo)) or is_published(text, book) for text in ("hunter2", "Embargoed"))
    repo.git("remote", "rename", "private", "upstream")  # of which `origin` is a fork that lags
    assert [each["status"] for each in book.sync(repo)] == ["changed", "same"]


def test_locate_stores_the_last_pushed_commit(repo, tmp_path):
    book, pushed = Book(tmp_path / "book", {"a.txt": JITTER}), repo.head
    repo.commit({"b.go": go_file(SECRET)})
    assert "left out 1 commit" in book.run("locate", repo, "--write").stderr
    assert [each.origin.commit for each in book.read()] == [pushed]
