"""`seedbook split`, as a person and a script use it."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from seed_files import read_seed
from sites import REPOSITORY, Site

from seedbook.app.commands.split_report import report
from seedbook.base.core.identity import excerpt_id
from seedbook.cli import main
from seedbook.seeds.annotate.seeds import annotate_seed

CODE = "func a() {\n\trun() \n}"
TWINS = min((REPOSITORY / "seeds").glob("*.txt"))


@pytest.fixture
def folder(tmp_path):
    """A folder with no mkdocs.yml."""
    return Site(tmp_path)


def test_json_gives_each_excerpt_with_its_notes_applied_and_writes_nothing(folder):
    files = {"sub/a.txt": f"\n{CODE}\n", "sub/a.txt.notes.md": "## Runs\n> run()\n\nOrigin: a.go:7-9\n\n> absent"}
    done = folder.write(files).seedbook("split", "--json", *files)
    (excerpt,) = json.loads(done.stdout)
    assert (
        excerpt.items()
        >= {
            "id": excerpt_id(CODE.split("\n")),
            "seed": "a.txt",
            "seed_lines": [2, 4],
            "language": "go",
            "title": "Runs",
            "text": CODE,
            "origin": {"path": "a.go", "lines": [7, 9]},
        }.items()
    )
    assert done.stderr == "warning: sub/a.txt.notes.md:6: “absent” matches nothing in this excerpt\n"
    assert len(list(folder.root.rglob("*"))) == 3


def test_a_folder_stands_for_its_seeds_and_an_empty_seed_is_a_warning(folder):
    done = folder.write({"s/a.txt": CODE, "s/t/b.txt": CODE, "s/c.txt": ""}).seedbook("split", "s", "--json")
    assert [excerpt["seed"] for excerpt in json.loads(done.stdout)] == ["a.txt", "t/b.txt"]
    assert done.stderr == "warning: s/c.txt: this seed is empty\n"


def test_all_errors_come_in_one_run_and_nothing_else_does(folder):
    folder.write({"a.txt": CODE, "a.txt.notes.md": "---\n", "b.bin": b"\0\1"})
    done = folder.seedbook("split", "a.txt", "b.bin", "absent.txt", "--json", status=1)
    assert done.stdout == ""
    assert [line.split(": ")[:2] for line in done.stderr.splitlines()] == [
        ["error", "a.txt.notes.md:1"],
        ["error", "b.bin"],
        ["error", "absent.txt"],
    ]


@pytest.mark.parametrize("terminal", [False, True])
def test_users_text_is_neither_markup_nor_escapes(folder, monkeypatch, terminal):
    hostile = "[bold]x[:smile:] \x1b[2J\x07\u202e"
    folder.write({hostile: f"// [/] {hostile} {'long ' * 40}", f"{hostile}.notes.md": f"## {hostile}\n> long"})
    monkeypatch.chdir(folder.root)
    environment = {"TTY_COMPATIBLE": str(int(terminal)), "TERM": "xterm", "NO_COLOR": None}
    output = CliRunner().invoke(main, ["split", hostile], env=environment, catch_exceptions=False).stdout
    plain = re.sub(r"\x1b\[[0-9;]*m", "", output)
    assert (plain != output) == terminal
    assert plain.count(r"[bold]x[:smile:] \x1b[2J\x07\u202e") == 3
    assert "long " * 40 in plain


def test_a_locale_without_the_seeds_characters(folder, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert r"caf\xe9" in folder.write({"a.txt": "// café"}).seedbook("split", "a.txt").stdout


def shown(seed):
    return "".join(segment.text for part in report(annotate_seed(seed, ()), Path("a.txt")) for segment in part)


def test_every_line_and_every_cut_with_its_reasons_is_shown(tmp_path):
    seed = read_seed(tmp_path, TWINS.read_bytes())
    output = shown(seed)
    assert all(line.replace("\t", "    ") in output for line in seed.lines)
    cuts = [gap for gap in seed.gaps if gap.cut]
    assert len(cuts) == len(seed.excerpts) - 1
    assert all(f"ut before line {gap.line}: {'; '.join(gap.reasons)}\n" in output for gap in cuts)


@pytest.mark.parametrize(("offer", "cut"), [("to join", False), ("to cut", True)])
def test_the_lines_offered_settle_every_doubt(tmp_path, offer, cut):
    seed = read_seed(tmp_path, TWINS.read_bytes())
    output = shown(replace(seed, gaps=tuple(replace(gap, doubtful=True) for gap in seed.gaps)))
    assert output.count("? Doubtful cut") == len(seed.excerpts) - 1
    assert output.count("? Doubtful cut") + output.count("? Near-cut") == len(seed.gaps)

    copied = "\n".join(re.findall(rf"^ +{offer}: +(.*)", output, re.MULTILINE))
    settled = read_seed(tmp_path, TWINS.read_bytes(), notes=f"---\n{copied}\n---\n")
    assert [(gap.line, gap.cut) for gap in settled.gaps] == [(gap.line, cut) for gap in seed.gaps]
    assert shown(settled).count("settled by the notes") == len(seed.gaps)
    assert "no doubts" in shown(settled)
