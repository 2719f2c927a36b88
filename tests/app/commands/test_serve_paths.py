"""`seedbook serve PATH…` previews files with no site, follows saves and commits, and leaves nothing behind."""

import pytest
from documented import FORGE, documented
from previews import preview
from repositories import JITTER, PARSE, REFILL, TAKE, Repo, go_file
from sites import BIN, Site

from scripts.serving import wait_for
from seedbook.app.engine.options import load_config, project_of
from seedbook.app.engine.scratch_site import scratch_site


@pytest.mark.usefixtures("without_go")
def test_documents_and_a_seed_follow_saves_and_commits(tmp_path, monkeypatch):
    repo = Repo(documented(tmp_path).root, remote=FORGE).write({"dump.txt": PARSE})
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    with preview(BIN / "seedbook", repo.root, "design", "dump.txt") as (url, log):
        wait_for(f"{url}reviews/design/budget/", "Count in ticks")
        assert "Reading the history of" in log.read_text()
        repo.write({"design/plain.md": "# Plain\n\n[Spending](../take.go#L15)\n"})
        wait_for(f"{url}reviews/design/plain/", "data-embed")
        repo.write({"take.go": go_file(TAKE.replace("b.mu.Lock", "b.mu.RLock"))})
        repo.git("commit", "-qam", "Lock for reading")
        wait_for(f"{url}reviews/design/budget/", "Lock for reading")
        repo.write({"dump.txt": JITTER})
        wait_for(f"{url}book/s/dump/", "simultaneous")
    assert repo.git("status", "--porcelain", "--ignored") == "?? dump.txt"
    assert not list(temporary.iterdir())


def test_a_document_is_shown_alone_at_its_address_and_notes_stand_for_their_seed(tmp_path, monkeypatch):
    files = {"design/a b.md": "# A", "design/other.md": "# B", "a.txt": REFILL, "a.txt.notes.md": "Hello"}
    Site(tmp_path).write(files)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    with scratch_site([tmp_path / name for name in ("design/a b.md", "a.txt.notes.md", "a.txt")]) as config_file:
        project = project_of(load_config(config_file), None)
    assert [page.url for page in project.pages if page.is_gfm] == ["reviews/design/a%20b/"]
    assert (project.loose_seeds, project.repos) == ((tmp_path / "a.txt",), ())


def test_bad_paths_are_named(tmp_path):
    here = Site(tmp_path).write({"a/x.txt": REFILL, "b/x.txt": PARSE})
    missing, namesake = here.seedbook("serve", "desing", "a/x.txt", "b/x.txt", status=1).stderr.splitlines()
    assert missing.startswith("error: desing: is no file or folder")
    assert namesake.startswith("error: b/x.txt: has the name of")
    here.seedbook("serve", "a", "-f", "mkdocs.yml", status=2)
