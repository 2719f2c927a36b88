"""Runs git commands in one repository, and turns their failures into messages."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from seedbook.base.core.problems import describe
from seedbook.base.git.command import GitError, git_output, refuse_old_git, start_git

_DAMAGE = re.compile(r"corrupt|could not read|unable to (?:read|unpack)|bad tree|missing \w+ object", re.IGNORECASE)
_PARTIAL = "is a partial clone that lacks objects which this needs, and nothing is fetched; clone it without --filter"


class Runner:
    """Runs git in a folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damage: str | None = None
        """The message for the first object that git could not read, also if the caller went on without it."""
        if not folder.is_dir():
            raise GitError(describe(folder, "is not a folder; give the folder of a git checkout"))
        refuse_old_git()
        self.prefix = path_text(self._run("rev-parse", "--show-prefix").removesuffix(b"\n"))
        """The path of `folder` in the repository, with its closing slash."""

    def _ask(self, *arguments: str) -> list[str]:
        """The lines of git's answer, or none if it has no answer."""
        return git_output(self.folder, *arguments).decode(errors="surrogateescape").splitlines()

    def _run(self, *arguments: str, given: bytes = b"", fine: Collection[int] = (0,)) -> bytes:
        """What git prints, with `given` as its input. Any exit status but those in `fine` raises GitError."""
        with start_git(self.folder, arguments) as process:
            output, complaints = process.communicate(given)
        if process.returncode in fine:
            return output
        said = complaints.decode(errors="replace")
        cause = said.partition("\n")[0].removeprefix("fatal: ")
        if remedy := re.search(r"git config .* safe\.directory .*", said):
            cause += f"; if you trust it, run: {remedy[0]}"
        if cause.startswith("not a git repository"):
            raise GitError(describe(self.folder, "is not a git repository"))
        raise self._failure(f"git says: {cause}", is_damage=bool(_DAMAGE.search(said)))

    def _failure(self, cause: str, *, is_damage: bool) -> GitError:
        """The error to raise. A partial clone lacks objects by design, so it is never taken for damaged."""
        if self._ask("config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"):
            return GitError(describe(self.folder, _PARTIAL))
        message = describe(self.folder, cause)
        if is_damage and not self.damage:
            self.damage = message
        return GitError(message)


def pathspecs(paths: Sequence[str]) -> list[str]:
    """Git's words for these paths from the root, or for all."""
    return [":(top)" if path == "." else f":(top,literal){path}" for path in paths or ["."]]


def path_text(path: bytes) -> str:
    """A path that git printed, as text. Bytes that are not UTF-8 become escapes."""
    return path.decode(errors="backslashreplace")
