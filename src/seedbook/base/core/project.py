"""A site's settings, as every stage sees them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from seedbook.base.core.files import real_path

DEFAULT_SEEDS = "seeds"
LOCK = "seedbook.lock"
UPSTREAM = "seedbook.upstream"
BOOK = "book"
"""The folder that seedbook owns, under the docs and in every URL."""
REVIEWS_FOLDER = "reviews/"
"""Under docs/. A page there is listed as a review even before it cites anything."""


def config_in(folder: Path) -> Path:
    """The site's configuration in this folder, as MkDocs finds it; or else where a new one belongs."""
    usual, other = folder / "mkdocs.yml", folder / "mkdocs.yaml"
    return other if other.exists() and not usual.exists() else usual


def is_readme(name: str) -> bool:
    """Whether a document of this name stands for its folder."""
    return name.lower().rpartition(".")[0] in ("readme", "index")


@dataclass(frozen=True)
class DocPage:
    """One of the site's own Markdown pages, outside the book."""

    url: str
    """Relative to the site's root."""
    path: Path
    source: str
    """Its path as MkDocs knows it, such as `reviews/design/a.md`."""
    is_gfm: bool = False
    """Whether it is in a folder that the `reviews` option lists, and so is read as GitHub reads it."""
    is_draft: bool = False
    """Whether it is a review that only the preview shows."""

    @property
    def is_review(self) -> bool:
        """Whether it is a review even if it cites nothing."""
        return self.is_gfm or self.source.startswith(REVIEWS_FOLDER)


@dataclass(frozen=True)
class ReviewFolder:
    """A folder that the `reviews` option lists."""

    path: Path
    """The folder, with symbolic links followed."""
    prefix: str
    """What its documents' sources start with, such as `reviews/design/`."""
    repository: Path
    """The top of its work tree. No file outside it is published."""
    ignores: Callable[[Path], bool] = field(compare=False)
    """Whether git ignores a file or folder of that work tree. No such file is published either."""
    only: frozenset[Path] | None = None
    """The documents to show, where a preview was given some and not their whole folder."""

    def source_of(self, file: Path) -> str:
        """The path that MkDocs knows a file of this folder by."""
        return self.prefix + file.relative_to(self.path).as_posix()


@dataclass(frozen=True)
class ListedRepository:
    """A checkout that the `repos` option lists."""

    path: Path
    revision: str | None = None
    """What to judge by, in place of the default branch."""


@dataclass(frozen=True)
class Project:
    """One site: its folders, its options and its own pages."""

    root: Path
    """The folder that holds mkdocs.yml."""
    seeds_dir: Path
    docs_dir: Path
    site_url: str | None = None
    directory_urls: bool = True
    """False where links must end in index.html, as they must on disk."""
    glossary: Path | None = None
    forges: Mapping[str, str] = field(default_factory=dict)
    """The kind of forge at each self-hosted address."""
    pages: tuple[DocPage, ...] = ()
    review_folders: tuple[ReviewFolder, ...] = ()
    repos: tuple[ListedRepository, ...] = ()
    loose_seeds: tuple[Path, ...] = ()
    """Files that a preview shows as seeds, wherever they are kept."""

    @property
    def lock_path(self) -> Path:
        return self.root / LOCK

    @property
    def upstream_dir(self) -> Path:
        return self.root / UPSTREAM

    @property
    def book_dir(self) -> Path:
        return self.docs_dir / BOOK

    def folder_in_docs(self, source: str) -> ReviewFolder | None:
        """The listed folder that holds this path under docs/, if one does."""
        around = (each for each in self.review_folders if source.startswith(each.prefix))
        found = next((each for each in around if each.path == real_path(self.docs_dir / each.prefix)), None)
        return None if source.startswith(f"{BOOK}/") else found

    def folder_of(self, page: DocPage) -> ReviewFolder:
        """The innermost listed folder that holds a document."""
        return max((each for each in self.review_folders if each.path in page.path.parents), key=lambda each: each.path)
