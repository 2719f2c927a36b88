"""What `check --repo` tells GitHub Actions: annotations, and a summary of the step."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from seedbook.base.core.files import real_path
from seedbook.base.core.problems import printable
from seedbook.history.citations.resolver import Target
from seedbook.tasks.check.against_repositories import Report
from seedbook.tasks.check.code_links import CodeFinding
from seedbook.tasks.check.text_report import Entry, advice_on_signing, closing_line, entries_by_document

_LONGEST_ANNOTATION = 4000
_LONGEST_SUMMARY = 1_000_000
"""In bytes. GitHub drops a summary of over 1 MiB."""
_MARKUP = re.compile(r"[][\\`*_{}<>&$~|#!@]|:(?=//|\w+:)|(?<=www)\.")


def annotations(report: Report) -> Iterator[str]:
    """A workflow command for each citation that is worth a look, failures first."""
    entries = [entry for some in entries_by_document(report).values() for entry in some]
    for entry in sorted(entries, key=lambda each: not each.first.fails):
        if entry.first.fails or entry.first.state not in ("checked", "unmerged"):
            yield _annotation(entry)


def step_summary(report: Report) -> str:
    """The whole report in Markdown, since a step shows only ten annotations of each level."""
    lines = ["## Code that documents cite", "", _as_text(closing_line(report))]
    for file, entries in entries_by_document(report).items():
        lines += ["", f"### {_as_text(str(file))}", ""]
        for entry in entries:
            lines.append(f"- Line {entry.line_numbers}: {_as_text(entry.headline())}")
            lines += (f"    - {_as_text(line)}" for line in entry.details())
        if advice := list(advice_on_signing(entries)):
            sentence, *to_paste = advice
            lines += ["", _as_text(sentence), "", "```yaml", *map(printable, to_paste), "```"]
    text = "\n".join([*lines, ""]).encode(errors="replace")
    if len(text) > _LONGEST_SUMMARY:
        text = text[:_LONGEST_SUMMARY].rpartition(b"\n")[0] + b"\n\nThe rest is too long to show.\n"
    return text.decode()


def _annotation(entry: Entry) -> str:
    """An entry's workflow command. It stands on the code if that is this workspace's, and else on the link."""
    finding = entry.first
    workspace = _workspace_of(finding)
    document = (Path(os.path.relpath(real_path(finding.file), workspace)) if workspace else finding.file).as_posix()
    now = finding.verdict.now
    if workspace and now and now.lines and not finding.rewrite:
        path, (first, last), title = now.path, now.lines, f"{document} cites these lines"
    else:
        path, (first, last), title = document, (finding.link.line, finding.link.line), "A link to lines of code"
    properties = {"file": path, "line": first, "endLine": last, "title": title}
    listed = ",".join(f"{name}={_escaped(printable(str(value)), ':,')}" for name, value in properties.items())
    lines = [f"{document}:{entry.line_numbers}: {entry.headline()}", *entry.details(), *advice_on_signing([entry])]
    message = "\n".join(map(printable, lines))[:_LONGEST_ANNOTATION]
    return f"::{'error' if finding.fails else 'notice'} {listed}::{_escaped(message)}"


def _workspace_of(finding: CodeFinding) -> Path | None:
    """The top folder of a finding's repository, if the command runs inside that."""
    top = finding.target.checkout.repository.work_tree if isinstance(finding.target, Target) else None
    return top if top and real_path(Path()).is_relative_to(top) else None


def _escaped(text: str, more: str = "") -> str:
    """Text as a workflow command must spell it, with `more` characters escaped too."""
    return re.sub(f"[%\r\n{more}]", lambda match: f"%{ord(match[0]):02X}", text)


def _as_text(text: str) -> str:
    """Markdown that shows the text as it is, and links or mentions nothing."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", printable(text))
