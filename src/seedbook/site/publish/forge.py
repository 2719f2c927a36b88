"""The forge of a repository that holds documents: where their links lead if the site lacks the target."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.files import repository_around
from seedbook.base.core.forges import branch_url, is_on_a_forge, same_address, web_address
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.base.core.project import Project
from seedbook.base.git.repository import Repository

_PAGE_OF_A_FILE = re.compile(r"(//[^/]+(?:/[^/]+){2,}?)/(?:blob|src)/")


@dataclass(frozen=True)
class DocumentsForge:
    """What is known of one repository. A build needs neither git nor a checkout, so that may be little."""

    top: Path
    address: str | None
    branch: str
    """The default one."""
    checkout: Repository | None
    kinds: Mapping[str, str]
    """The kind of forge at each self-hosted address."""

    def url_of(self, file: Path, *, as_source: bool = False) -> str | None:
        """The page of a file or folder of the work tree. `as_source` asks for a Markdown file's own lines."""
        if not (self.address and file.is_relative_to(self.top)):
            return None
        path = "/".join(file.relative_to(self.top).parts)
        return branch_url(self.address, self.branch, path, self.kinds, as_source=as_source)

    def file_at(self, url: str) -> Path | None:
        """The file of the work tree that an address on the forge names, if that is on the default branch."""
        link = parse_file_link(url)
        if not (link and link.repo and self.address and same_address(link.repo, self.address)):
            return None
        paths = (path for revision, path in link.readings() if revision in (self.branch, "HEAD"))
        return next((self.top / path for path in paths), None)

    def has_committed(self, file: Path) -> bool:
        """Whether `HEAD` has a file or folder, which a sparse checkout may lack on disk."""
        if not (self.checkout and file.is_relative_to(self.top)):
            return False
        commit = self.checkout.commit_at("HEAD")
        if commit is None:
            return False
        folder, name = posixpath.split(file.relative_to(self.top).as_posix())
        tree = self.checkout.folder_at(commit, folder)
        return name in tree.files or name in tree.folders


def find_forge(top: Path, project: Project, repo_url: str | None, problems: Problems) -> DocumentsForge:
    """Asks git about the repository in this folder. The site's `repo_url` is for the one that holds the site."""
    checkout, remote, branch = None, None, "HEAD"
    try:
        checkout = Repository(top)
        remote, branch = next(iter(checkout.addresses), None), checkout.default_branch_name()
    except SeedbookError as error:
        if repository_around(top):
            problems.notices.append(f"links to the forge may be missing, since {error}")
    configured = web_address(repo_url) if repo_url else None
    holds_the_site = repository_around(project.root) in (top, None)
    first_choice = configured if holds_the_site else remote
    address = first_choice or remote or configured
    return DocumentsForge(top, address, branch, checkout, project.forges)


def raw_url(url: str, kinds: Mapping[str, str]) -> str:
    """The address of a file's bytes, given that of its page on a known forge. Any other address stays as it is."""
    link = parse_file_link(url)
    if not (link and link.repo and is_on_a_forge(link.repo, kinds)):
        return url
    return _PAGE_OF_A_FILE.sub(r"\1/raw/", url, count=1)
