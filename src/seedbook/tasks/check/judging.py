"""Asks the judge about many findings at once."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.verdicts import Verdict
from seedbook.base.git.checkout import Checkout
from seedbook.history.citations.resolver import Target
from seedbook.history.track.judge import judge, text_of, touched_by
from seedbook.history.track.ranges import PinnedLines
from seedbook.tasks.check.change import Change
from seedbook.tasks.check.code_links import CodeFinding
from seedbook.tasks.check.sieve import Sieve

_SHALLOW = "this shallow clone lacks the history since the cited commit; run `git fetch --unshallow`"


class Place(NamedTuple):
    """Lines of a file at a commit. Many links may mean one place."""

    commit: str
    path: str
    lines: LineRange


class Judged(NamedTuple):
    """The text of a place, and what became of it."""

    text: Sequence[str]
    verdict: Verdict


def place_of(target: Target) -> Place:
    """The lines that a link to lines means."""
    assert target.lines
    return Place(target.commit, target.path, target.lines)


def judge_places(places: Iterable[Place], checkout: Checkout) -> dict[Place, Judged]:
    """What became of each place, by a checkout's commit."""
    asked = {PinnedLines(*place): place for place in dict.fromkeys(places)}
    if not asked:
        return {}
    repository = checkout.repository
    as_of = repository.commits([checkout.commit])[checkout.commit]
    answers = {}
    for pinned, trail in judge(list(asked), checkout, with_patches=False).items():
        text = text_of(pinned, checkout)
        verdict = trail.verdict(Origin(pinned.path, pinned.lines), as_of)
        # Without history, changed lines may be a branch's, and nothing tells when they changed.
        if verdict.is_stale and not verdict.has_all_commits and repository.is_shallow:
            verdict = Verdict(None, _SHALLOW)
        answers[asked[pinned]] = Judged(text, verdict)
    return answers


def places_touched(places: Iterable[Place], change: Change) -> set[Place]:
    """The cited places whose lines, or lines nearby, a change may have touched."""
    asked = {PinnedLines(*place): place for place in dict.fromkeys(places)}
    possible = list(filter(Sieve(change).lets_through, asked))
    touched = {asked[each] for each in touched_by(possible, change.base, change.paths)}
    # The base has nothing of lines that the change both wrote and cited.
    return touched | {place for place in asked.values() if place.commit in change.commits}


def with_verdicts(findings: Sequence[CodeFinding]) -> list[CodeFinding]:
    """The findings, each with the verdict of its own checkout. Those that were not resolved stay as they are."""
    targets = [each.target for each in findings if isinstance(each.target, Target)]
    answers = {
        checkout: judge_places((place_of(each) for each in targets if each.checkout is checkout), checkout)
        for checkout in dict.fromkeys(each.checkout for each in targets)
    }
    judged = []
    for finding in findings:
        if isinstance(finding.target, Target):
            text, verdict = answers[finding.target.checkout][place_of(finding.target)]
            judged.append(replace(finding, verdict=verdict, text=text))
        else:
            judged.append(finding)
    return judged
