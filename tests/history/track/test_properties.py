"""What always holds of a verdict, over random histories of a team and an oracle that knows each line's identity."""

import json
import subprocess
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from commit_graphs import verdicts_on
from repositories import Book, Repo
from teams import YAML_FILE, Team, bare

from seedbook.base.core.origin import Origin
from seedbook.base.git.checkout import Checkout
from seedbook.cli import main
from seedbook.history.track.judge import judge
from seedbook.history.track.ranges import PinnedLines

SEEDS, STEPS, CITATIONS = range(10), 16, 50
REMOTE = "https://github.com/acme/team"


class Citation(NamedTuple):
    commit: int
    path: str
    lines: tuple
    identities: list
    """Those of its lines that are not blank."""


def citations_in(team):
    """A few lines of one unit each, at any commit that the main line contains."""
    found = {}
    for _ in range(CITATIONS):
        commit = team.random.randrange(len(team.states) * 2 // 3)
        unit = team.random.choice([each for each in team.states[commit].values() if "_test" not in each.path])
        start = team.random.choice([at for at, line in enumerate(unit.lines) if any(map(str.isalnum, line.text))])
        lines = unit.lines[start : start + team.random.choice([1, 1, 3, 6])]
        first, last = (team.spots[commit][line.identity].number for line in (lines[0], lines[-1]))
        found[commit, unit.path, (first, last)] = [line.identity for line in lines if line.text]
    return [Citation(*place, identities) for place, identities in found.items()]


def true_place(team, citation):
    """Where the cited lines stand at the tip, together and unchanged, or None."""
    then, now = team.spots[citation.commit], team.spots[team.main[-1]]
    if not all(each in now and bare(now[each].text) == bare(then[each].text) for each in citation.identities):
        return None
    first, last = now[citation.identities[0]], now[citation.identities[-1]]
    between = [each for each, at in now.items() if at.unit == first.unit and first.number <= at.number <= last.number]
    return (first.path, first.number) if [each for each in between if now[each].text] == citation.identities else None


def stands_once_as_before(team, citation, verdict):
    """Whether its declaration had the text once, and has it once. Such lines stand, whichever they are."""
    then, now = team.spots[citation.commit], team.spots[team.main[-1]]
    text = [bare(then[each].text) for each in citation.identities]
    [unit] = [at.unit for at in now.values() if (at.path, at.number) == (verdict.now.path, verdict.now.lines[0])]
    old, new = team.states[citation.commit][then[citation.identities[0]].unit], team.states[team.main[-1]][unit]
    counts = [sum(each[at : at + len(text)] == text for at in range(len(each))) for each in (old.text, new.text)]
    return counts == [1, 1] and unit in holders_of(team, citation)


def holders_of(team, citation):
    """Every unit that has ever held one of the cited lines."""
    return {spots[each].unit for spots in team.spots for each in citation.identities if each in spots}


@pytest.fixture(scope="module", params=SEEDS)
def judged(request, tmp_path_factory):
    team = Team(request.param, STEPS)
    repository = team.graph.write(tmp_path_factory.mktemp("team"), team.main[-1])
    citations, hashes = citations_in(team), team.graph.hashes
    places = [(hashes[each.commit], each.path, each.lines) for each in citations]
    return team, repository, list(zip(citations, verdicts_on(places, repository, hashes[team.main[-1]]), strict=True))


def test_lines_stand_exactly_if_they_are_the_very_lines_that_were_cited(judged):
    team, _, verdicts = judged
    for citation, verdict in verdicts:
        said = None if verdict.is_stale else (verdict.now.path, verdict.now.lines[0])
        if said and said != true_place(team, citation):
            assert verdict.has_changed_nearby and stands_once_as_before(team, citation, verdict), (citation, said)
        if not said and len(holders_of(team, citation)) == 1:
            assert not true_place(team, citation), citation
    assert {verdict.status for _, verdict in verdicts} >= {"moved", "changed"}


def test_what_changed_has_a_commit_and_each_commit_changed_that_declaration(judged):
    team, _, verdicts = judged
    numbers = {name: number for number, name in enumerate(team.graph.hashes)}

    def text_at(commit, unit):
        return unit in team.states[commit] and team.states[commit][unit].text

    for citation, verdict in verdicts:
        assert verdict.has_all_commits and bool(verdict.edits) == verdict.is_stale, citation
        for commit in (numbers[edit.commit.hash] for edit in verdict.history):
            # Three lines away in YAML may be another service.
            units = team.states[commit].keys() if citation.path == YAML_FILE else holders_of(team, citation)
            parents = team.graph.parents[commit]
            assert any(text_at(commit, unit) != text_at(parent, unit) for unit in units for parent in parents), citation


def test_each_line_of_a_patch_is_in_its_commits_own_diff(judged):
    _, repository, verdicts = judged

    @cache
    def diff_of(commit):
        return subprocess.check_output(["git", "-C", repository.folder, "show", "-m", commit], text=True).split("\n")

    edits = [edit for _, verdict in verdicts for edit in verdict.history]
    signed = [(edit, line) for edit in edits for patch in edit.patches for line in patch.lines if line[0] != " "]
    assert [line for edit, line in signed if line not in diff_of(edit.commit.hash)] == []
    assert len(signed) > len(edits)


def test_lines_have_one_verdict_whether_they_are_judged_alone_or_in_their_declaration(judged):
    team, repository, verdicts = judged
    wider = []
    for citation, _ in verdicts:
        spots = team.spots[citation.commit]
        numbers = [at.number for at in spots.values() if at.unit == spots[citation.identities[0]].unit]
        wider.append(PinnedLines(team.graph.hashes[citation.commit], citation.path, (min(numbers), max(numbers))))
    trails = judge(wider, Checkout(repository, team.graph.hashes[team.main[-1]]))

    def essence(verdict):
        commits = [[edit.commit.hash for edit in some] for some in (verdict.edits, verdict.nearby)]
        return replace(verdict, history=(), edits=(), nearby=(), lead=()), commits

    for pinned, (citation, verdict) in zip(wider, verdicts, strict=True):
        assert essence(trails[pinned].verdict(Origin(citation.path, citation.lines), None)) == essence(verdict), (
            citation
        )


@pytest.mark.usefixtures("without_go")
def test_every_command_agrees_and_a_shallow_clone_only_knows_less(tmp_path):
    team = Team(len(SEEDS), STEPS)
    team.graph.write(tmp_path / "repo", team.main[-1])
    repo, book = Repo(tmp_path / "repo", remote=REMOTE), Book(tmp_path / "book", {})
    links = [
        "{}/blob/{}/{}#L{}-L{}".format(REMOTE, team.graph.hashes[each.commit], each.path, *each.lines)
        for each in citations_in(team)
    ]
    book.write({"docs/reviews/r.md": "".join(f"- <{link}>\n" for link in links)}).run("add", repo, "--cited")

    def essence(items):
        return [[item[field] for field in ("upstream", "commits", "nearby", "sign_off")] for item in items]

    asked = ["check", str(book.root / "docs/reviews/r.md"), "--repo", str(repo.root), "--json"]
    checked, synced = json.loads(CliRunner().invoke(main, asked).stdout), book.sync(repo)
    assert essence(book.check("--upstream", status=1)) == essence(checked)
    assert [item | {"changed_in": None} for item in book.drift(repo, status=1)] == [
        item | {"changed_in": None} for item in synced
    ]
    shallow = repo.clone("shallow", "--depth=1")
    shallow.git("remote", "set-url", "origin", REMOTE)
    known = Counter()
    for less, whole in zip(book.drift(shallow, status=1), synced, strict=True):
        known[bool(less["status"])] += 1
        stands = [item["status"] in ("same", "moved") for item in (less, whole)]
        assert "git fetch --unshallow" in less["reason"] if less["status"] is None else stands[0] == stands[1]
    assert known[True] > known[False]
