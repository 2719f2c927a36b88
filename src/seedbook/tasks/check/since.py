"""`check --since`: finds the links that a change concerns, and holds against it only what it did."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.problems import SeedbookError
from seedbook.base.git.checkout import Checkout
from seedbook.history.citations.resolver import Target
from seedbook.tasks.check.change import Change
from seedbook.tasks.check.code_links import CitingDocument, CodeFinding
from seedbook.tasks.check.judging import judge_places, place_of, places_touched, with_verdicts
from seedbook.tasks.check.new_links import checked_as_new


class Selection(NamedTuple):
    """The links that a report on a change lists, and those that it only counts."""

    listed: list[CodeFinding]
    unlisted: list[CodeFinding]
    """Old links that cannot be judged, and new ones into other repositories."""


class ChangeCheck:
    """Checks some documents for what a change did in each repository."""

    def __init__(self, documents: Sequence[CitingDocument], changes: Mapping[Checkout, Change]) -> None:
        self._documents: dict[Path, CitingDocument] = {each.document.path: each for each in documents}
        self._changes = changes

    def run(self, findings: Sequence[CodeFinding]) -> Selection:
        """Judges the links that the changes may concern, and sorts out those that they do."""
        findings = [each for each in self._concerned(findings) if self._is_a_link(each)]
        selection = Selection([], [])
        for finding in with_verdicts(findings):
            if finding.verdict.status is None:
                self._sort_unjudged(finding, selection)
            else:
                self._sort_judged(finding, selection)
        return selection

    def _concerned(self, findings: Sequence[CodeFinding]) -> list[CodeFinding]:
        """The findings, less those that a change can neither have touched nor written."""
        targets = [each.target for each in findings if isinstance(each.target, Target)]
        touched = {
            checkout: places_touched((place_of(each) for each in targets if each.checkout is checkout), change)
            for checkout, change in self._changes.items()
        }

        def is_concerned(finding: CodeFinding) -> bool:
            target = finding.target
            if isinstance(target, Target):
                return place_of(target) in touched[target.checkout] or self._is_dated_by_the_change(target)
            return not target.is_foreign or self._was_written(finding)

        return list(filter(is_concerned, findings))

    def _is_a_link(self, finding: CodeFinding) -> bool:
        """Whether an address is a link, and not in a block of code. Where Markdown cannot be read, each counts."""
        try:
            return finding.link in self._documents[finding.file].links
        except SeedbookError:
            return True

    def _sort_unjudged(self, finding: CodeFinding, selection: Selection) -> None:
        """Lists a link that could not be judged if the change wrote it or touches its file, or else counts it."""
        history = self._documents[finding.file].history
        if finding.is_foreign:
            selection.unlisted.append(finding)
        elif self._was_written(finding):
            selection.listed.append(finding)
        elif any(change.touches_file_of(finding.file_link, history) for change in self._changes.values()):
            selection.listed.append(replace(finding, is_excused=True))
        else:
            selection.unlisted.append(replace(finding, is_excused=True))

    def _sort_judged(self, finding: CodeFinding, selection: Selection) -> None:
        """Lists a judged link if the change fails it or touched its code, and excuses what is older."""
        target, history = finding.target, self._documents[finding.file].history
        assert isinstance(target, Target)
        change = self._changes[target.checkout]
        finding = replace(finding, recent=change.commits)
        if history and self._is_dated_by_the_change(target):
            finding = checked_as_new(finding, target, history.path, change)
        elif finding.needs_reading and _read_so_at_the_base(finding, target, change):
            finding = replace(finding, is_excused=True)
        if finding.fails or any(edit.commit.hash in change.commits for edit in finding.verdict.history):
            selection.listed.append(finding)

    def _is_dated_by_the_change(self, target: Target) -> bool:
        """Whether a link is by path or branch, and one of the change's commits first held it."""
        return target.written_in is not None and target.written_in in self._changes[target.checkout].commits

    def _was_written(self, finding: CodeFinding) -> bool:
        """Whether any of the changes put this link into its document."""
        history = self._documents[finding.file].history
        return history is not None and any(each.wrote(finding.file_link, history) for each in self._changes.values())


def _read_so_at_the_base(finding: CodeFinding, target: Target, change: Change) -> bool:
    """Whether changed lines read before the change as they do after it, as when it undid an edit of its own."""
    if target.commit in change.commits or not finding.verdict.sign_off:
        return False
    place = place_of(target)
    return judge_places([place], change.base)[place].verdict.sign_off == finding.verdict.sign_off
