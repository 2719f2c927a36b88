"""The lines to paste into a document's front matter, so that changed citations are signed off."""

import re
from collections.abc import Iterator, Sequence

from seedbook.base.core.phrases import place_name
from seedbook.history.citations.checked import Checked
from seedbook.history.citations.documents import STANDARD_INPUT
from seedbook.tasks.check.findings import Finding

_ENTRY_ON_ITS_OWN_LINE = re.compile(r"(?P<indent> *)(?P<dash>- +)?[\"']?\w+[\"']?(?P<colon>:)?")
_BARE_HEADING = re.compile(r" *checked\s*:\s*(?:#.*)?")


def sign_off_lines(findings: Sequence[Finding]) -> Iterator[str]:
    """A sentence that says where to paste, then the lines to paste, for these findings of one document."""
    file, checked = findings[0].file, findings[0].checked
    comments = {name: comment for each in findings for name, comment in _names_to_list(each)}
    if comments:
        where, above, below = _frame(checked)
        indent, entry = _entry_form(checked)
        document = "the document" if file == STANDARD_INPUT else file
        yield f"To sign off what you have read, paste this {where} {document}:"
        yield from above
        yield from (f"{indent}{entry.format(name)}  # {comment}" for name, comment in comments.items())
        yield from below
    if any(not (each.verdict.sign_off or each.verdict.has_all_commits) for each in findings):
        yield "Run `seedbook sync` again, to get the keys that sign off lines whose commits are not all known."


def _names_to_list(finding: Finding) -> Iterator[tuple[str, str]]:
    """What signs a finding off, each with a comment: its key or, where a sync stored none, its commits' hashes."""
    if finding.verdict.sign_off:
        yield (
            finding.verdict.sign_off,
            place_name(finding.cited) if finding.cited else f"{finding.file.name}:{finding.link.line}",
        )
    else:
        for edit in finding.unread(finding.verdict.edits):
            yield edit.commit.hash[:10], f"{edit.commit.date} {edit.commit.subject}"


def _frame(checked: Checked) -> tuple[str, list[str], list[str]]:
    """Where new entries go in a document, and the lines that they need above and below them."""
    if not checked.has_front_matter:
        return "at the top of", ["---", "checked:"], ["---"]
    if checked.heading is None:
        return "at the end of the front matter of", ["checked:"], []
    if _takes_more_lines(checked):
        return "below `checked:` in", [], []
    kept = [f"  {each.hash}: {_quoted(each.remark)}".rstrip() for each in checked.entries]
    return "in place of `checked:` and its entries in", ["checked:", *kept], []


def _takes_more_lines(checked: Checked) -> bool:
    """Whether entries can be put right below `checked:`, as they cannot be if it is `checked: [a, b]`."""
    if not _BARE_HEADING.fullmatch(checked.heading or ""):
        return False
    if checked.first_entry is None:
        return True
    first = _ENTRY_ON_ITS_OWN_LINE.match(checked.first_entry)
    return bool(first and (first["dash"] or first["colon"]))


def _entry_form(checked: Checked) -> tuple[str, str]:
    """The indentation of a new entry, and its form with `{}` for the key. Both match the entries that are there."""
    first = _ENTRY_ON_ITS_OWN_LINE.match(checked.first_entry or "")
    if not (first and _takes_more_lines(checked)):
        return "  ", "{}:"
    return first["indent"], "- {}:" if first["dash"] else "{}:"


def _quoted(remark: str) -> str:
    """A remark as a string of YAML. It is empty if there is no remark."""
    return "'" + remark.replace("'", "''") + "'" if remark else ""
