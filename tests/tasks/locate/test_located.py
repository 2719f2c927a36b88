"""What `locate --write` stores, and how later builds apply it."""

import json
import shutil

import pytest
from repositories import HEADER, JITTER, PARSE, REFILL, TAKE, Book, Repo, as_grep, go_file, joined

from seedbook.base.core.model import FileFacts
from seedbook.base.core.origin import Opening, Origin
from seedbook.seeds.reading.footprints import footprint_of
from seedbook.seeds.store.located import Footprint, Located

REMOTE = "https://github.com/acme/retry"
SEED = joined(REFILL, JITTER, PARSE)
# The splitter cannot tell these apart, so it is wrong about at least one.
LAYOUTS = {
    "apart": ({"a.go": go_file(REFILL), "b.go": go_file(JITTER), "c.go": go_file(PARSE)}, [REFILL, JITTER, PARSE]),
    "together": ({"a.go": go_file(SEED)}, [SEED]),
}


@pytest.fixture
def book(tmp_path):
    return Book(tmp_path / "book", {"a.txt": SEED})


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "repo", LAYOUTS["apart"][0], f"{REMOTE}.git")


def texts(book):
    return [excerpt.text + "\n" for excerpt in book.read()]


@pytest.mark.parametrize(("files", "excerpts"), LAYOUTS.values(), ids=LAYOUTS)
def test_cuts_and_origins_outlast_the_checkout_a_rename_and_an_insertion(book, tmp_path, files, excerpts):
    repo = Repo(tmp_path / "repo", files)
    reported = book.locate(repo)
    assert book.locate(repo, "--write") == reported
    shutil.rmtree(repo.root)
    assert [item["id"] for item in reported] == [excerpt.id for excerpt in book.read()]

    book.write({"seeds/a.txt": None, "seeds/new/b.txt": joined(TAKE, SEED).replace("\n", "\r\n")})
    assert texts(book)[-len(excerpts) :] == excerpts
    assert book.paths()[-len(excerpts) :] == list(files)


@pytest.mark.parametrize(("files", "excerpts"), LAYOUTS.values(), ids=LAYOUTS)
def test_cuts_are_stored_for_excerpts_with_several_matches(book, tmp_path, files, excerpts):
    book.locate(Repo(tmp_path / "repo", files | {f"vendor/{name}": text for name, text in files.items()}), "--write")
    assert texts(book) == excerpts
    assert not any(book.paths())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_old_links_survive_and_the_lock_is_up_to_date(book, tmp_path, layout):
    book.run("generate")
    published = [excerpt.id for excerpt in book.read()]
    book.locate(Repo(tmp_path / "repo", LAYOUTS[layout][0], REMOTE), "--write")
    book.run("build", "--locked", "--strict")
    for id_ in published:
        page = (book.root / f"site/book/e/{id_}/index.html").read_text("utf-8")
        assert any(excerpt.id in page for excerpt in book.read())
    first = book.excerpts()[0]
    assert f"{REMOTE}/blob/{first['origin']['commit']}/a.go#L6-" in (
        book.root / f"site/book/e/{first['id']}/index.html"
    ).read_text("utf-8")


def test_an_edited_excerpt_has_no_origin_until_the_edit_is_undone(book, repo):
    book.locate(repo, "--write")
    book.write({"seeds/a.txt": SEED.replace("half", "a third")}).run("generate")
    assert book.paths() == ["a.go", None, "c.go"]
    assert book.write({"seeds/a.txt": SEED}).paths() == ["a.go", "b.go", "c.go"]


def test_a_located_excerpt_does_not_break_up_a_longer_one_in_another_seed(book, tmp_path):
    book.write({"seeds/a.txt": TAKE.split("\n\n")[1], "seeds/b.txt": TAKE})
    book.locate(Repo(tmp_path / "repo", {"loop.go": TAKE.split("\n\n")[1], "take.go": TAKE}), "--write")
    book.write({"seeds/b.txt": TAKE.replace("spends", "uses")})
    excerpts = texts(book)
    assert texts(book.write({"seedbook.lock": None})) == excerpts


def test_an_excerpt_that_was_extended_is_located_whole_again(book, tmp_path):
    repo = Repo(tmp_path / "repo", {"a.go": go_file(SEED)})
    book.write({"seeds/a.txt": REFILL}).locate(repo, "--write")
    assert book.write({"seeds/a.txt": SEED}).places(repo, "--write") == [["a.go:6-19"]]


def test_a_second_repository_adds_to_the_first(book, tmp_path):
    book.locate(Repo(tmp_path / "one", {"one.go": go_file(REFILL)}), "--write")
    book.locate(Repo(tmp_path / "two", {"two.go": go_file(SEED)}), "--write")
    assert book.paths() == ["one.go", "two.go"]


def test_a_newer_revision_moves_the_pins_that_it_can(book, repo):
    old = repo.head
    book.locate(repo, "--write")
    new = repo.commit({"a.go": None, "b.go": go_file(JITTER, PARSE), "c.go": None})
    assert "Of those not found, 1 keeps its origin" in book.run("locate", repo, "--write").stdout
    assert [excerpt.origin for excerpt in book.read()] == [
        Origin("a.go", (6, 9), old, REMOTE),
        Origin("b.go", (6, 9), new, REMOTE),
        Origin("b.go", (11, 14), new, REMOTE),
    ]


def test_the_right_revision_joins_what_a_later_one_parted(book, tmp_path):
    repo = Repo(tmp_path / "repo", {"a.go": go_file(REFILL, JITTER)})
    old = repo.head
    repo.commit({"a.go": go_file(REFILL, TAKE, JITTER)})
    assert book.write({"seeds/a.txt": joined(REFILL, JITTER)}).places(repo, "--write") == [["a.go:6-9"], ["a.go:24-27"]]
    assert book.places(repo, "--write", "--rev", old) == [["a.go:6-14"]]
    assert book.places(repo, "--write") == [[]]


def test_a_remote_on_a_known_forge_wins_over_an_ssh_alias(book, repo):
    repo.git("remote", "set-url", "origin", "git@github-work:acme/retry.git")
    assert "add a remote" in book.run("locate", repo, "--write").stdout
    repo.git("remote", "add", "web", REMOTE)
    book.locate(repo, "--write")
    assert book.read()[0].origin.repo == REMOTE


def test_an_origin_is_kept_when_a_copy_appears(book, repo):
    book.locate(repo, "--write")
    origins = [excerpt.origin for excerpt in book.read()]
    repo.commit({"copy.go": go_file(REFILL)})
    book.locate(repo, "--write")
    assert book.read()[0].origin == origins[0]


def test_locating_twice_changes_nothing(book, repo):
    book.locate(repo, "--write")
    lock = book.lock
    book.locate(repo.clone("no-remote-on-the-web"), "--write")
    assert book.lock == lock


def test_the_lock_holds_no_text_credentials_or_local_path(book, repo, tmp_path):
    repo.git("remote", "set-url", "origin", "https://me:s3cret@github.com/acme/retry.git?key=s3cret")
    assert "s3cret" not in book.run("locate", repo.clone("clone"), "--write").output + book.lock
    assert "s3cret" not in book.run("locate", repo, "--write").output + book.lock
    assert REMOTE in book.lock
    assert tmp_path.name not in book.lock
    assert "bucket" not in book.lock


def test_the_whole_file_tells_the_declaration_the_imports_and_the_opening(book, tmp_path):
    imports = 'import (\n\t"os"\n\tclock "example.com/time/v2"\n\t"gopkg.in/yaml.v3"\n)\n'
    fragment = "still in the string`\n\tclock.Sleep(yaml.Wait(b.os.Pid))\n"
    source = go_file(imports, f"func (b *Budget) Wait() {{\n\t_ = `\n{fragment}}}\n")
    book.write({"seeds/a.txt": fragment}).locate(Repo(tmp_path / "repo", {"a.go": source}), "--write")
    used = (("clock", "example.com/time/v2"), ("yaml", "gopkg.in/yaml.v3"))
    assert book.read()[0].facts == FileFacts(Opening.RAW_STRING, "Budget.Wait", used)


def test_a_variable_above_the_excerpt_hides_the_package_of_its_name(book, tmp_path):
    fragment = "\ttime.Now(url.Host, os.Args, io.EOF)\n"
    above = "func other(io int) {}\n\nfunc f(time Clock) {\n\turl := next()\n\tif os := 1; os > 0 {\n\t}\n"
    source = go_file('import (\n\t"io"\n\t"net/url"\n\t"os"\n\t"time"\n)\n', f"{above}{fragment}}}\n")
    book.write({"seeds/a.txt": fragment}).locate(Repo(tmp_path / "repo", {"a.go": source}), "--write")
    assert book.read()[0].facts.imports == (("io", "io"), ("os", "os"))


@pytest.mark.parametrize(("path", "language"), [("a.go", "go"), ("README.md", "markdown")])
def test_the_file_settles_the_language_of_plain_words(book, tmp_path, path, language):
    words = "Usage: retry the command until it works\n"
    assert book.write({"seeds/a.txt": words}).read()[0].language == "text"
    book.locate(Repo(tmp_path / "repo", {path: go_file(f"const help = `\n{words}`\n")}), "--write")
    assert book.read()[0].language == language


@pytest.mark.parametrize(
    ("layout", "setting", "count"), [("apart", "no_cut_before", 2), ("together", "cut_before", 2)], ids=LAYOUTS
)
def test_cuts_in_notes_win_and_the_disagreement_is_reported(book, tmp_path, layout, setting, count):
    book.write({"seeds/a.txt.notes.md": f'---\n{setting}: ["// jitter spreads"]\n---\n'})
    done = book.run("locate", Repo(tmp_path / "repo", LAYOUTS[layout][0]), "--write", "--json")
    assert len(json.loads(done.stdout)) == len(book.read()) == count
    assert "a.txt:6: the notes" in done.stderr


def test_notes_written_later_win_and_the_next_build_agrees(book, tmp_path):
    book.locate(Repo(tmp_path / "repo", LAYOUTS["together"][0]), "--write")
    book.write({"seeds/a.txt.notes.md": '---\ncut_before: ["// jitter spreads"]\n---\n'})
    excerpts = texts(book)
    book.run("generate")
    assert excerpts[0] == REFILL
    assert texts(book) == excerpts


def noted(book, origin):
    return book.write({"seeds/a.txt.notes.md": f"## Refill\n\n> func refill(\n\nOrigin: {origin}\n"})


@pytest.mark.parametrize(("written", "origin"), [("a.go:1-4", Origin("a.go", (1, 4))), ("x/a.go", Origin("x/a.go"))])
def test_an_origin_in_notes_wins_and_the_disagreement_is_reported(book, repo, written, origin):
    warnings = noted(book, written).run("locate", repo, "--write", "--json").stderr
    assert written in warnings
    assert "a.go:6-9" in warnings
    assert (book.read()[0].origin, book.read()[0].facts) == (origin, None)


def test_notes_pick_one_of_several_matches_for_as_long_as_they_say_so(book, repo):
    commit = repo.commit({"copy.go": go_file(REFILL)})
    assert noted(book, "copy.go").run("locate", repo, "--write").stderr == ""
    assert book.read()[0].origin == Origin("copy.go", (6, 9), commit, REMOTE)
    commit = repo.commit({"copy.go": REFILL})
    assert book.run("locate", repo, "--write").stderr == ""
    assert book.read()[0].origin == Origin("copy.go", (1, 4), commit, REMOTE)
    assert book.write({"seeds/a.txt.notes.md": None}).paths()[0] is None


@pytest.mark.parametrize("path", ["a.go", "vendor/a.go"])
@pytest.mark.parametrize("lines", ["", ":6-9"])
def test_notes_pick_between_a_file_and_its_vendored_copy(book, repo, path, lines):
    commit = repo.commit({"vendor/a.go": go_file(REFILL)})
    noted(book, path + lines).locate(repo, "--write")
    assert book.read()[0].origin == Origin(path, (6, 9), commit, REMOTE)


def test_a_link_in_notes_that_agrees_stays_as_written(book, repo):
    link = f"{REMOTE}/blob/v1/a.go#L6-L9"
    assert noted(book, link).run("locate", repo, "--write").stderr == ""
    assert book.read()[0].origin.url == link


def test_grep_output_gains_a_commit_where_it_agrees(book, repo):
    commit = repo.commit({"copy.go": go_file(REFILL)})
    book.write({"seeds/a.txt": as_grep("./a.go", 6, REFILL) + "--\n" + as_grep("b.go", 40, JITTER)})
    assert "b.go:40-43" in book.run("locate", repo, "--write").stderr
    assert [e.origin for e in book.read()] == [Origin("a.go", (6, 9), commit, REMOTE), Origin("b.go", (40, 43))]


@pytest.mark.parametrize(("name", "text"), [("a.md", f"```go\n{SEED}```\n"), ("a.go", joined(HEADER, SEED))])
def test_a_seed_that_states_its_pieces_is_not_cut_again(book, repo, name, text):
    before = texts(book.write({"seeds/a.txt": None, f"seeds/{name}": text}))
    book.locate(repo, "--write")
    assert texts(book) == before


def test_a_go_file_saved_under_another_name_gets_its_true_origin(book, repo):
    book.write({"seeds/a.txt": None, "seeds/saved.go": go_file(REFILL)})
    assert book.run("locate", repo, "--write").stderr == ""
    assert book.read()[-1].origin == Origin("a.go", (6, 9), repo.head, REMOTE)


def test_what_version_1_stored_is_applied_for_good(book):
    record = (
        '{"anchor": "0d6fd62a", "anchor_line": 11, "length": 14, "surroundings": "6db7d803 8b61ce2f f3959239", '
        f'"commit": "c0ffee", "repo": "{REMOTE}", "path": "a.go", "lines": [6, 19], '
        '"opening": "code", "enclosing": "func f", "imports": {"os": "os"}}'
    )
    assert Located.from_record(json.loads(record)).footprint == footprint_of("a.txt", SEED.splitlines(), (1, 14))
    book.write({"seedbook.lock": f"version 1\nlocated 60c6cacf2ed1 {record}\nend\n"})
    [excerpt] = book.read()
    assert (excerpt.text + "\n", excerpt.origin) == (SEED, Origin("a.go", (6, 19), "c0ffee", REMOTE))
    assert excerpt.facts == FileFacts(Opening.CODE, "func f", (("os", "os"),))


RECORD = Located(
    "c" * 40,
    REMOTE,
    "d" * 40,
    "a.go",
    (6, 9),
    True,
    FileFacts(Opening.COMMENT, "func f", (("os", "os"),)),
    Footprint("ab", 2, 4, ("cd", "ef")),
)


@pytest.mark.parametrize("located", [RECORD, Located("c" * 40)])
def test_a_record_reads_back(located):
    assert Located.from_record(json.loads(json.dumps(located.to_record()))) == located


@pytest.mark.parametrize("key", RECORD.to_record())
@pytest.mark.parametrize("damage", [[9, 1], -1.5, {"os": 1}])
def test_a_damaged_record_is_refused(key, damage):
    with pytest.raises(ValueError, match=r"Expected|do not fit"):
        Located.from_record(RECORD.to_record() | {key: damage})


def test_split_uses_the_lock_of_its_site(book, tmp_path):
    for layout, (files, excerpts) in LAYOUTS.items():
        book.write({"seedbook.lock": "version 1\nend\n"}).locate(Repo(tmp_path / layout, files), "--write")
        printed = json.loads(book.seedbook("split", "seeds/a.txt", "--json").stdout)
        assert [item["text"] + "\n" for item in printed] == excerpts


def test_a_permalink_in_notes_outlasts_its_excerpt_and_never_fails_locked(book):
    book.run("generate")
    link = f"{REMOTE}/blob/{'c' * 40}/a.go#L6-L9"
    id_ = noted(book, link).read()[0].id
    book.run("generate", "--locked")
    assert REMOTE not in book.lock
    book.run("generate")
    book.write({"seeds/a.txt": TAKE, "seeds/a.txt.notes.md": None}).run("generate")
    assert link in (book.root / f"docs/book/e/{id_}/index.md").read_text("utf-8")
