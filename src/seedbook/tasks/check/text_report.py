"""What `check --repo` prints in a terminal: each citation that is worth a look, once, and what clears each failure."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.alignment import diff_rows
from seedbook.base.core.phrases import counted, place_name
from seedbook.history.citations.resolver import Target, Unresolved
from seedbook.tasks.check.against_repositories import Report
from seedbook.tasks.check.code_links import CodeFinding
from seedbook.tasks.check.findings import grouped, tally
from seedbook.tasks.check.sign_offs import sign_off_lines

_MOST_DIFF_LINES = 3
"""Of those that were removed, and of those that were added."""
_MOST_FAILURES_IN_FULL = 8
"""With more, each gets one line for its commits and one for each side of its difference."""


class Entry(NamedTuple):
    """One distinct citation of a document, with each link that makes it."""

    findings: Sequence[CodeFinding]

    @property
    def first(self) -> CodeFinding:
        """The first link, whose verdict all share."""
        return self.findings[0]

    @property
    def line_numbers(self) -> str:
        """The lines of the document that cite it, as `3, 8`."""
        return ", ".join(dict.fromkeys(str(each.link.line) for each in self.findings))

    def headline(self) -> str:
        """What became of the cited lines, in one line."""
        finding = self.first
        cited, verdict = finding.cited, finding.verdict
        if not (cited and verdict.status):
            return f"not judged: {finding.link.written}: {verdict.reason}"
        state = f"{verdict.status}, checked" if finding.state == "checked" else finding.state
        if finding.rewrite:
            state = f"{verdict.status} since this new link was written"
        commit = (cited.commit or "")[:10]
        if isinstance(finding.target, Target) and finding.target.by == "date":
            commit += ", inferred from the link's date"
        line = f"{state}: {place_name(cited)} (at {commit})"
        if verdict.now and (verdict.now.path, verdict.now.lines) != (cited.path, cited.lines):
            line += f", now {place_name(verdict.now)}"
        if finding.state in ("changed nearby", "comments only") and not finding.fails:
            line += finding.latest_commit()
        if finding.state == "changed nearby" and verdict.is_stale:
            line += "; the lines themselves changed earlier"
        return line

    def details(self, *, is_brief: bool = False) -> Iterator[str]:
        """For a failure, the commits behind it, and what to do unless that is to sign it off."""
        finding = self.first
        if not finding.fails:
            return
        if finding.verdict.is_stale:
            yield from finding.commit_lines(is_brief=is_brief)
        yield from dict.fromkeys(each.rewrite for each in self.findings if each.rewrite)
        if isinstance(finding.target, Unresolved):
            yield _advice_on(finding.target)

    def difference(self, *, is_brief: bool) -> Iterator[str]:
        """For a failure, the first few lines that differ between the cited text and the present one."""
        finding = self.first
        if not (finding.fails and finding.verdict.is_stale):
            return
        old, new = _in_plain_spacing(finding.text), _in_plain_spacing(finding.verdict.text)
        if old == new:  # the spacing is the change, as in a string or in YAML
            old, new = list(finding.text), list(finding.verdict.text)
        rows = list(diff_rows(old, new))
        removed = [old[before] for before, after in rows if before is not None and after is None]
        added = [new[after] for before, after in rows if before is None and after is not None]
        most = 1 if is_brief else _MOST_DIFF_LINES
        yield from _first_lines("-", removed, most)
        yield from _first_lines("+", added, most)


def entries_by_document(report: Report) -> dict[Path, list[Entry]]:
    """The citations that are worth a look, for each document that has any."""
    noteworthy = filter(_is_noteworthy, report.findings)
    return {
        own[0].file: [Entry(alike) for alike in grouped(own, _citation_of)]
        for own in grouped(noteworthy, lambda each: each.file)
    }


def text_report(report: Report) -> Iterator[str]:
    """The lines of the whole report."""
    by_document = entries_by_document(report)
    is_brief = sum(entry.first.fails for entries in by_document.values() for entry in entries) > _MOST_FAILURES_IN_FULL
    for file, entries in by_document.items():
        for entry in entries:
            yield f"{file}:{entry.line_numbers}: {entry.headline()}"
            below = chain(entry.difference(is_brief=is_brief), entry.details(is_brief=is_brief))
            yield from (f"    {line}" for line in below)
        yield from advice_on_signing(entries)
        yield ""
    yield closing_line(report)


def advice_on_signing(entries: Sequence[Entry]) -> Iterator[str]:
    """What to paste into one document to sign off its failures. Nothing if none needs that."""
    if unread := [entry.first for entry in entries if entry.first.needs_reading]:
        yield from sign_off_lines(unread)


def closing_line(report: Report) -> str:
    """How many links are in each state, and how many were not judged."""
    own = [each for each in report.findings if not each.is_foreign]
    parts = [f"{counted(len(own), 'link')}: {tally(own)}" if own else "No links to report"]
    if unjudged := sum(not each.is_foreign for each in report.unlisted):
        parts.append(f"{unjudged} more could not be judged (see them without --since)")
    if foreign := sum(each.is_foreign for each in (*report.findings, *report.unlisted)):
        parts.append(f"{foreign} into other repositories not judged (give each with --repo)")
    if report.pinned:
        parts.append(f"{report.pinned} pinned")
    return f"{'; '.join(parts)}."


def _is_noteworthy(finding: CodeFinding) -> bool:
    """Whether the report gives a link a line of its own, and does not only count it."""
    if finding.fails:
        return True
    if finding.state == "checked":
        return finding.recent is not None  # the reviewers of a change see what it has signed off
    return finding.state not in ("same", "moved") and not finding.is_foreign


def _citation_of(finding: CodeFinding) -> object:
    """What tells one entry of a document from another."""
    return finding.cited or finding.link.written, finding.fails, finding.needs_reading, finding.rewrite is None


def _advice_on(unresolved: Unresolved) -> str:
    """What clears the failure of a link that cannot be resolved."""
    target = unresolved.missing
    if target is None:
        return "If the clone cannot get what the link names, link to a commit that it has, or remove the link."
    file_today = target.checkout.file(target.path)
    has_come_since = file_today and target.lines and target.lines[1] <= len(file_today.lines)
    if has_come_since and target.by == "path":
        return "The lines came after the link. Squash the commits of both into one, or write a permalink."
    if has_come_since and target.by in ("branch", "date"):
        return "The branch lacked these lines then. Write a relative link or a permalink."
    return "Correct the link's path or lines, or remove the link."


def _in_plain_spacing(lines: Sequence[str]) -> list[str]:
    """The lines that are not blank, with one space between words, so that realigned ones do not differ."""
    return [" ".join(line.split()) for line in lines if line.strip()]


def _first_lines(sign: str, lines: Sequence[str], most: int) -> Iterator[str]:
    """One side of a difference, cut short. Code goes before comments, which seldom are why a check fails."""
    shown = lines
    if len(lines) > most:
        code = [line for line in lines if not line.startswith("//")]
        shown = (code or lines)[:most]
    for number, line in enumerate(shown, 1):
        rest = f"  (and {len(lines) - len(shown)} more)" if number == len(shown) < len(lines) else ""
        yield f"{sign} {line}{rest}"
