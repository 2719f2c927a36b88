"""Checks documents against repositories, with no site: the reader, the resolver and the judge, and nothing else."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import Checkout, note_unpushed, open_checkout
from seedbook.base.git.repository import Repository
from seedbook.history.citations.checked import read_checked, warn_of_unmatched
from seedbook.history.citations.documents import STANDARD_INPUT, documents, read_document
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.tasks.check.change import Change, change_after, too_shallow
from seedbook.tasks.check.code_links import CitingDocument, CodeFinding
from seedbook.tasks.check.judging import with_verdicts
from seedbook.tasks.check.since import ChangeCheck
from seedbook.tasks.check.uncommitted import findings_for_a_hook


class RepositoryCheck(NamedTuple):
    """What `check --repo` was asked."""

    paths: Sequence[Path]
    folders: Sequence[Path]
    revision: str = "HEAD"
    since: str | None = None
    only_uncommitted: bool = False
    pin: bool = False


class Report(NamedTuple):
    """What `check --repo` found."""

    findings: Sequence[CodeFinding]
    unlisted: Sequence[CodeFinding]
    """With `--since`, the links that were not judged, and that are only counted."""
    pinned: int


def check_repositories(request: RepositoryCheck, problems: Problems) -> Report:
    """Judges each link to lines in some documents. Only `pin` writes anything."""
    checkouts = [open_checkout(Repository(folder), request.revision) for folder in dict.fromkeys(request.folders)]
    changes = {each: change_after(request.since, each) for each in checkouts if request.since is not None}
    resolver = Resolver(checkouts)

    citing: list[CitingDocument] = []
    findings: list[CodeFinding] = []
    pinned = 0
    for path in with_progress(documents(request.paths), "Reading documents"):
        own_problems = Problems()
        with own_problems.collecting(path):
            text = read_document(path)
            document = CitingDocument(text, read_checked(text, own_problems), resolver)
            citing.append(document)
            findings += _to_judge(document, request, changes)
            if request.pin:
                pinned += _pin(document, own_problems)
        if own_problems.errors and _is_beside_the_changes(path, resolver, changes):
            own_problems = Problems(warnings=own_problems.errors)
        problems.extend(own_problems)

    if changes:
        problems.errors += [too_shallow(each.repository) for each in changes if each.repository.is_shallow]
        listed, unlisted = ChangeCheck(citing, changes).run(findings)
        return Report(_once_a_line(listed), _once_a_line(unlisted), pinned)
    findings = with_verdicts(_once_a_line(findings))
    if not request.only_uncommitted:
        for document in citing:
            verdicts = (each.verdict for each in findings if each.checked is document.checked)
            if document.checked.entries:
                warn_of_unmatched(document.document, document.checked, verdicts, problems)
    return Report(findings, (), pinned)


def _to_judge(
    document: CitingDocument, request: RepositoryCheck, changes: Mapping[Checkout, Change]
) -> list[CodeFinding]:
    """A document's links that the request asks about, resolved."""
    if request.only_uncommitted:
        return findings_for_a_hook(document)
    addresses = document.addresses()
    if addresses and _is_beside_the_changes(document.document.path, document.resolver, changes):
        # Reading Markdown is slow, so it waits until a change turns out to concern one of these. So is dating a link.
        wanted = {
            address: link
            for address, link in addresses.items()
            if link.hash or any(change.may_reach(link) for change in changes.values())
        }
        return document.resolved(wanted)
    return document.resolved(document.links) if addresses else []


def _is_beside_the_changes(path: Path, resolver: Resolver, changes: Mapping[Checkout, Change]) -> bool:
    """Whether changes are being checked, and a file is one that none of them added or edited."""
    if not changes or path == STANDARD_INPUT or not os.path.lexists(path):
        return False
    history = resolver.history_of(path)
    return history is None or not any(change.edits(history) for change in changes.values())


def _pin(document: CitingDocument, problems: Problems) -> int:
    """Rewrites a document's links to branches as permalinks, and returns how many those were."""
    rewrites = []
    for finding in document.resolved(document.links):
        if isinstance(finding.target, Target) and (permalink := finding.permalink()):
            rewrites.append((finding.link.start, finding.link.written, permalink))
            note_unpushed([finding.target.commit], finding.target.checkout.repository, problems)
    if rewrites:
        document.document.rewrite(rewrites)
    return len(rewrites)


def _once_a_line(findings: Iterable[CodeFinding]) -> list[CodeFinding]:
    """The findings, with one for an address that a line has twice."""
    return list({(each.file, each.link.line, each.link.written): each for each in findings}.values())
