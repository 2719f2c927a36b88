"""A site that reads its repositories has the pages that `add --cited` and `sync` would give it, and stores nothing."""

import json
import re
import shutil

import pytest
from crawling import read_page
from documented import FORGE, built_files, clone_of, documented, website_in, without_repos
from playwright.sync_api import expect
from repositories import JITTER, PARSE, REFILL, Repo, as_grep, go_file
from sites import Site

from seedbook.app.engine.options import load_project
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.seeds.store.lock import Lock
from seedbook.site.build.seeds import Holdings
from seedbook.tasks.repos import listed
from seedbook.tasks.repos.reader import RepositoryReader, citations_with_repos
from seedbook.tasks.sync import session

NOTHING = Holdings([], Lock(), {})


@pytest.fixture(scope="module")
def forge(tmp_path_factory):
    return documented(tmp_path_factory.mktemp("repos"))


@pytest.fixture
def repo(forge, request):
    return clone_of(forge, re.sub(r"\W", "", request.node.name))


@pytest.fixture(scope="module")
def read_site(forge):
    """The built site that reads its repository. Tests only look at it."""
    return website_in(clone_of(forge, "read")).build("--strict", "--locked")


@pytest.fixture(scope="module")
def stored_site(forge):
    """The same site, filled by `add --cited` and `sync` and built without `repos`."""
    site = without_repos(website_in(clone_of(forge, "stored")))
    site.seedbook("add", "..", "--cited")
    site.seedbook("sync", "..")
    return site.build("--strict", "--locked")


def pages(site):
    """The built files, less the list of excerpts that are cited by their permalinks."""
    files = built_files(site)
    script = "book/assets/seedbook.js"
    return files | {script: re.sub(rb'"transient": \[.*?\]', b"", files[script], count=1)}


def with_what_is_stored(repo, stored_site):
    site = website_in(repo)
    shutil.copy(stored_site.root / "seedbook.lock", site.root)
    for folder in ("seeds", "seedbook.upstream"):
        shutil.copytree(stored_site.root / folder, site.root / folder)
    return site


def statuses(site, page="reviews/design/budget.md"):
    """The verdict on each link of a document, as a build has it."""
    project = load_project(site.root / "mkdocs.yml")
    citations = citations_with_repos(project, str, Problems())
    text = next(each for each in project.pages if each.source == page).path.read_text()
    found = (citations.of(address, page) for address in re.findall(r"[^\s(]+#L[-L\d]+", text))
    return [citation and citation.verdict.status for citation in found]


def test_the_pages_are_those_of_add_and_sync_and_five_files_are_left_to_commit(read_site, stored_site):
    assert pages(read_site) == pages(stored_site)
    assert "Count in ticks" in read_page(read_site, "reviews/design/budget").text
    assert len(read_site.excerpts()) == 4
    assert read_page(read_site, "reviews/design/plain").text.split("Plain - ")[1].startswith("retry")
    untracked = Repo(read_site.root).git("ls-files", "--others", "--exclude-standard").split()
    assert untracked == [".gitattributes", ".gitignore", "docs/index.md", "mkdocs.yml", "requirements.txt"]
    assert not (read_site.root / "seeds").exists()


def test_copy_gives_the_permalink_only_for_code_that_is_not_stored(read_site, stored_site, host, page):
    excerpt = next(each for each in read_site.excerpts() if each["origin"]["lines"] == [7, 8])
    for site in (read_site, stored_site):
        url = host(site)
        page.goto(f"{url}book/e/{excerpt['id']}/#L2")
        bar = page.locator(".sb-selection")
        bar.get_by_role("button", name="Copy link").click()
        expect(page.locator(".sb-toast")).to_contain_text("Link copied")
        permalink = f"{FORGE}/blob/{excerpt['origin']['commit']}/a.go#L8"
        assert page.evaluate("navigator.clipboard.readText()") == (page.url if site is stored_site else permalink)
        expect(bar.get_by_role("button", name="Copy as note")).to_have_count(int(site is stored_site))


@pytest.mark.usefixtures("without_go")
def test_a_shallow_clone_uses_what_is_stored_and_warns_only_of_the_rest(forge, stored_site):
    site = with_what_is_stored(clone_of(forge, "shallow", "--depth=1"), stored_site)
    assert built_files(site.build("--strict", "--locked")) == built_files(stored_site)
    Site(site.root.parent).write(
        {"design/new.md": f"# New\n\n{FORGE}/blob/{forge.git('rev-parse', 'HEAD^')}/a.go#L6\n"}
    )
    [line] = site.seedbook("build", "--strict", status=1).stderr.splitlines()
    assert "design/new.md:3: " in line
    assert "git fetch --unshallow" in line


@pytest.mark.usefixtures("without_go")
def test_stored_code_is_judged_anew_beside_a_new_link_and_no_stored_file_changes(repo, stored_site):
    site = with_what_is_stored(repo, stored_site)
    site.write({"seeds/grep.txt": as_grep("a.go", 11, JITTER, repo.head)}).build()
    budget = (repo.root / "design/budget.md").read_text() + "\n[New](../b.go#L7)\n"
    repo.commit({"design/budget.md": budget, "b.go": go_file(PARSE), "values.yaml": None})
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    assert statuses(site) == ["changed", "same", "same", "gone", "same"]
    site.build("--strict", "--locked")
    assert repo.git("status", "--porcelain") == ""
    from_grep = next(each for each in site.excerpts() if each["seed"] == "grep.txt")
    assert any("data-upstream" in values for _, values in read_page(site, f"book/e/{from_grep['id']}").tags)


@pytest.mark.usefixtures("without_go")
def test_each_repository_answers_its_own_links_by_its_own_revision(repo, tmp_path):
    other = Repo(tmp_path / "other", {"p.go": go_file(PARSE)}, "https://github.com/acme/other")
    link = f"https://github.com/acme/other/blob/{other.head}/p.go#L7"
    other.git("branch", "release")
    other.commit({"p.go": None})
    repo.write({"design/budget.md": f"{link}\n\n[a](../take.go#L7)\n\n[b](../take.go#L700)\n\n{link[:-1]}900\n"})
    site = website_in(repo)
    config = (site.root / "mkdocs.yml").read_text()
    for entry, status in ((str(other.root), "gone"), ({"path": str(other.root), "rev": "release"}, "same")):
        site.write({"mkdocs.yml": config.replace('repos: [".."]', f"repos: {json.dumps(['..', entry])}")})
        assert statuses(site) == [status, "same", None, None]
    said = site.seedbook("build", "--strict").stderr
    assert re.search(r"note: \S+budget.md:5: .* has no line 700", said)
    assert re.search(r"note: \S+budget.md:7: .* has no line 900", said)


@pytest.mark.usefixtures("without_go")
def test_a_preview_works_only_on_what_has_changed(repo, monkeypatch):
    project, judged = load_project(website_in(repo).root / "mkdocs.yml"), []
    judge, opened = session.judge, listed.checkout_for
    monkeypatch.setattr(session, "judge", lambda ranges, at: judged.extend(ranges) or judge(ranges, at))
    monkeypatch.setattr(listed, "checkout_for", lambda *given: judged.clear() or opened(*given))
    reader, budget = RepositoryReader(str, is_preview=True), (repo.root / "design/budget.md").read_text()
    first = reader.read(project, NOTHING, Problems())
    repo.write({"design/budget.md": f"More words.\n\n{budget}"})
    assert reader.read(project, NOTHING, Problems()) is first
    repo.write({"design/budget.md": f"{budget}\n[New](../take.go#L15)\n"})
    assert len(reader.read(project, NOTHING, Problems()).upstream) == len(judged) == 5


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("[../nowhere]", "nowhere: is not a folder"),
        ("[docs]", "docs: is not a git repository"),
        ("[{path: .., rev: v9}]", "has no revision 'v9'"),
        ("[{path: .., rev: 1.10}]", "put a number in quotes"),
        ("[{path: .., branch: v1}]", "expected a path or {path: PATH, rev: REV}"),
        ("..", "expected a list"),
    ],
)
def test_a_bad_entry_is_one_line(repo, entry, cause):
    site = Site(repo.root / "website").write({"docs/index.md": "# A"})
    site.write({"mkdocs.yml": f"site_name: A\ntheme: material\nplugins: [seedbook: {{repos: {entry}}}]"})
    [line] = site.seedbook("build", status=1).stderr.splitlines()
    assert cause in line


@pytest.mark.usefixtures("without_go")
@pytest.mark.parametrize("lost", ["HEAD", "HEAD^", "HEAD:a.go", "v1:a.go", "HEAD:design"])
def test_a_damaged_checkout_is_one_line(forge, tmp_path, lost):
    repo = Repo(shutil.copytree(forge.root, tmp_path / "repo"), remote=FORGE)
    site, name = website_in(repo), repo.git("rev-parse", lost)
    (repo.root / ".git/objects" / name[:2] / name[2:]).unlink()
    with pytest.raises(SeedbookError) as raised:
        statuses(site)
    [line] = raised.value.args
    assert name in line or "the commit at HEAD" in line


@pytest.mark.usefixtures("without_go")
def test_a_repository_with_no_commit_yet_builds(tmp_path):
    repo = Repo(tmp_path).write({"design/a.md": "# A\n\n[Code](../a.go#L7)\n", "a.go": go_file(REFILL)})
    repo.git("init", "-q")
    assert "has no commits yet" in website_in(repo).seedbook("build", "--strict").stderr
