"""Tells which files of a work tree git ignores. They may hold secrets, so no site publishes them."""

from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from seedbook.base.core.files import real_path, repository_around
from seedbook.base.core.problems import SeedbookError
from seedbook.base.git.repository import Repository


class IgnoredFiles:
    """What git ignores in and around one folder of documents."""

    def __init__(self, folder: Path, top: Path) -> None:
        """`top` is that of the work tree around the folder. Both have their symbolic links followed."""
        self._folder, self._top = folder, top
        self._repository_at = cache(_repository_at)
        self._ignored_under = cache(self._list_ignored)
        self._rules_in = cache(_rules_in)
        self._is_folder_ignored = cache(self._ask_about_folder)

    def include(self, path: Path) -> bool:
        """Whether git ignores this file or folder, or what it is a symbolic link to."""
        return any(map(self._is_ignored, {real_path(path.parent) / path.name, real_path(path)}))

    def _is_ignored(self, path: Path) -> bool:
        """Whether git ignores a path, or the nested repository that holds it."""
        if self._top not in path.parents:
            return False
        # Whoever lists an ignored folder, as one of generated documents, means to publish it.
        if path.is_relative_to(self._folder) and self._is_folder_ignored():
            return False
        top = repository_around(path.parent) or self._top
        return path != self._folder and (self._is_ignored_in(top, path) or self._is_ignored(top))

    def _is_ignored_in(self, top: Path, path: Path) -> bool:
        """Whether the repository with this top ignores the path. A repository around that one is not asked."""
        inside = path.relative_to(top)
        ignored = self._ignored_under(top, inside.parts[0])
        if ignored is None:
            return self._matches_a_rule(top, path)
        return not ignored.isdisjoint([inside, *inside.parents])

    def _ask_about_folder(self) -> bool:
        """Whether git ignores the listed folder itself."""
        if self._folder == self._top:
            return False
        if repository := self._repository_at(self._top):
            return repository.has_rule_to_ignore(self._folder.relative_to(self._top).as_posix())
        return self._matches_a_rule(self._top, self._folder)

    def _list_ignored(self, top: Path, name: str) -> set[Path] | None:
        """What git ignores at or under one entry of a repository's top folder. None if git cannot say."""
        repository = self._repository_at(top)
        return set(map(Path, repository.ignored_paths(name))) if repository else None

    def _matches_a_rule(self, top: Path, path: Path) -> bool:
        """Whether the .gitignore files ignore the path, or a folder that it is in."""
        if path == top:
            return False
        if self._matches_a_rule(top, path.parent):
            return True
        for folder in (each for each in path.parents if each.is_relative_to(top)):
            name = path.relative_to(folder).as_posix()
            is_ignored = self._rules_in(folder).check_file(f"{name}/" if path.is_dir() else name).include
            if is_ignored is not None:
                return is_ignored
        return False


def _repository_at(top: Path) -> Repository | None:
    """The repository with this top folder. None in a copy without .git, or where git is missing or refuses it."""
    try:
        return Repository(top) if (top / ".git").exists() else None
    except SeedbookError:
        return None


def _rules_in(folder: Path) -> GitIgnoreSpec:
    """The rules of a folder's own `.gitignore`. There are none if it has no such file."""
    file = folder / ".gitignore"
    return GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines() if file.is_file() else [])
