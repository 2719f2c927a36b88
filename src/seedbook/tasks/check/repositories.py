"""Checks documents against repositories, with no site: the reader, the resolver and the judge, and nothing else."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.file_links import FileLink, parse_file_link, pinned_address
from seedbook.base.core.files import MARKDOWN_SUFFIXES
from seedbook.base.core.origin import Origin
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.progress import with_progress
from seedbook.base.core.verdicts import Verdict
from seedbook.base.git.checkout import Checkout, commit_of, note_unpushed, open_checkout
from seedbook.base.git.repository import Repository
from seedbook.history.citations.ages import DocumentHistory, path_from
from seedbook.history.citations.checked import Checked, read_checked, warn_of_unmatched
from seedbook.history.citations.documents import STANDARD_INPUT, Document, documents, read_document
from seedbook.history.citations.gfm import gfm_html
from seedbook.history.citations.reader import Link, addresses_in, read_links
from seedbook.history.citations.resolver import Resolver, Target, Unresolved
from seedbook.history.track.judge import judge, text_of, touched_by
from seedbook.history.track.ranges import PinnedLines
from seedbook.tasks.check.findings import Finding

_SHALLOW = "this shallow clone lacks the history since the cited commit; run `git fetch --unshallow`"


@dataclass(frozen=True)
class RepositoryFinding(Finding):
    """A link to lines of a file."""

    target: Target | Unresolved
    text: Sequence[str] = ()
    """The cited lines."""
    is_recent: bool = True
    """With `--since`, False if only lines nearby have changed after that revision."""

    @property
    def state(self) -> str:
        """Its status, or what a reader would rather know: with `--since`, what has happened after that revision."""
        return "changed nearby" if self.needs_reading and not self.is_recent else super().state

    @property
    def is_foreign(self) -> bool:
        """Whether it leads into none of the repositories."""
        return isinstance(self.target, Unresolved) and self.target.is_foreign

    @property
    def fails(self) -> bool:
        """Whether it makes the check fail."""
        return (self.needs_reading and self.is_recent) or not (self.verdict.status or self.is_foreign)

    @property
    def cited(self) -> Origin | None:
        """The lines that it means."""
        return (
            Origin(self.target.path, self.target.lines, self.target.commit) if isinstance(self.target, Target) else None
        )

    def as_json(self) -> dict[str, object]:
        """Its item under `--json`."""
        cited, now = self.cited, self.verdict.now
        places = {
            "cited": cited and {"commit": cited.commit, "path": cited.path, "lines": cited.lines},
            "now": now and {"path": now.path, "lines": now.lines},
        }
        return self.place_json() | self.verdict_json() | places


class RepositoryCheck(NamedTuple):
    """What `check --repo` was asked."""

    paths: Sequence[Path]
    folders: Sequence[Path]
    revision: str = "HEAD"
    since: str | None = None
    only_uncommitted: bool = False
    pin: bool = False


class Report(NamedTuple):
    """What it found."""

    findings: Sequence[RepositoryFinding]
    unlisted: Sequence[RepositoryFinding]
    """With `--since`, the links that could not be judged, and that this change has nothing to do with."""
    pinned: int
    recent: Container[str] | None = None
    """With `--since`, the commits after that revision."""


def check_repositories(request: RepositoryCheck, problems: Problems) -> Report:
    """Judges each link to lines in some documents. Only `pin` writes anything."""
    checkouts = [open_checkout(Repository(folder), request.revision) for folder in dict.fromkeys(request.folders)]
    changes = {each: _Change.after(request.since, each) for each in checkouts if request.since is not None}
    resolver, findings, signed, pinned = Resolver(checkouts), list[RepositoryFinding](), [], 0
    for path in with_progress(documents(request.paths), "Reading documents"):
        with problems.collecting(path):
            document = read_document(path)
            checked = read_checked(document, problems)
            own = list(_resolved_links(document, checked, resolver, only_uncommitted=request.only_uncommitted))
            findings += {(each.link.line, each.link.written): each for each in own}.values()
            signed += [(document, checked)] if checked.entries else []
            pinned += _pin(document, own, problems) if request.pin else 0
    findings = _with_verdicts(findings, changes)
    if changes:
        recent = {commit for change in changes.values() for commit in change.commits}
        return Report(*_split_by_recency(findings, recent, changes, resolver), pinned, recent)
    for document, checked in () if request.only_uncommitted else signed:
        warn_of_unmatched(document, checked, (each.verdict for each in findings if each.checked is checked), problems)
    return Report(findings, (), pinned)


class _Change(NamedTuple):
    """What a repository has gained after a revision."""

    base: Checkout
    commits: set[str]
    paths: set[str]

    @classmethod
    def after(cls, revision: str, checkout: Checkout) -> "_Change":
        repository = checkout.repository
        commit = repository.commit_at(revision) if repository.is_shallow else commit_of(revision, repository)
        if not (base := commit and repository.merge_base(commit, checkout.commit)):
            remedy = "run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`"
            cause = f"is a shallow clone, which lacks the history since {revision}; {remedy}"
            raise SeedbookError(
                describe(repository.folder, cause if repository.is_shallow else f"shares no history with {revision}")
            )
        paths = {change.path for change in repository.changes([(checkout.commit, base)])[0]}
        return cls(checkout.at(base), set(repository.parents(checkout.commit, since=[base])), paths)


def _resolved_links(
    document: Document, checked: Checked, resolver: Resolver, *, only_uncommitted: bool
) -> Iterator[RepositoryFinding]:
    path = None if document.path == STANDARD_INPUT else document.path
    is_markdown = path is None or path.suffix.lower() in (*MARKDOWN_SUFFIXES, ".mdx")
    links = read_links(document, gfm_html if is_markdown else None)
    history = resolver.history_of(path) if only_uncommitted and path and links else None
    for link in links:
        if (file := parse_file_link(link.address)) and file.lines and not link.is_to_the_book:
            if history and (_was_committed(link, history.repository, "HEAD") or _is_on_disk(file, history)):
                continue
            target = resolver.resolve(file, path)
            verdict = Verdict(None, target.reason if isinstance(target, Unresolved) else None)
            yield RepositoryFinding(document.path, link, verdict, checked, target)


def _pin(document: Document, findings: Sequence[RepositoryFinding], problems: Problems) -> int:
    """Rewrites the links to branches as permalinks, and says how many those were."""
    changes = []
    for link, target in ((each.link, each.target) for each in findings):
        if isinstance(target, Target) and target.by in ("branch", "date"):
            changes.append((link.start, link.written, pinned_address(link.written, target.revision, target.commit)))
            note_unpushed([target.commit], target.checkout.repository, problems)
    if changes:
        document.rewrite(changes)
    return len(changes)


def _with_verdicts(findings: Sequence[RepositoryFinding], changes: dict[Checkout, _Change]) -> list[RepositoryFinding]:
    """The findings with their verdicts, less those that a change cannot have touched."""
    asked: dict[Checkout, dict[object, PinnedLines]] = defaultdict(dict)
    for target in (each.target for each in findings if isinstance(each.target, Target)):
        assert target.lines
        asked[target.checkout].setdefault(target[:4], PinnedLines(target.commit, target.path, target.lines))
    answers: dict[object, tuple[Verdict, list[str]]] = {}
    for checkout, places in asked.items():
        ranges, as_of = list(places.values()), checkout.repository.commits([checkout.commit])[checkout.commit]
        if change := changes.get(checkout):
            ranges = touched_by(ranges, change.base, checkout, change.paths)
        for each, trail in judge(ranges, checkout).items():
            text = text_of(each, checkout)
            verdict = trail.verdict(Origin(each.path, each.lines), text, as_of)
            # Without history, changed lines may be a branch's, and nothing tells when they changed.
            if checkout.repository.is_shallow and not trail.has_all_commits and (verdict.is_stale or change):
                verdict = Verdict(None, _SHALLOW)
            answers[checkout, each.commit, each.path, each.lines] = verdict, text
    judged = []
    for finding in findings:
        if isinstance(finding.target, Unresolved):
            judged.append(finding)
        elif answer := answers.get(finding.target[:4]):
            judged.append(replace(finding, verdict=answer[0], text=answer[1]))
    return judged


def _split_by_recency(
    findings: Sequence[RepositoryFinding], commits: set[str], changes: dict[Checkout, _Change], resolver: Resolver
) -> tuple[list[RepositoryFinding], list[RepositoryFinding]]:
    """Those to list, and those that cannot be judged but are none of this change's business."""
    is_shallow = any(each.repository.is_shallow for each in changes)
    listed, unlisted = list[RepositoryFinding](), list[RepositoryFinding]()
    for each in findings:
        direct, nearby = (
            {edit.commit.hash for edit in edits} & commits for edits in (each.verdict.edits, each.verdict.nearby)
        )
        is_undated = not each.verdict.has_all_commits and (each.verdict.is_stale or each.verdict.has_changed_nearby)
        if direct or nearby or is_undated:
            listed.append(replace(each, is_recent=bool(direct) or is_undated))
        elif not each.verdict.status:
            is_concerned = not each.is_foreign and (
                is_shallow or any(_concerns(c, each, resolver) for c in changes.values())
            )
            (listed if is_concerned else unlisted).append(each)
    return listed, unlisted


def _concerns(change: _Change, finding: RepositoryFinding, resolver: Resolver) -> bool:
    """Whether a change wrote a link, or touched the file that it names."""
    file, history = parse_file_link(finding.link.address), resolver.history_of(finding.file)
    if file and any(f"/{file.tail}".endswith(f"/{path}") for path in change.paths):
        return True
    return bool(
        history
        and history.path in change.paths
        and not _was_committed(finding.link, change.base.repository, change.base.commit)
    )


def _is_on_disk(link: FileLink, history: DocumentHistory) -> bool:
    """Whether a relative link names lines of the work tree. Once committed, it means those, whatever HEAD has."""
    path = Path(history.repository.work_tree or "", path_from(history.path, link.tail))
    length = len(path.read_bytes().splitlines()) if not link.repo and path.is_file() else 0
    return bool(link.lines and link.lines[1] <= length)


def _was_committed(link: Link, repository: Repository, commit: str) -> bool:
    """Whether any document had this very link at a commit, so that it is not new even if its own was renamed."""
    lines = repository.lines_holding(commit, link.written)
    return any(url == link.written for line in lines for _, url in addresses_in(line))
