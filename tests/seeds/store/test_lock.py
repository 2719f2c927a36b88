"""seedbook.lock as a file: its format, its merges and its damage."""

import re
import subprocess
from dataclasses import replace

import pytest
from histories import after, edited, follow, function

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.problems import SeedbookError
from seedbook.seeds.forward.fates import fates_of
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Lock, line_hash, read_lock, would_change, write_lock

A, B, C, D, E = map(function, ["alpha", "beta", "gamma", "delta", "epsilon"])
A2, B2, C2 = (edited(lines, 3) for lines in (A, B, C))
FOUND = Located("c0ffee" * 6 + "0000", path="retry/budget.go", lines=(4, 10))


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "seedbook.lock"
    write_lock(path, replace(after([A, B], [A2, B]), located={excerpt_id(B): (FOUND,)}))
    return path


def test_it_is_read_as_it_was_written(tmp_path):
    located = {excerpt_id(A): (FOUND,), excerpt_id(B): (FOUND, replace(FOUND, path="copy.go", stated="place"))}
    lock = replace(after({'odd "név"\n.txt': [A, B, A]}, {"b.txt": [A2, B, ["a  b"]]}), located=located)
    write_lock(tmp_path / "lock", lock)
    assert read_lock(tmp_path / "lock") == lock


def test_version_1_is_read_for_good(tmp_path):
    (tmp_path / "lock").write_text(
        """version 1
        excerpt 2018d3450a23 {"seed": "a.txt"}
        lines 2018d3450a23 f2871029 7bd4b29f
        former 723dd1972bbf {"seed": "a.txt", "became": [["2018d3450a23", 1, 1, 1]]}
        lines 723dd1972bbf f2871029 83353094
        end"""
    )
    old, new, newer = ["limit := 3", "wait := 5"], ["limit := 3", "wait := 9"], ["// Tuned.", "limit := 3", "wait := 9"]
    assert follow(read_lock(tmp_path / "lock"), new) == "ok"
    assert follow(after([newer], lock=read_lock(tmp_path / "lock")), old, (1, 1)) == (
        "moved",
        excerpt_id(newer),
        (2, 2),
    )


def test_the_hashes_of_lines_never_change():
    assert [line_hash(line) for line in ("\tlimit := 3", "limit  := 3")] == ["f2871029", "f2871029.ad7a9645"]


def test_it_holds_no_text(path):
    assert not re.search("alpha|beta|prepare|somethingElse", path.read_text())


def test_an_origin_stays_when_its_excerpt_leaves(path):
    write_lock(path, after([B2], lock=read_lock(path)))
    assert fates_of(read_lock(path))[excerpt_id(B)].origin == FOUND.origin


def test_a_missing_lock_is_empty_and_gets_written(tmp_path):
    assert read_lock(tmp_path / "lock") == Lock()
    assert would_change(tmp_path / "lock", Lock())


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "\n\n").encode(),
    ],
)
def test_it_is_the_same_lock_however_it_was_saved(path, save):
    lock = read_lock(path)
    path.write_bytes(saved := save(path.read_text()))
    assert read_lock(path) == lock
    write_lock(path, after([A2, B], lock=lock))
    assert path.read_bytes() == saved


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        (r"(?s).*", "", "damaged .* restore it from git"),
        (r"(?s)lines.*", "", "damaged"),
        (r"(?m)^lines .*\n(?=former)", "", "damaged"),
        (r"(?m)^former .*\n", "", "damaged"),
        (r"(?m)^(lines .*).$", r"\1", r"lock:\d+: is damaged"),
        (r'{"seed": "a.txt".*}', "[]", "damaged"),
        (r'"layout": "', '"layout": "a', "damaged"),
        (r'"layout": ".', '"layout": "?', "damaged"),
        (r'"declares": ...,', '"declares": [[1, 99, "a"], [1,', "damaged"),
        (r'"a.txt"', "7", "damaged"),
        (r", 1, 1, 2\]", ", 1, 1, 99]", "damaged"),
        (r", 1, 1, 2\]", ', 1, "1", 2]', "damaged"),
        (r'"commit"', '"comet"', "damaged"),
        (r"version 1", "version 2\nanything", "newer seedbook .* upgrade"),
        (r"(?m)^former", "<<<<<<< HEAD\nformer", r"lock:\d+: has a merge conflict: keep both sides"),
    ],
)
def test_a_lock_that_cannot_be_trusted_is_refused(path, pattern, replacement, message):
    path.write_text(re.sub(pattern, replacement, path.read_text()))
    with pytest.raises(SeedbookError, match=message):
        read_lock(path)


def test_a_build_never_overwrites_a_refused_lock(site):
    site.write({"seeds/a.txt": "\n".join(A), "seedbook.lock": "version 9\n"})
    assert "upgrade seedbook" in site.seedbook("generate", status=1).stderr
    assert (site.root / "seedbook.lock").read_text() == "version 9\n"


def test_an_edit_touches_three_lines(path):
    write_lock(path, after([A2, B, C], lock=read_lock(path)))
    write_lock(edit := path.with_name("edit"), after([A2, B, C2], lock=read_lock(path)))
    before, now = path.read_text().splitlines(), edit.read_text().splitlines()
    assert (len(set(before) - set(now)), len(set(now) - set(before))) == (1, 3)


def merge(folder, base, ours, theirs, *flags):
    """Git's merge of the locks of two branches, and whether it was clean."""
    for name, books in {"base": [base], "ours": [base, ours], "theirs": [base, theirs]}.items():
        write_lock(folder / name, after(*books))
    done = subprocess.run(["git", "merge-file", "-q", *flags, "ours", "base", "theirs"], cwd=folder, check=False)
    return folder / "ours", done.returncode == 0


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        ({}, {"003.txt": [A]}, {"004.txt": [B]}, {"003.txt": [A], "004.txt": [B]}),
        ({"a": [A], "b": [B]}, {"a": [A2], "b": [B]}, {"a": [A], "c": [B2]}, {"a": [A2], "c": [B2]}),
        ([A, B, C], [A2, B, C], [A, B2, C], [A2, B2, C]),
        ({"a": [A, B], "b": [A]}, {"a": [B], "b": [A]}, {"a": [A, B], "b": [A, C]}, {"a": [B], "b": [A, C]}),
        ([A, B, C], [B, C], [A, B2, C], [B2, C]),
        ([A, B, C], [A, B, C2], [A, B, C, D], [A, B, C2, D]),
    ],
)
def test_branches_that_change_different_things_merge_cleanly(tmp_path, base, ours, theirs, both):
    merged, clean = merge(tmp_path, base, ours, theirs)
    assert clean
    assert not would_change(merged, after(both, lock=read_lock(merged)))


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "both"),
    [
        ({"a": [A, B], "b": [A, C]}, {"a": [B], "b": [A, C]}, {"a": [A, B], "b": [C]}, {"a": [B], "b": [C]}),
        ([A, B, C, A], [B, C, A], [A, B, C], [B, C]),
    ],
)
def test_branches_that_each_delete_one_occurrence_do_not_forget_the_excerpt(tmp_path, base, ours, theirs, both):
    assert follow(after(base, ours), A) == follow(after(base, theirs), A) == "ok"
    merged, _ = merge(tmp_path, base, ours, theirs, "--union")
    assert follow(after(both, lock=read_lock(merged)), A) == "gone"


def test_keeping_both_sides_of_a_conflict_loses_no_link(tmp_path):
    theirs = edited(A, 5, "\ttheirs()")
    both = edited(theirs, 3)
    merged, clean = merge(tmp_path, [A, B], [A2, B, D], [theirs, B, E])
    assert not clean
    merged.write_text(re.sub(r"(?m)^(<{7}|={7}|>{7}).*\n", "", merged.read_text()))
    lock = after([both, B, D, E], lock=read_lock(merged))
    assert [follow(lock, form, (1, 2)) for form in (A, A2, theirs)] == [("moved", excerpt_id(both), (1, 2))] * 3
    assert [follow(lock, excerpt) for excerpt in (B, D, E)] == ["ok"] * 3


def test_two_whole_locks_can_be_kept_one_after_the_other(path):
    write_lock(other := path.with_name("other"), after([C]))
    path.write_text(path.read_text() + other.read_text())
    lock = after([A2, B, C2], lock=read_lock(path))
    assert [follow(lock, excerpt) for excerpt in (A, C)] == ["changed"] * 2


def test_merged_locks_whose_successors_run_in_a_circle():
    lock = Lock(tuple(entry for books in ([[A], [A2]], [[A2], [A]]) for entry in after(*books).entries if entry.former))
    assert follow(after([B], lock=lock), A) == "gone"
    assert follow(after([A2], lock=lock), A, (1, 2)) == ("moved", excerpt_id(A2), (1, 2))
