"""Finds the files under docs/ that only the plugin keeps out of a site, and that another engine would publish."""

import os
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from seedbook.app.engine.pages import PUBLISHED, site_file
from seedbook.base.core.files import is_markdown
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.project import Project
from seedbook.site.publish.drafts import files_of_drafts


def refuse_private_files(project: Project, config: MkDocsConfig) -> None:
    """Raises SeedbookError for each draft, file of drafts or ignored file that the configuration does not hide."""
    published = [source for source in _sources_in_docs(project) if site_file(source, config).inclusion in PUBLISHED]
    drafts = {page.source for page in project.pages if page.is_draft}
    attachments = set(files_of_drafts(project.pages, (source for source in published if not is_markdown(source))))
    errors = []
    for source in published:
        path, folder = project.docs_dir / source, project.folder_in_docs(source)
        if source in drafts:
            cause, option = "is a draft", "draft_docs"
        elif source in attachments:
            cause, option = "is used only by drafts", "draft_docs"
        elif folder and folder.ignores(path):
            cause, option = "is ignored by git", "exclude_docs"
        else:
            continue
        errors.append(describe(path, f"{cause}, but another engine would publish it; list /{source} under `{option}`"))
    if errors:
        raise SeedbookError(*errors)


def _sources_in_docs(project: Project) -> Iterator[str]:
    """The path of each file under docs/ that is outside the book."""
    for parent, folders, names in os.walk(project.docs_dir, followlinks=True):
        folders[:] = sorted(name for name in folders if Path(parent, name) != project.book_dir)
        yield from (Path(parent, name).relative_to(project.docs_dir).as_posix() for name in sorted(names))
