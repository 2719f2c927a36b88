"""Where the links in notes lead.

Notes are shown at several depths of the site, so no relative address can stay as it was written. People write one as a
file's path, or as a URL that starts from an excerpt's page.
"""

import os
import posixpath
import re
from collections.abc import Container, Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from seedbook.base.core.files import is_markdown
from seedbook.base.core.model import Excerpt
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import BOOK, Project
from seedbook.base.core.urls import Urls, book_links
from seedbook.seeds.reading.notes.line_links import mistaken_lines
from seedbook.seeds.reading.notes.parse import Notes

_OTHER_SITE = re.compile(r"[a-zA-Z][\w+.-]*:|//")
_ANCHOR = re.compile(r"#(?:L\d+(?:-L?\d+)?|content|alike|cited-by)")
"""What an excerpt's page has."""
_IN_BOOK = re.compile(
    r"(?:(?:[eos]|assets|search|symbols|packages|seeds|reviews)(?:/|$)|excerpts\.json$|index\.html$|$)"
)


class NoteLinks:
    """Resolves the addresses in one book's notes."""

    def __init__(self, project: Project, seeds: Container[str], ids: Container[str]) -> None:
        """`seeds` holds the seeds' names, and `ids` every ID that has a page."""
        self._project, self._seeds, self._ids = project, seeds, ids
        published = (page for page in project.pages if not page.is_draft)
        self._pages = {os.path.normpath(page.path): page.url.removeprefix("./") for page in published}
        self._urls = {url.rstrip("/"): url for url in self._pages.values()}

    def url(self, address: str, urls: Urls, seed: str = "", excerpt_id: str | None = None) -> str | None:
        """The link for the page that `urls` start from. None unless it leads into this site, or to another."""
        if _OTHER_SITE.match(address):
            return address
        path, rest = _split(address)
        if not path:
            if excerpt_id and _ANCHOR.fullmatch(rest):
                return urls.excerpt(excerpt_id) + rest
            return urls.excerpt(rest[1:]) if rest[1:] in self._ids else None
        for file in self._files(path, seed):
            if file in self._pages:
                return f"{urls.book}../{self._pages[file]}{rest}"
            if (name := Path(os.path.relpath(file, self._project.seeds_dir)).as_posix()) in self._seeds:
                return urls.seed(name)
        in_site = self._in_site(path)
        if in_site is None or any(link.id not in self._ids for _, link in book_links(in_site)):
            return None
        if in_site.rstrip("/") in self._urls:
            return f"{urls.book}../{self._urls[in_site.rstrip('/')]}{rest}"
        if f"{in_site}/".startswith(f"{BOOK}/"):
            folder = re.sub(r"(?<=/)index\.md$", "", in_site)[len(BOOK) + 1 :]
            return urls.book + folder + rest if _IN_BOOK.match(folder) else None
        # It may be a picture, or a page that a plugin makes.
        is_unknown = path.startswith("../../../") and not is_markdown(path)
        return f"{urls.book}../{in_site}{rest}" if is_unknown else None

    def warn_of_dead(self, seed: str, notes: Notes, problems: Problems) -> None:
        """Warns of each link in a notes file that is meant to lead into the site, and does not."""
        urls = Urls(self._project.directory_urls)
        introduction_ends = notes.sections[0].line if notes.sections else None
        for address, line in notes.links:
            excerpt_id = "any" if introduction_ends and line > introduction_ends else None
            if not self.url(address, urls, seed, excerpt_id) and self._is_mistake(_split(address)[0], seed):
                problems.warn(notes.path, f"the link to {unquote(address)} leads to no page of this site", line)

    def warn_of_missing_lines(self, notes: Notes, excerpts: Mapping[str, Excerpt], problems: Problems) -> None:
        """Warns of each link in a notes file to lines that another excerpt lacks. `excerpts` are by ID."""
        for address, line in notes.links:
            for _, link in book_links(self._in_site(_split(address)[0]) or ""):
                if link.id in excerpts and (cause := mistaken_lines(address, excerpts[link.id])):
                    problems.warn(notes.path, cause, line)

    def _is_mistake(self, path: str, seed: str) -> bool:
        """Whether a dead link deserves a warning: not if it names an unpublished file, or one the host may serve."""
        files = list(self._files(path, seed)) if path else []
        if files and not path.startswith("/") and os.path.exists(files[0]):  # noqa: PTH110
            return False
        if not path or any(book_links(self._in_site(path) or "")):
            return True
        if path.startswith("/"):
            return is_markdown(path)
        return path.startswith("../../") or Path(files[0]).is_relative_to(self._project.docs_dir)

    def _files(self, path: str, seed: str) -> Iterator[str]:
        """The files that a path may mean: from the notes' folder, else from the project's or the docs'."""
        project, path = self._project, unquote(path)
        if not path.startswith("/"):
            yield os.path.normpath((project.seeds_dir / seed).parent / path)
        if unrooted := re.fullmatch(r"(?:/|(?:\.\./)+)(.+)", path):
            yield from (os.path.normpath(folder / unrooted[1]) for folder in (project.root, project.docs_dir))

    def _in_site(self, path: str) -> str | None:
        """The URL from the site's root that a path means on an excerpt's page."""
        root = urlsplit(self._project.site_url or "").path.rstrip("/") + "/"
        if path.startswith(root):
            return path.removeprefix(root)
        if not path.startswith("../"):
            return None
        url = posixpath.normpath(f"{BOOK}/e/id/{path}") + "/" * path.endswith("/")
        return url.removeprefix("./")


def is_on_host(address: str) -> bool:
    """Whether the address starts at the host's root, where other things than this site may be served."""
    return address.startswith("/") and not is_markdown(_split(address)[0])


def _split(address: str) -> tuple[str, str]:
    """The path, and the query and fragment after it."""
    path = re.split("[?#]", address)[0]
    return path, address[len(path) :]
