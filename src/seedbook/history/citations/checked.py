"""`checked:` in a document's front matter: the commits, and the states of cited lines, that someone has read."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

import yaml

from seedbook.base.core.front_matter import front_matter
from seedbook.base.core.problems import Problems
from seedbook.base.core.verdicts import SIGN_OFF_LENGTH, Commit, Edit, Verdict
from seedbook.history.citations.documents import Document
from seedbook.history.citations.gfm import lines_of

_HASH = re.compile(r"[0-9a-f]{4,64}")
_NUMBER_AFTER_A_VALUE = re.compile(r" +#\d.*")
_PRINTED_COMMENT = re.compile(r"\s*# (?:[^#]+:\d+(?:-\d+)?|\d{4}-\d\d-\d\d .*)\s*$")
"""What `check` prints after a key or a hash: the cited place, or the commit's date and subject."""


class SignOff(NamedTuple):
    """One entry under `checked:`."""

    hash: str
    """A commit's hash, perhaps abbreviated, or the key of some cited lines as they were read."""
    remark: str
    line: int

    def names(self, commit: Commit) -> bool:
        """Whether it is that commit's hash."""
        return bool(_HASH.fullmatch(self.hash)) and commit.hash.startswith(self.hash)


class Checked(NamedTuple):
    """What one document has signed off. Every command and page asks this whether a change still needs reading."""

    entries: Sequence[SignOff] = ()
    has_front_matter: bool = False
    heading: str | None = None
    """The line that starts with `checked:`, as it is typed."""
    first_entry: str | None = None
    """The line of the first entry, if that is not the heading."""

    def entry_of(self, edit: Edit, verdict: Verdict) -> SignOff | None:
        """The entry that signs off one edit of a verdict: by its hash, or by the key of this or a later state."""
        if not self.entries:
            return None
        history = verdict.history
        commits = [each.commit.hash for each in history]
        from_this_on = history[commits.index(edit.commit.hash) :] if edit.commit.hash in commits else ()
        keys = [*(each.sign_off for each in from_this_on), verdict.sign_off]
        by_hash = next((each for each in self.entries if each.names(edit.commit)), None)
        return by_hash or self._entry_with_a_key(keys)

    def entry_of_state(self, verdict: Verdict) -> SignOff | None:
        """The entry that signs some lines off as they are now, by their key."""
        return self._entry_with_a_key([verdict.sign_off])

    def covers(self, verdict: Verdict) -> bool:
        """Whether some lines have changed, and all of that is signed off."""
        return bool(self.entry_of_state(verdict)) or self._signs_all(verdict.edits, verdict)

    def needs_reading(self, verdict: Verdict, among: Container[str] | None = None) -> bool:
        """Whether some lines have changed or are gone, in a way that matters and that nobody has signed off.

        With `among`, only those commits count.
        """
        if not verdict.is_stale or verdict.is_harmless or self.entry_of_state(verdict):
            return False
        if not (verdict.has_all_commits and verdict.edits):
            return True
        return not all(edit.is_harmless for edit in self.unread(verdict.edits, verdict, among))

    def unread(self, edits: Iterable[Edit], verdict: Verdict, among: Container[str] | None = None) -> list[Edit]:
        """The given edits of a verdict, less the signed-off ones. With `among`, only the edits by those commits."""
        chosen = (edit for edit in edits if among is None or edit.commit.hash in among)
        return [edit for edit in chosen if not self.entry_of(edit, verdict)]

    def state_of(self, verdict: Verdict) -> str:
        """How some lines stand: their status, or `checked`, `comments only`, `changed nearby` or `not judged`."""
        if verdict.is_stale:
            if self.covers(verdict):
                return "checked"
            if not self.needs_reading(verdict):
                return "comments only"
        elif verdict.has_changed_nearby:
            return "checked" if self._signs_all(verdict.nearby, verdict) else "changed nearby"
        return verdict.status or "not judged"

    def unmatched(self, verdicts: Iterable[Verdict]) -> list[SignOff]:
        """The entries that name no commit or state of these verdicts. There are none while commits may be unknown."""
        judged = [each for each in verdicts if each.as_of]
        if not (judged and all(each.has_all_commits for each in judged)):
            return []
        edits = [edit for verdict in judged for edit in verdict.history]
        keys = {each.sign_off for each in edits} | {each.sign_off for each in judged}
        commits = {edit.commit for edit in edits}
        return [each for each in self.entries if each.hash not in keys and not any(map(each.names, commits))]

    def _signs_all(self, edits: Sequence[Edit], verdict: Verdict) -> bool:
        """Whether there are such edits, all of them are known, and each is signed off."""
        return verdict.has_all_commits and bool(edits) and not self.unread(edits, verdict)

    def _entry_with_a_key(self, keys: Iterable[str | None]) -> SignOff | None:
        """The entry with the first of these keys that is listed."""
        return next((entry for key in keys for entry in self.entries if entry.hash == key), None)


def read_checked(document: Document, problems: Problems) -> Checked:
    """A document's entries. They are read as typed, since YAML takes some hashes for numbers."""
    lines = lines_of(document.text.encode(errors="replace").decode())
    block = front_matter(lines)
    heading = re.search(r"^ *checked\s*:.*", block.source, re.MULTILINE)
    if not heading:
        return Checked(has_front_matter=block.length > 0)
    mended = block.mended()
    settings = [(name, value) for name, value in mended.nodes() if name.value == "checked"]
    if not settings:
        if not heading[0].startswith(" "):
            line = block.source.count("\n", 0, heading.start()) + 1
            problems.warn(document.path, "`checked:` is ignored, since it is not valid YAML", line)
        return Checked(has_front_matter=True)
    entries = [each for _, value in settings for each in _entries(value, mended.source)]
    heading_index = settings[0][0].start_mark.line
    has_own_line = entries and entries[0].line - 1 > heading_index
    return Checked(entries, True, lines[heading_index], lines[entries[0].line - 1] if has_own_line else None)


def warn_of_unmatched(document: Document, checked: Checked, verdicts: Iterable[Verdict], problems: Problems) -> None:
    """Warns of each entry that signs nothing off. What may be a key gets only a notice."""
    for entry in checked.unmatched(verdicts):
        cause = f"`checked:` lists {entry.hash}, which is no commit that changed the cited code or lines nearby"
        if len(entry.hash) == SIGN_OFF_LENGTH:
            # It is no mistake if its pull request has not landed, or changed the lines again before a squash.
            problems.notice(document.path, f"{cause}, nor a key of that code", entry.line)
        else:
            problems.warn(document.path, cause, entry.line)


def _entries(node: yaml.Node, source: str, remark: str = "") -> Iterator[SignOff]:
    """The entries in a mapping, a list or a single value."""
    if isinstance(node, yaml.MappingNode):
        for name, value in node.value:
            if isinstance(name, yaml.ScalarNode):
                yield from _entries(name, source, _remark(value, source))
    elif isinstance(node, yaml.SequenceNode):
        for item in node.value:
            if not isinstance(item, yaml.SequenceNode):  # an alias could make a list hold itself
                yield from _entries(item, source)
    elif node.value:
        yield SignOff(node.value.lower(), remark, node.start_mark.line + 1)


def _remark(node: yaml.Node, source: str) -> str:
    """The text of an entry's value, as its author meant it."""
    if not isinstance(node, yaml.ScalarNode):
        return ""
    remark = node.value
    if node.style is None:
        # YAML cuts `Fixes #12` before the `#`, and keeps a comment that has no space before it.
        if number := _NUMBER_AFTER_A_VALUE.match(source, node.end_mark.index):
            remark += number[0]
        remark = _PRINTED_COMMENT.sub("", remark)
    return " ".join(remark.split())
