"""What `check --repo` prints: a report for a terminal, or annotations and a summary for GitHub Actions."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from seedbook.base.core.alignment import diff_rows
from seedbook.base.core.files import real_path
from seedbook.base.core.phrases import counted, place_name
from seedbook.base.core.problems import printable
from seedbook.history.citations.resolver import Target
from seedbook.tasks.check.findings import tally
from seedbook.tasks.check.repositories import Report, RepositoryFinding

_MOST_DIFF_LINES = 6
_LONGEST_ANNOTATION = 4000
_LONGEST_SUMMARY = 1_000_000
"""In bytes. GitHub drops a summary of over 1 MiB."""


def text_report(report: Report) -> Iterator[str]:
    """The links that are worth a look, by document, and a line of counts."""
    for file, some in groupby(_noteworthy(report), lambda each: each.file):
        yield str(file)
        for each in some:
            yield f"  {file}:{each.link.line}: {_headline(each)}"
            yield from (f"      {line}" for line in each.commit_lines(report.recent))
            changes = list(islice(_changed_lines(each), _MOST_DIFF_LINES + 1)) if each.fails else []
            yield from (
                f"        {line}" for line in changes[:_MOST_DIFF_LINES] + ["…"] * len(changes[_MOST_DIFF_LINES:])
            )
        yield ""
    if any(each.fails and each.needs_reading for each in report.findings):
        yield "To sign a commit off, list its hash under `checked:` in the document's front matter."
    yield closing_line(report)


def closing_line(report: Report) -> str:
    """How many links are in each state."""
    own = [each for each in report.findings if not each.is_foreign]
    others = Counter(
        each.is_foreign for each in (*report.unlisted, *report.findings) if each.is_foreign or each in report.unlisted
    )
    parts = [f"{counted(len(own), 'link')}: {tally(own)}" if own else "No links to report"]
    parts += [f"{others[False]} more could not be judged (see them without --since)"] if others[False] else []
    parts += [f"{others[True]} into other repositories not judged (give each with --repo)"] if others[True] else []
    parts += [f"{report.pinned} pinned"] if report.pinned else []
    return f"{'; '.join(parts)}."


def annotations(report: Report) -> Iterator[str]:
    """A workflow command for each link that is worth a look. It stands on the code, if that is this workspace's."""
    for each in sorted(_noteworthy(report), key=lambda each: not each.fails):
        if each.state in ("checked", "unmerged") or (each.verdict.status and not each.fails and not each.unread()):
            continue
        now, top = each.verdict.now, isinstance(each.target, Target) and each.target.checkout.repository.work_tree
        workspace = top if top and real_path(Path()).is_relative_to(top) else None
        document = (
            Path(os.path.relpath(real_path(each.file), workspace)).as_posix() if workspace else each.file.as_posix()
        )
        path, (first, last) = (
            (now.path, now.lines) if now and now.lines and workspace else (document, (each.link.line,) * 2)
        )
        title = f"{document} cites these lines" if path != document else "A link to lines of code"
        message = "\n".join(
            map(printable, [f"{document}:{each.link.line}: {_headline(each)}", *each.commit_lines(report.recent)])
        )
        properties = {"file": path, "line": first, "endLine": last, "title": title}
        listed = ",".join(f"{name}={_escaped(printable(str(value)), ':,')}" for name, value in properties.items())
        yield f"::{'error' if each.fails else 'notice'} {listed}::{_escaped(message[:_LONGEST_ANNOTATION])}"


def step_summary(report: Report) -> str:
    """The whole list in Markdown, since a step shows only ten annotations of each level."""
    lines = ["## Code that documents cite", "", _as_text(closing_line(report))]
    for file, some in groupby(_noteworthy(report), lambda each: each.file):
        lines += ["", f"### {_as_text(str(file))}", ""]
        for each in some:
            lines.append(f"- Line {each.link.line}: {_as_text(_headline(each))}")
            lines += (f"    - {_as_text(line)}" for line in each.commit_lines(report.recent))
    text = "\n".join([*lines, ""]).encode(errors="replace")
    cut = text[:_LONGEST_SUMMARY].rpartition(b"\n")[0] + b"\n\nThe rest is too long to show.\n"
    return (text if len(text) <= _LONGEST_SUMMARY else cut).decode()


def _noteworthy(report: Report) -> Sequence[RepositoryFinding]:
    return [each for each in report.findings if each.state not in ("same", "moved") and not each.is_foreign]


def _headline(finding: RepositoryFinding) -> str:
    cited, now = finding.cited, finding.verdict.now
    if not (cited and finding.verdict.status):
        return f"not judged: {finding.link.written}: {finding.verdict.reason}"
    state = finding.state if finding.state != "checked" else f"{finding.verdict.status}, checked"
    inferred = (
        ", inferred from the link's date" if isinstance(finding.target, Target) and finding.target.by == "date" else ""
    )
    earlier = "; the lines themselves changed earlier" * (finding.verdict.is_stale and not finding.is_recent)
    went = f", now {place_name(now)}" if now and (now.path, now.lines) != (cited.path, cited.lines) else ""
    return f"{state}: {place_name(cited)} (at {(cited.commit or '')[:10]}{inferred}){went}{earlier}"


def _changed_lines(finding: RepositoryFinding) -> Iterator[str]:
    old, new = finding.text, finding.verdict.text
    for before, after in diff_rows(old, new):
        if None in (before, after):
            yield f"- {old[before or 0].strip()}" if after is None else f"+ {new[after].strip()}"


def _escaped(text: str, more: str = "") -> str:
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", text)


def _as_text(text: str) -> str:
    """Markdown that shows the text as it is, and links or mentions nothing."""
    return re.sub(r"[][\\`*_{}<>&$~|#!@]|:(?=//|\w+:)|(?<=www)\.", lambda match: f"&#{ord(match[0])};", printable(text))
