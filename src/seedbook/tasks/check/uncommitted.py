"""`check --uncommitted`: picks the links that a hook holds against a commit."""

from pathlib import Path

from seedbook.base.core.file_links import FileLink
from seedbook.history.citations.ages import DocumentHistory
from seedbook.history.citations.gfm import lines_of
from seedbook.history.citations.reader import Link, addresses_in
from seedbook.history.citations.resolver import Unresolved
from seedbook.history.citations.versions import path_from
from seedbook.tasks.check.code_links import CitingDocument, CodeFinding


def findings_for_a_hook(document: CitingDocument) -> list[CodeFinding]:
    """A document's links that HEAD lacks. If it is as HEAD has it, its links to lines that never existed."""
    history = document.history if document.links else None
    if history is None:
        return document.resolved(document.links)
    links = {link: file for link, file in document.links.items() if not _names_lines_on_disk(file, history)}
    if lines_of(history.committed_text()) == lines_of(document.document.text):
        return [
            each for each in document.resolved(links) if isinstance(each.target, Unresolved) and each.target.missing
        ]
    return document.resolved({link: file for link, file in links.items() if not _is_committed(link, history)})


def _names_lines_on_disk(link: FileLink, history: DocumentHistory) -> bool:
    """Whether a relative link names lines of the work tree. Once committed, it means those, whatever HEAD has."""
    if link.repo or not link.lines:
        return False
    path = Path(history.repository.work_tree or "", path_from(history.path, link.tail))
    return path.is_file() and link.lines[1] <= len(path.read_bytes().splitlines())


def _is_committed(link: Link, history: DocumentHistory) -> bool:
    """Whether any document has this very link at HEAD, so that it is not new even if its own was renamed."""
    # Git's search passes over a document in UTF-16, so the link's own is read as well.
    texts = [history.committed_text(), *history.repository.lines_holding("HEAD", link.written)]
    return any(url == link.written for text in texts for _, url in addresses_in(text))
