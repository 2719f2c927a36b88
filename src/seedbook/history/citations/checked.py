"""`checked:` in a review's front matter: the commits that someone has read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import yaml

from seedbook.base.core.front_matter import BrokenFrontMatter, front_matter
from seedbook.base.core.problems import Problems
from seedbook.base.core.verdicts import Commit, Verdict
from seedbook.history.citations.documents import Document
from seedbook.history.citations.gfm import lines_of

_HASH = re.compile(r"[0-9a-f]{4,64}")


class SignOff(NamedTuple):
    """One entry."""

    hash: str
    """Perhaps abbreviated."""
    remark: str
    line: int

    def names(self, commit: Commit) -> bool:
        """Whether it means that commit."""
        return bool(_HASH.fullmatch(self.hash)) and commit.hash.startswith(self.hash)


class Checked(NamedTuple):
    """All the entries of one review."""

    entries: Sequence[SignOff] = ()

    def entry_for(self, commit: Commit) -> SignOff | None:
        """The one that lists a commit."""
        return next((each for each in self.entries if each.names(commit)), None)

    def covers(self, verdict: Verdict) -> bool:
        """Whether the commits that changed some lines are all known, are one at least, and are each listed."""
        commits = [edit.commit for edit in verdict.edits]
        return verdict.has_all_commits and bool(commits) and all(map(self.entry_for, commits))

    def needs_reading(self, verdict: Verdict) -> bool:
        """Whether some lines have changed or are gone, and that is not checked."""
        return verdict.is_stale and not self.covers(verdict)

    def state_of(self, verdict: Verdict) -> str:
        """The status of some lines, unless `checked`, `changed nearby` or `not judged` tells a reader more."""
        nearby = [edit.commit for edit in verdict.nearby]
        if verdict.has_changed_nearby:
            return (
                "checked"
                if verdict.has_all_commits and nearby and all(map(self.entry_for, nearby))
                else "changed nearby"
            )
        return "checked" if self.covers(verdict) else verdict.status or "not judged"

    def unmatched(self, verdicts: Iterable[Verdict]) -> list[SignOff]:
        """The entries that name no commit of these verdicts. There are none while some commits may be unknown."""
        judged = [each for each in verdicts if each.as_of]
        if not (judged and all(each.has_all_commits for each in judged)):
            return []
        commits = {edit.commit for each in judged for edit in (*each.edits, *each.nearby)}
        return [each for each in self.entries if not any(map(each.names, commits))]


def read_checked(document: Document, problems: Problems) -> Checked:
    """A document's entries. They are read as typed, since YAML takes some hashes for numbers."""
    block = front_matter(lines_of(document.text.encode(errors="replace").decode()))
    if not re.search(r"^checked\s*:", block.source, re.MULTILINE):
        return Checked()
    try:
        values = [value for name, value in block.nodes() if name.value == "checked"]
    except BrokenFrontMatter as error:
        problems.warn(document.path, f"`checked:` is ignored, since {error.args[0]}", *error.args[1:])
        return Checked()
    return Checked([each for value in values for each in _entries(value, block.source)])


def warn_of_unmatched(document: Document, checked: Checked, verdicts: Iterable[Verdict], problems: Problems) -> None:
    """Warns of each entry that matches no commit."""
    for entry in checked.unmatched(verdicts):
        cause = f"`checked:` lists {entry.hash}, which is no commit that changed the cited code or lines nearby"
        problems.warn(document.path, cause, entry.line)


def _entries(node: yaml.Node, source: str, remark: str = "") -> Iterator[SignOff]:
    if isinstance(node, yaml.MappingNode):
        yield from (each for name, value in node.value for each in _entries(name, source, _remark(value, source)))
    elif isinstance(node, yaml.SequenceNode):
        # An alias could make a list hold itself.
        items = (item for item in node.value if not isinstance(item, yaml.SequenceNode))
        yield from (each for item in items for each in _entries(item, source))
    elif node.value:
        yield SignOff(node.value.lower(), remark, node.start_mark.line + 1)


def _remark(node: yaml.Node, source: str) -> str:
    """A value's text. YAML would cut `Fixes #12` before the `#`, so a number after one belongs to it."""
    if not isinstance(node, yaml.ScalarNode):
        return ""
    rest = re.match(r" +#\d.*", source[node.end_mark.index :]) if node.style is None else None
    return " ".join(f"{node.value}{rest[0] if rest else ''}".split())
