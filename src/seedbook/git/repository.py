"""All of seedbook's use of git: plumbing commands that read committed objects, offline."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO

from seedbook.core.forges import web_address
from seedbook.core.problems import SeedbookError, describe

MAX_FILE_MEGABYTES = 32

_REGULAR_FILE = b"100"
_SETTINGS = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # for a git too old to know the setting above
    "GIT_NO_REPLACE_OBJECTS": "1",
    "LC_ALL": "C",
}
# Inside a git hook these are set, and would lead to the hook's repository.
_REDIRECTIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE")


class GitError(SeedbookError):
    """Git refused a command."""


class Repository:
    def __init__(self, folder: Path) -> None:
        """Open a work tree, a folder inside one, or a bare repository."""
        self.folder = folder
        if not folder.is_dir():
            raise GitError(describe(folder, "is not a folder; give the folder of a git checkout"))
        self.prefix = _name(self._run("rev-parse", "--show-prefix").removesuffix(b"\n"))
        """The path of `folder` in the repository, with its closing slash."""

    def commit_at(self, revision: str) -> str | None:
        # In two steps, because a suffix would become part of a revision such as `:/fix the parser`.
        found = self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        if len(found) != 1 or not found[0].isalnum():
            return None
        return next(iter(self._ask("rev-parse", "--verify", "--quiet", f"{found[0]}^{{commit}}")), None)

    def files(self, commit: str) -> dict[str, str]:
        """Each regular file's blob, by its path from the root. Symbolic links and submodules are left out."""
        entries = (entry.partition(b"\t") for entry in self._run("ls-tree", "-rz", "--full-tree", commit).split(b"\0"))
        return {_name(path): about.split()[2].decode() for about, _, path in entries if about.startswith(_REGULAR_FILE)}

    def readable_blobs(self, commit: str) -> set[str]:
        """Those that are not too large, and that a partial clone has fetched."""
        flags = ("--objects", "--no-object-names", "--missing=allow-any", f"--filter=blob:limit={MAX_FILE_MEGABYTES}m")
        return set(self._run("rev-list", *flags, f"{commit}^{{tree}}", "--").decode().split())

    def contents(self, blobs: Sequence[str]) -> Iterator[bytes]:
        """The content of each blob in turn, from one process."""
        with tempfile.TemporaryFile() as requests:
            requests.write("".join(f"{blob}\n" for blob in blobs).encode())
            requests.seek(0)
            with self._start(("cat-file", "--batch", "--buffer"), requests, subprocess.DEVNULL) as process:
                assert process.stdout
                for blob in blobs:
                    header = process.stdout.readline().split()
                    if len(header) != 3 or len(content := process.stdout.read(int(header[2]))) != int(header[2]):
                        raise GitError(describe(self.folder, f"git cannot read the object {blob}; try `git fsck`"))
                    process.stdout.read(1)
                    yield content

    def renames(self, old: str, new: str) -> dict[str, str]:
        """New paths by old. Empty if this clone lacks what it takes to tell."""
        try:
            fields = self._run("diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", old, new, "--")
        except GitError:
            return {}
        names = [_name(field) for field in fields.split(b"\0")]
        return dict(zip(names[1::3], names[2::3], strict=True))

    def root_commit(self, commit: str) -> str | None:
        """Where the history starts. A shallow clone knows only if it was made from a folder that is still there."""
        if not self._is_shallow():
            return next(iter(self._ask("rev-list", "--first-parent", "--max-parents=0", commit, "--")), None)
        for remote in self._remotes:
            if remote.startswith("file:///"):
                try:
                    source = Repository(Path(remote.removeprefix("file://")))
                except GitError:
                    continue
                if not source._is_shallow():
                    return source.root_commit(commit)
        return None

    @cached_property
    def addresses(self) -> tuple[str, ...]:
        """The web address of each remote, `origin` first."""
        return tuple(filter(None, map(web_address, self._remotes)))

    @cached_property
    def _remotes(self) -> list[str]:
        names = sorted(self._ask("remote"), key=lambda name: (name != "origin", name != "upstream"))
        return [url for name in names for url in self._ask("remote", "get-url", "--", name)]

    def _is_shallow(self) -> bool:
        return self._ask("rev-parse", "--is-shallow-repository") == ["true"]

    def _ask(self, *arguments: str) -> list[str]:
        """The lines of git's answer, or none if it has no answer."""
        try:
            return self._run(*arguments).decode(errors="replace").splitlines()
        except GitError:
            return []

    def _run(self, *arguments: str) -> bytes:
        with self._start(arguments, subprocess.DEVNULL, subprocess.PIPE) as process:
            output, complaints = process.communicate()
        if process.returncode == 0:
            return output
        cause = complaints.decode(errors="replace").partition("\n")[0].removeprefix("fatal: ")
        cause = "is not a git repository" if cause.startswith("not a git repository") else f"git says: {cause}"
        raise GitError(describe(self.folder, cause))

    def _start(self, arguments: Sequence[str], stdin: IO[bytes] | int, stderr: int) -> "subprocess.Popen[bytes]":
        environment = {name: value for name, value in os.environ.items() if name not in _REDIRECTIONS} | _SETTINGS
        command = ["git", "-C", str(self.folder), "-c", "core.fsmonitor=false", *arguments]
        try:
            return subprocess.Popen(command, stdin=stdin, stdout=subprocess.PIPE, stderr=stderr, env=environment)
        except FileNotFoundError:
            raise SeedbookError("git is not installed, or not on the PATH; it is needed to read a checkout") from None


def _name(path: bytes) -> str:
    return path.decode(errors="backslashreplace")
