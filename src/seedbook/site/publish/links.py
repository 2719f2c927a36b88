"""Leads a document's relative links to pages of the site, to files published beside them, or to the forge."""

import base64
import hashlib
import os
import posixpath
import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape, unescape
from pathlib import Path
from string import punctuation
from typing import NamedTuple
from urllib.parse import quote, unquote, urljoin

from seedbook.base.core.file_links import lines_in
from seedbook.base.core.files import is_inside, is_markdown, real_path
from seedbook.base.core.problems import Problems, describe
from seedbook.base.core.project import REVIEWS_FOLDER, DocPage, Project, is_readme
from seedbook.base.core.urls import book_links
from seedbook.history.citations.gfm import lines_of
from seedbook.site.publish.folders import text_of
from seedbook.site.publish.forge import DocumentsForge, find_forge, raw_url
from seedbook.site.publish.markup import Body, safe_id

_ADDRESS = re.compile(r'(<a\b[^>]*?|<img\b[^>]*?|<source\b[^>]*?) (href|src|srcset)="([^"]*)"')
_RELATIVE = re.compile(r"(?![A-Za-z][\w+.-]*:|//)([^?#]*)(?:\?[^#]*)?(?:#(.*))?", re.DOTALL)
_FORGE_PAGE = re.compile(r"\.\./\.\./(?:issues|pulls?|wiki|releases|discussions|commit|blob|tree)(?:/|$)")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"
_THEMES = ("gh-dark-mode-only", "gh-light-mode-only")
_IMAGES = (".apng", ".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp")
_WEB_PAGE = re.compile(r"|\.(?:[msx]?html?|mht|xht|xml|xslt?|svgz|php\d?|aspx?|jsp)")
# An XML file that is not UTF-8, or that declares entities, could spell a script in a way that the rest would miss.
_SCRIPT_IN_SVG = re.compile(
    rb"""[<:](?:script|iframe|frame|embed|object|set|animate|form|meta|base)\b | <!ENTITY | <!ATTLIST
      | <\?xml-stylesheet | \son\w+\s*= | href\s*=\s*["'](?!\#|https?:|data:image/) | [\0\x1b]""",
    re.IGNORECASE | re.VERBOSE,
)
_CODE_OR_COMMENT = re.compile(r"^[ >]*(```+|~~~+).*?^[ >]*\1|`[^`\n]+`|<!--.*?-->", re.DOTALL | re.MULTILINE)


class _Link(NamedTuple):
    """A relative address in a document."""

    page: DocPage
    written: str
    path: str
    fragment: str

    @property
    def document(self) -> Path:
        """The file that it was written in, which is the target if the page is a symbolic link."""
        return real_path(self.page.path)

    @property
    def cites_lines(self) -> bool:
        return bool(self.path and lines_in(self.fragment))

    def described(self, cause: str) -> list[str]:
        """A message for each line that has this address. They are searched for, since the parser keeps no lines."""
        address = unquote(self.written)
        spelling = re.escape(address.replace("\\", ""))
        written = re.compile(rf"""(?:^|\]\(|\]:|=)\s*[<"']?{spelling}(?![^\s)>"'])""")
        lines = _prose_lines(text_of(self.page.path))
        numbers = [number for number, line in enumerate(lines, 1) if spelling and written.search(line)]
        return [
            describe(os.path.relpath(self.page.path), f"the link to {address} {cause}", number)
            for number in numbers or [0]
        ]


class Linker:
    """Rewrites the links in a site's documents, and gathers the files that they need."""

    def __init__(
        self,
        project: Project,
        bodies: Mapping[DocPage, Body],
        url_in_docs: Callable[[str], str | None],
        repo_url: str | None,
    ) -> None:
        """`bodies` has the documents of this build. `url_in_docs` gives the URL of a path under docs/, if published."""
        self._project, self._bodies, self._url_in_docs, self._repo_url = project, bodies, url_in_docs, repo_url
        self._docs_dir = real_path(project.docs_dir)
        self._pages = {page.path.parent: page for page in bodies if is_readme(page.path.name)}
        self._pages |= {real_path(page.path): page for page in bodies}
        self._pages |= {page.path: page for page in bodies}
        self._forges: dict[Path, DocumentsForge] = {}
        self.problems = Problems()
        """All that went wrong, but for dead links and anchors."""
        self.files: dict[str, Path] = {}
        """The files to publish, by their paths in the site."""
        self.dead_links: list[str] = []
        """A message for each link to a file that the repository lacks."""
        self.dead_anchors: list[str] = []
        """A message for each link to a heading that its document lacks."""

    def linked_html(self, page: DocPage) -> str:
        """The document's HTML, with every relative address rewritten."""

        def rewritten(tag: re.Match[str]) -> str:
            start, name, written = tag[1], tag[2], unescape(tag[3]).strip()
            if name == "srcset":
                written = re.split(r",\s| +[\d.]+[wx]\b", written)[0]
            parts = _RELATIVE.fullmatch(written)
            if not parts:
                url = written if name == "href" else self._remote_image_url(page, written)
                return tag[0] if url == written else f'{start} {name}="{escape(url)}"'
            if any(book_links(written)):
                return tag[0]
            link = _Link(page, written, unquote(parts[1]), unquote(parts[2] or ""))
            if new_url := self._link_url(link) if name == "href" else self._image_url(link):
                start += f' {name}="{escape(new_url)}"'
            if link.cites_lines:
                start += f' data-written="{escape(quote(written, punctuation))}"'
            return start

        return _ADDRESS.sub(rewritten, self._bodies[page].html)

    def _link_url(self, link: _Link) -> str | None:
        """Where a relative link leads from the published page, if anywhere."""
        if not link.path:
            return self._anchor(link, link.page) or "#"
        if on_forge := self._forge_page(link):
            return on_forge
        if (target := self._target(link)) is None:
            return None
        document = self._pages.get(target)
        if document and not link.cites_lines:
            return _relative(document.url, link.page.url) + self._anchor(link, document)

        in_site = document.url if document else self._published(target)
        if in_site:
            in_site = _relative(in_site, link.page.url)
        on_forge = self._forge_of(link.page).url_of(target, as_source=link.cites_lines)
        url = (on_forge or in_site) if link.cites_lines else (in_site or on_forge)
        if url and link.fragment:
            return f"{url}#{quote(link.fragment)}"
        return url

    def _image_url(self, link: _Link) -> str | None:
        """The address of an image that a document names by its path. One that is for one theme stays so."""
        target = self._target(link._replace(fragment=""))
        url = self._image_file_url(link, target) if target else None
        if url and link.fragment in _THEMES:
            return f"{url}#{link.fragment}"
        return url

    def _image_file_url(self, link: _Link, target: Path) -> str | None:
        """Publishes an image, and returns its address. One that the checkout leaves out is taken from the forge."""
        if not target.exists():
            on_forge = self._forge_of(link.page).url_of(target)
            return raw_url(on_forge, self._project.forges) if on_forge else None
        if not target.is_file():
            return None
        content = target.read_bytes()
        if content.startswith(_LFS_POINTER):
            self.problems.warnings += link.described("leads to a Git LFS pointer, not an image; run `git lfs pull`")
            return None
        if target.suffix.lower() == ".svg" and _may_run_scripts(target):
            # Inside an <img> it runs none, but at an address of its own it would.
            return f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"
        url = self._published(target)
        if url is None and target.suffix.lower() in _IMAGES:
            digest = hashlib.sha256(content).hexdigest()[:12]
            url = self._publish(target, f"{REVIEWS_FOLDER}images/{digest}/{target.name.lstrip('.')}")
        return _relative(url, link.page.url) if url else None

    def _remote_image_url(self, page: DocPage, url: str) -> str:
        """The address of an image that a document names by a URL, which may be that of its page on a forge."""
        forge = self._forge_of(page)
        file = forge.file_at(url)
        if file and forge.has_committed(file):
            path = "/" + file.relative_to(forge.top).as_posix()
            if published := self._image_url(_Link(page, url, path, url.partition("#")[2])):
                return published
        return raw_url(url, self._project.forges)

    def _target(self, link: _Link) -> Path | None:
        """The real path of the file or folder that a link names. None, with a message, if the repository has none."""
        folder = self._project.folder_of(link.page)
        top = folder.repository
        start = top if link.path.startswith("/") else link.document.parent
        target = real_path(start / link.path.lstrip("/").replace("\0", "\ufffd"))
        if not (is_inside(target, top) or target.is_relative_to(self._docs_dir)):
            self.dead_links += link.described("leads out of the repository")
            return None
        if folder.ignores(target) and target not in self._pages and not self._in_docs(target):
            self.dead_links += link.described("leads to a file that git ignores")
            return None
        # Cited lines belong to a commit, so their file need not exist today. The book is not on disk yet.
        if link.cites_lines or os.access(target, os.R_OK) or self._in_docs(target):
            return target
        if self._forge_of(link.page).has_committed(target):
            return target
        self.dead_links += link.described("leads to no file")
        return None

    def _anchor(self, link: _Link, document: DocPage) -> str:
        """The fragment that leads to the link's anchor in a document. As on GitHub, its case does not matter."""
        spellings = (safe_id(link.fragment), safe_id(link.fragment.lower()))
        for id_ in spellings:
            if id_ and id_ in self._bodies[document].anchors:
                return f"#{quote(id_)}"
        if link.fragment in ("", "top", "readme"):
            return ""
        self.dead_anchors += link.described("leads to no heading")
        return f"#{quote(link.fragment)}"

    def _in_docs(self, target: Path) -> str | None:
        """The URL of a file under docs/ that the site publishes. None for any other."""
        is_in_docs = target.is_relative_to(self._docs_dir)
        return self._url_in_docs(target.relative_to(self._docs_dir).as_posix()) if is_in_docs else None

    def _published(self, target: Path) -> str | None:
        """The URL of a file that the site has anyway, or that is in a listed folder and so is published now."""
        if target.is_relative_to(self._docs_dir) or is_markdown(target.name) or not os.path.isfile(target):  # noqa: PTH113
            return self._in_docs(target)
        for folder in self._project.review_folders:
            if target.is_relative_to(folder.path) and "/." not in (source := folder.source_of(target)):
                if any(page.url.startswith(f"{quote(source)}/") for page in self._bodies):  # as `a.json.md` does
                    source += f"/{target.name}"
                return self._publish(target, source + (".txt" if _may_run_scripts(target) else ""))
        return None

    def _publish(self, file: Path, source: str) -> str:
        """Records that a file is to be published at this path, and returns the path as a URL."""
        self.files[source] = file
        return quote(source)

    def _forge_page(self, link: _Link) -> str | None:
        """Where a link such as `../../issues/12` leads from the document's own page on the forge."""
        if not link.path.startswith("../"):
            return None
        forge = self._forge_of(link.page)
        folder = link.document.parent.relative_to(forge.top).as_posix()
        # On the forge, the top of the repository is two folders deep: blob/BRANCH/.
        if not _FORGE_PAGE.match(posixpath.normpath(posixpath.join(folder, link.path))):
            return None
        own_page = forge.url_of(link.document)
        return urljoin(own_page, link.written) if own_page else None

    def _forge_of(self, page: DocPage) -> DocumentsForge:
        """The forge of the repository that holds a document."""
        top = self._project.folder_of(page).repository
        if top not in self._forges:
            self._forges[top] = find_forge(top, self._project, self._repo_url, self.problems)
        return self._forges[top]


@lru_cache(maxsize=1)
def _prose_lines(markdown: str) -> list[str]:
    """A document's lines without their code and comments, and with addresses spelt as `unquote` gives them."""
    text = _CODE_OR_COMMENT.sub(lambda code: "\n" * code[0].count("\n"), "\n".join(lines_of(markdown)))
    return [unquote(unescape(line)).replace("\\", "") for line in text.split("\n")]


def _relative(url: str, page_url: str) -> str:
    """A URL from the site's root, as a page must spell it."""
    path = posixpath.relpath(f"/{url}", f"/{posixpath.dirname(page_url)}")
    return f"{path}/" if url.endswith("/") else path


def _may_run_scripts(file: Path) -> bool:
    """Whether a browser that opened the file could run a script from it, with the rights of the site."""
    if (suffix := file.suffix.lower()) == ".svg":
        return bool(_SCRIPT_IN_SVG.search(file.read_bytes()))
    is_markup = file.read_bytes().lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<")
    return bool(_WEB_PAGE.fullmatch(suffix)) or (is_markup and suffix not in (*_IMAGES, ".txt"))
