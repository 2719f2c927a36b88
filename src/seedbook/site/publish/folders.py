"""Finds the folders that the `reviews` option lists, and the documents in them."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from seedbook.base.core.files import decode, is_inside, is_markdown, real_path, repository_around
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import REVIEWS_FOLDER, ReviewFolder
from seedbook.base.git.ignored import IgnoredFiles


def review_folders(listed: Sequence[str], config_file: Path, docs_dir: Path) -> tuple[ReviewFolder, ...]:
    """Each listed folder with its place in the site. Raises SeedbookError if one is missing, or two share a place."""
    root = config_file.parent
    folders: dict[str, ReviewFolder] = {}
    for name in listed:
        written, path = Path(os.path.normpath(root.absolute() / name)), real_path(root / name)
        if not path.is_dir():
            raise SeedbookError(describe(config_file, f"the `reviews` option names {name}, which is no folder"))
        if written.is_relative_to(docs_dir):
            prefix = "".join(f"{part}/" for part in written.relative_to(docs_dir).parts)
        else:
            prefix = _prefix_for(written)
        top = repository_around(path) or _top_without_git(path, real_path(root))
        folder = ReviewFolder(path, prefix, top, IgnoredFiles(path, top).include)
        if folders.setdefault(prefix, folder) != folder:
            cause = f"the `reviews` option names two folders that would both be published as {prefix}"
            raise SeedbookError(describe(config_file, f"{cause}; list the parent of one instead"))
    return tuple(folders.values())


def folders_of_documents(paths: Sequence[Path]) -> tuple[ReviewFolder, ...]:
    """The folders for a preview of these folders and documents, at the places that listing them would give.

    The paths are absolute. Raises SeedbookError if two folders share a place.
    """
    whole = [path for path in paths if path.is_dir()]
    alone = [path for path in paths if not any(path.is_relative_to(folder) for folder in whole)]
    folders: dict[str, ReviewFolder] = {}
    for written in dict.fromkeys([*whole, *(document.parent for document in alone)]):
        path, prefix = real_path(written), _prefix_for(written)
        if prefix in folders:
            raise SeedbookError(describe(written, f"has the name of {folders[prefix].path}; give the parent of one"))
        top = repository_around(path) or _top_without_git(path, Path.cwd())
        only = None if written in whole else frozenset(path / each.name for each in alone if each.parent == written)
        folders[prefix] = ReviewFolder(path, prefix, top, IgnoredFiles(path, top).include, only)
    return tuple(folders.values())


def _prefix_for(folder: Path) -> str:
    """Where a folder outside docs/ is published."""
    return f"{REVIEWS_FOLDER}{folder.name.lstrip('.')}/"


def _top_without_git(folder: Path, site: Path) -> Path:
    """What stands in for the repository in a copy that has no .git: the site's folder or its parent."""
    return next((each for each in (site, site.parent) if folder.is_relative_to(each)), folder)


def documents_in(folder: ReviewFolder, skipped: Collection[Path], problems: Problems) -> Iterator[Path]:
    """The documents that a listed folder publishes, outside the `skipped` folders. Each unfit one gets a warning."""
    for path in _markdown_files(folder, skipped) if folder.only is None else sorted(folder.only):
        if cause := _why_unfit(path, folder):
            problems.warn(os.path.relpath(path), f"{cause}, so it is not published")
        else:
            yield path


def _markdown_files(folder: ReviewFolder, skipped: Collection[Path]) -> Iterator[Path]:
    """The Markdown files in a folder at any depth, less those that are hidden, ignored by git or `skipped`."""

    def is_shown(path: Path) -> bool:
        return not path.name.startswith(".") and path not in skipped and not folder.ignores(path)

    for parent, folders, names in os.walk(folder.path):
        folders[:] = sorted(name for name in folders if is_shown(Path(parent, name)))
        # As in MkDocs, index.md and not a README gets the folder's URL.
        names.sort(key=lambda name: (name != "index.md", name))
        yield from filter(is_shown, (Path(parent, name) for name in names if is_markdown(name)))


def _why_unfit(path: Path, folder: ReviewFolder) -> str | None:
    """Why a Markdown file in a listed folder cannot be published. None if it can."""
    name = str(path.relative_to(folder.path))
    if name.encode(errors="replace").decode() != name:
        return "its name is not UTF-8"
    if not is_inside(path, folder.repository):
        return "this link leads out of the repository"
    if not is_markdown(real_path(path).name):
        return "this link leads to no document"
    if not path.is_file() or not os.access(path, os.R_OK):
        return "it cannot be read"
    return "it is not text" if "\0" in text_of(path) else None


def text_of(path: Path) -> str:
    """A document's text, in whichever encoding it was saved. Bytes that fit none are replaced."""
    data = path.read_bytes()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decoded[0] if (decoded := decode(data)) else data.decode(errors="replace")
