"""A site's settings, as every stage sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

DEFAULT_SEEDS = "seeds"
LOCK = "seedbook.lock"
UPSTREAM = "seedbook.upstream"
BOOK = "book"
"""The folder that seedbook owns, under the docs and in every URL."""


def config_in(folder: Path) -> Path:
    """The site's configuration in this folder, as MkDocs finds it; or else where a new one belongs."""
    usual, other = folder / "mkdocs.yml", folder / "mkdocs.yaml"
    return other if other.exists() and not usual.exists() else usual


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

    @property
    def lock_path(self) -> Path:
        return self.root / LOCK

    @property
    def upstream_dir(self) -> Path:
        return self.root / UPSTREAM

    @property
    def book_dir(self) -> Path:
        return self.docs_dir / BOOK
