"""Starts git, in surroundings that cannot redirect it or send it to the network."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from seedbook.base.core.problems import SeedbookError

_OLDEST_GIT = 2, 28
_SETTINGS = {
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # for a git too old to know the setting above
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.devnull,
    "GIT_ATTR_NOSYSTEM": "1",
    **dict.fromkeys(("GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"), "0"),
    "LC_ALL": "C",
}
_CONFIGURATION = ("core.fsmonitor=false", "advice.graftFileDeprecated=false", "submodule.recurse=false")
# Inside a git hook the first five are set, and would lead to the hook's repository.
_UNSET = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_INDEX_FILE", "GIT_DIFF_OPTS")


class GitError(SeedbookError):
    """Git refused a command."""


def start_git(folder: Path, arguments: Sequence[str], stderr: int = subprocess.PIPE) -> "subprocess.Popen[bytes]":
    """Starts a git process in that folder, with its output in a pipe."""
    environment = {name: value for name, value in os.environ.items() if name not in _UNSET} | _SETTINGS
    command: list[str | bytes] = ["git", "-C", str(folder)]
    for setting in _CONFIGURATION:
        command += ["-c", setting]
    if is_git_directory(folder):
        # Git 3 refuses a bare repository that it only comes upon. `--git-dir` would also skip the test of its owner.
        command += ["-c", "safe.bareRepository=all"]
    command += [each.encode(errors="surrogateescape") for each in arguments]  # git's paths are UTF-8 in any locale
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=stderr, env=environment)
    except FileNotFoundError:
        raise SeedbookError("git is not installed, or not on the PATH; it is needed to read a checkout") from None


def git_output(folder: Path, *arguments: str) -> bytes:
    """What a git command prints in that folder, or nothing if it fails."""
    with start_git(folder, arguments) as process:
        output, _ = process.communicate()
    return b"" if process.returncode else output


def is_git_directory(folder: Path) -> bool:
    """Whether the folder itself is a bare repository, or a `.git`."""
    return (folder / "HEAD").is_file() and (folder / "objects").is_dir() and (folder / "refs").is_dir()


def refuse_old_git() -> None:
    """Raises SeedbookError if git is too old for the options that seedbook gives it."""
    said = git_output(Path(), "version").decode(errors="replace").strip()
    version = re.search(r"(\d+)\.(\d+)", said)
    if version and (int(version[1]), int(version[2])) < _OLDEST_GIT:
        raise SeedbookError("seedbook needs git {}.{} or later, and this is {}".format(*_OLDEST_GIT, said))
