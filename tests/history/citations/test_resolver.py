"""The one resolver: which commit, path and lines a link means."""

import pytest
from repositories import JITTER, REFILL, TAKE, Repo, go_file

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.git.checkout import open_checkout
from seedbook.base.git.repository import Repository
from seedbook.history.citations.resolver import Resolver

REMOTE = "https://github.com/acme/retry"
INTRODUCTION = "# Retries\n\nWhy callers back off, how long they wait, and who pays when a server is overloaded.\n\n"
SECTION = "## Budget\n\nEach attempt [spends one token](LINK), so a failing backend sees bounded traffic.\n"
UNLIKE = "# Metrics\n\nDashboards plot queue depth by the minute.\n\nSee [this counter](LINK) before paging anyone.\n"
KINDS = ["../a.go#L15", f"{REMOTE}/blob/main/a.go#L15"]


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", {}, REMOTE)


def resolve(repo, address, document="design/a.md", others=()):
    checkouts = [open_checkout(Repository(each.root), "HEAD") for each in (repo, *others)]
    return Resolver(checkouts).resolve(parse_file_link(address), repo.root / document)


def write_then_shift(repo, link):
    """Commits a document with the link, then moves the lines. Returns the first commit."""
    files = {"a.go": go_file(TAKE), "design/a.md": INTRODUCTION + SECTION.replace("LINK", link)}
    written = repo.commit(files, date="2099-01-01")
    repo.commit({"a.go": go_file(REFILL, TAKE)}, date="2099-02-01")
    return written


@pytest.mark.parametrize("link", KINDS)
@pytest.mark.parametrize("exists", [True, False])
def test_a_section_that_moves_to_another_document_keeps_its_links_age(repo, link, exists):
    other = "# Limits\n\nQuotas apply per tenant and reset at midnight, whichever region serves a request.\n\n"
    repo.write({"design/b.md": other} if exists else {})
    written = write_then_shift(repo, link)
    repo.write({"design/a.md": INTRODUCTION, "design/b.md": other + SECTION.replace("LINK", link)})
    assert resolve(repo, link, "design/b.md").commit == written
    repo.commit({}, date="2099-03-01")
    assert resolve(repo, link, "design/b.md").commit == written


@pytest.mark.parametrize("link", KINDS)
def test_an_unlike_document_does_not_inherit_a_deleted_ones_link(repo, link):
    write_then_shift(repo, link)
    latest = repo.commit({"design/a.md": None, "design/b.md": UNLIKE.replace("LINK", link)}, date="2099-03-01")
    assert resolve(repo, link, "design/b.md").commit == latest


@pytest.mark.parametrize("link", KINDS)
@pytest.mark.parametrize(("path", "keeps_its_age"), [("budget/take.go", True), ("other.go", False)])
def test_a_path_that_is_corrected_after_a_rename_keeps_its_age(repo, link, path, keeps_its_age):
    written = write_then_shift(repo, link)
    moved = {"a.go": None, "budget/take.go": go_file(REFILL, TAKE), "other.go": go_file(JITTER * 4)}
    repo.commit(moved, date="2099-03-01")
    corrected = link.replace("a.go", path)
    latest = repo.commit({"design/a.md": INTRODUCTION + SECTION.replace("LINK", corrected)}, date="2099-04-01")
    target = resolve(repo, corrected)
    assert (target.commit, target.path) == ((written, "a.go") if keeps_its_age else (latest, path))


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig", "cp1252"])
def test_a_link_has_its_age_in_any_encoding(repo, encoding):
    written = repo.commit({"a.go": go_file(TAKE), "design/a.md": f"Café\r\n[a]({KINDS[0]})".encode(encoding)})
    repo.commit({"a.go": go_file(REFILL, TAKE)})
    assert resolve(repo, KINDS[0]).commit == written


def test_an_edit_in_the_same_second_comes_after_the_link(repo):
    written = repo.commit({"a.go": go_file(TAKE), "design/a.md": KINDS[1]}, date="2099-01-01")
    repo.commit({"a.go": go_file(REFILL, TAKE)}, date="2099-01-01")
    assert resolve(repo, KINDS[1]).commit == written


def test_a_link_is_followed_through_symbolic_links(repo):
    repo.write({"pkg/v2/a.go": go_file(TAKE), "design/a.md": ""})
    for name, destination in {"pkg/latest": "v2", "out": "../elsewhere", "loop": "loop"}.items():
        (repo.root / name).symlink_to(destination)
    repo.commit({})
    assert resolve(repo, "../pkg/latest/a.go#L15").path == "pkg/v2/a.go"
    assert resolve(repo, "../out/a.go#L15").reason == "it leads out of the repository"
    assert resolve(repo, "../loop/a.go#L15").missing


def test_a_link_into_a_submodule_is_that_repositorys(repo, tmp_path):
    library = Repo(tmp_path / "library", {"a.go": go_file(TAKE)})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    repo.commit({"design/a.md": "[a](../lib/a.go#L15)"})
    alone = resolve(repo, "../lib/a.go#L15")
    assert (alone.is_foreign, alone.reason.endswith("the submodule lib")) == (True, True)
    target = resolve(repo, "../lib/a.go#L15", others=[library])
    assert (target.commit, target.path) == (library.head, "a.go")


@pytest.mark.parametrize("link", KINDS)
@pytest.mark.parametrize(
    "text",
    [
        "It [spends]({}) one.\n\nThen it [returns]({}).\n",
        "[Spend]({}), [return]({})\n",
        "It spends:\n\n[code]({})\n\nIt returns:\n\n[code]({})\n",
    ],
)
def test_a_renumbered_link_is_new_though_its_neighbour_had_that_address(repo, link, text):
    def document(first):
        return {"design/a.md": text.format(*(link.replace("15", str(line)) for line in (first, first + 1)))}

    repo.commit({"a.go": go_file(TAKE)} | document(15), date="2099-01-01")
    shifted = repo.commit({"a.go": "\n" + go_file(TAKE)}, date="2099-02-01")
    taken_over = link.replace("15", "16")
    assert resolve(repo.write(document(16)), taken_over).commit == shifted
    renumbered = repo.commit({}, date="2099-03-01")
    assert resolve(repo, taken_over).commit == renumbered


@pytest.mark.parametrize("link", KINDS)
def test_links_keep_their_age_while_their_text_is_rewritten_or_reordered(repo, link):
    other = link.replace("15", "16")
    written = write_then_shift(repo, link)
    texts = [f"[One]({link})\n[Two]({other})", f"[Two]({other})\n[One]({link})", f"{UNLIKE} [3]({link}) [4]({other})"]
    texts[2:2] = [f"[Two]({other})\n[Two]({link})"]
    for month, text in enumerate(texts, 3):
        repo.commit({"design/a.md": text}, date=f"2099-0{month}-01")
        assert resolve(repo, link).commit == written


@pytest.mark.parametrize("link", KINDS)
@pytest.mark.parametrize("meanwhile", [INTRODUCTION, None])
@pytest.mark.parametrize(("section", "keeps_its_age"), [(SECTION, True), (UNLIKE, False)])
def test_a_link_that_was_removed_has_its_age_again_only_with_its_text(repo, link, meanwhile, section, keeps_its_age):
    written = write_then_shift(repo, link)
    removed = repo.commit({"design/a.md": meanwhile}, date="2099-03-01")
    repo.write({"design/a.md": INTRODUCTION + section.replace("LINK", link)})
    assert resolve(repo, link).commit == (written if keeps_its_age else removed)
    latest = repo.commit({}, date="2099-04-01")
    assert resolve(repo, link).commit == (written if keeps_its_age else latest)


def test_a_relative_link_that_is_mended_after_its_document_moved_keeps_its_age(repo):
    written = write_then_shift(repo, KINDS[0])
    text = (repo.root / "design/a.md").read_text()
    repo.commit({"design/a.md": None, "design/old/a.md": text})
    assert resolve(repo, KINDS[0], "design/old/a.md").missing
    repo.commit({"design/old/a.md": text.replace("../", "../../")})
    assert resolve(repo, f"../{KINDS[0]}", "design/old/a.md").commit == written
