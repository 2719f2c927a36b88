"""Finds the folders that the `reviews` option lists, and the documents in them."""

import os
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from seedbook.base.core.files import decode, is_inside, is_markdown, real_path, repository_around
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import REVIEWS_FOLDER, ReviewFolder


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
            prefix = f"{REVIEWS_FOLDER}{written.name.lstrip('.')}/"
        folder = ReviewFolder(path, prefix, repository_around(path) or _top_without_git(path, real_path(root)))
        if folders.setdefault(prefix, folder) != folder:
            cause = f"the `reviews` option names two folders that would both be published as {prefix}"
            raise SeedbookError(describe(config_file, f"{cause}; list the parent of one instead"))
    return tuple(folders.values())


def _top_without_git(folder: Path, site: Path) -> Path:
    """What stands in for the repository in a copy that has no .git: the site's folder or its parent."""
    return next((each for each in (site, site.parent) if folder.is_relative_to(each)), folder)


def documents_in(folder: ReviewFolder, skipped: Collection[Path], problems: Problems) -> Iterator[Path]:
    """The folder's documents at any depth, but for those in `skipped` folders. Each unfit one gets a warning."""
    for parent, folders, names in os.walk(folder.path):
        folders[:] = sorted(name for name in folders if name[0] != "." and Path(parent, name) not in skipped)
        # As in MkDocs, index.md and not a README gets the folder's URL.
        names.sort(key=lambda name: (name != "index.md", name))
        for path in (Path(parent, name) for name in names if name[0] != "." and is_markdown(name)):
            if cause := _why_unfit(path, folder):
                problems.warn(os.path.relpath(path), f"{cause}, so it is not published")
            else:
                yield path


def _why_unfit(path: Path, folder: ReviewFolder) -> str | None:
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
