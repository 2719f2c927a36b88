"""Finds a site's own pages before MkDocs does: those under docs/, and the documents of the listed folders."""

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, InclusionLevel, set_exclusions

from seedbook.base.core.files import is_markdown, real_path
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import BOOK, REVIEWS_FOLDER, DocPage, Project
from seedbook.site.publish.drafts import is_draft
from seedbook.site.publish.folders import documents_in, text_of

PUBLISHED = (InclusionLevel.INCLUDED, InclusionLevel.NOT_IN_NAV)


class PageFile(File):
    """A file that is a page whatever its suffix. MkDocs would only copy `review.MD`."""

    def is_documentation_page(self) -> bool:
        return True


def find_pages(project: Project, config: MkDocsConfig, problems: Problems) -> tuple[DocPage, ...]:
    """The Markdown pages outside the book, by URL. Reviews that are drafts are among them."""
    pages = list(_pages_in_docs(project, config))
    sources, urls = {page.source for page in pages}, {page.url for page in pages}
    own_folders = (project.root, project.book_dir, project.docs_dir, project.seeds_dir, Path(config.site_dir))
    skipped = {*map(real_path, own_folders), *(folder.path for folder in project.review_folders)}
    for folder in project.review_folders:
        for path in documents_in(folder, skipped, problems):
            file = site_file(folder.source_of(path), config, PageFile)
            if file.src_uri in sources:
                problems.warn(
                    os.path.relpath(path), f"the site has its own {file.src_uri}, so this one is not published"
                )
            elif file.inclusion is not InclusionLevel.EXCLUDED:
                # `a.md` and `a/README.md` would have one address.
                url = f"{quote(file.src_uri)}.html" if file.url in urls else file.url
                urls.add(url)
                is_hidden = file.inclusion is InclusionLevel.DRAFT or is_draft(text_of(path))
                pages.append(DocPage(url, path, file.src_uri, is_gfm=True, is_draft=is_hidden))
    return tuple(sorted(pages, key=lambda page: page.url))


def _pages_in_docs(project: Project, config: MkDocsConfig) -> Iterator[DocPage]:
    """What MkDocs will find, without walking the book."""
    for folder, folders, names in os.walk(project.docs_dir, followlinks=True):
        here = Path(folder).relative_to(project.docs_dir)
        folders[:] = sorted(name for name in folders if here / name != Path(BOOK))
        for name in filter(is_markdown, names):
            path, source = Path(folder, name), (here / name).as_posix()
            if project.folder_in_docs(source) or (name == "README.md" and "index.md" in names):
                continue
            is_review = source.startswith(REVIEWS_FOLDER)
            file = site_file(source, config, PageFile if is_review else File)
            if file.is_documentation_page() and file.inclusion in PUBLISHED and not file.url.startswith(f"{BOOK}/"):
                if not path.exists():
                    raise SeedbookError(describe(path, "is a link that leads nowhere"))
                yield DocPage(file.url, path, source, is_draft=is_review and is_draft(text_of(path)))


def site_file(source: str, config: MkDocsConfig, kind: type[File] = File) -> File:
    """The file as MkDocs would see it, with `exclude_docs` and `draft_docs` applied."""
    file = kind(source, config.docs_dir, config.site_dir, config.use_directory_urls)
    set_exclusions([file], config)
    return file
