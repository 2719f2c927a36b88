"""Questions about a repository's paths: renames, symbolic links, submodules and uncommitted edits."""

import posixpath
from typing import NamedTuple

from seedbook.base.git.command import git_output
from seedbook.base.git.repository import Repository
from seedbook.base.git.runner import path_text, pathspecs

_SYMBOLIC_LINK = "120000"
_SUBMODULE = "160000"
_MOST_HOPS = 20
"""Of links or renames in a row. Both can run in a circle."""


class InSubmodule(NamedTuple):
    """A path that leads into a submodule."""

    folder: str
    commit: str
    """The submodule's own commit."""
    path: str
    """From the submodule's root."""


class _Entry(NamedTuple):
    path: str
    mode: str
    object_name: str


def real_path_at(repository: Repository, commit: str, path: str) -> str | InSubmodule:
    """Where a path leads at a commit, through symbolic links. Outside the repository, it starts with `../` or `/`."""
    for _ in range(_MOST_HOPS):
        folder, name = posixpath.split(path)
        if path.startswith(("../", "/")) or name in repository.folder_at(commit, folder).files:
            break
        entry = _first_entry_that_is_no_folder(repository, commit, path)
        if entry is None or entry.mode not in (_SYMBOLIC_LINK, _SUBMODULE):
            break
        rest = path.removeprefix(entry.path).lstrip("/")
        if entry.mode == _SUBMODULE:
            return InSubmodule(entry.path, entry.object_name, rest)
        destination = path_text(repository.content(entry.object_name) or b"")
        path = posixpath.normpath(posixpath.join(posixpath.dirname(entry.path), destination, rest))
    return path


def later_names(repository: Repository, path: str, tip: str) -> list[str]:
    """Each path that git says a file was renamed to on the way to a commit, oldest first."""
    names: list[str] = []
    for _ in range(_MOST_HOPS):
        removal = ("log", "-1", "--no-renames", "--no-follow", "--no-show-signature", "--diff-filter=D", "--format=%H")
        commit = path_text(git_output(repository.folder, *removal, tip, "--", *pathspecs([path]))).strip()
        if not commit:
            break
        renames = ("diff-tree", "-r", "-z", "-M", "--no-commit-id", "--name-status", "--diff-filter=R")
        fields = path_text(git_output(repository.folder, *renames, commit, "--", ":(top)")).split("\0")
        new_paths = dict(zip(fields[1::3], fields[2::3], strict=True))
        if path not in new_paths:
            break
        path = new_paths[path]
        names.append(path)
    return names


def edited_paths(repository: Repository) -> list[str]:
    """The files of HEAD that the work tree may have edited or removed."""
    options = ("-z", "--name-only", "--no-relative", "--ignore-submodules", "--diff-filter=MDT")
    listing = git_output(repository.folder, "diff-index", *options, "HEAD", "--", ":(top)")
    return [path for path in path_text(listing).split("\0") if path]


def _first_entry_that_is_no_folder(repository: Repository, commit: str, path: str) -> _Entry | None:
    """The first file, symbolic link or submodule along a path. None if there is none."""
    walked = ""
    for name in path.split("/"):
        is_folder = name in repository.folder_at(commit, walked).folders
        walked = posixpath.join(walked, name)
        if not is_folder:
            row = git_output(repository.folder, "ls-tree", "--full-tree", commit, "--", f":(literal){walked}")
            if not row:
                return None
            mode, _, object_name = path_text(row).split()[:3]
            return _Entry(walked, mode, object_name)
    return None
