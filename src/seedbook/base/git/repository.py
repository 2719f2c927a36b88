"""A git repository, read through plumbing commands: committed objects only, offline, and nothing is changed."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from seedbook.base.core.forges import pull_request_of, web_address
from seedbook.base.core.phrases import subject_of
from seedbook.base.core.problems import describe
from seedbook.base.core.verdicts import Commit
from seedbook.base.git.command import GitError, refuse_old_git, start_git
from seedbook.base.git.dialogue import Dialogue, answers_to

MAX_FILE_MEGABYTES = 32
MOST_PATHS = 200
"""With more than these to ask about, git is asked about all."""

_OWN_GO = [":(top)*.go", ":(top,exclude,glob)**/vendor/**"]
_REGULAR_FILE = b"100"
_FOLDER = b"40000"
_CHANGE = re.compile(rb":(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0|(\w+)\0")
_DIFF_TREE = ("diff-tree", "--stdin", "--always", "-r", "-z", "--no-renames", "--no-relative", "--")
_END_OF_DIFF = "."
"""`git diff-tree --stdin` echoes any line that names no commit."""
_HASH_OR_PARENT = re.compile(r"[0-9a-fA-F]{4,64}(?:\^[0-9]?)?")
_TEST_MERGES = "refs/remotes/pull/"
_DAMAGE = re.compile(r"corrupt|could not read|unable to (?:read|unpack)|bad tree|missing \w+ object", re.IGNORECASE)
_PARTIAL = "is a partial clone that lacks objects which this needs, and nothing is fetched; clone it without --filter"


class FileChange(NamedTuple):
    """A regular file that a commit changed, and its blobs before and after. None where it was no such file."""

    path: str
    old: str | None
    new: str | None


class FileVersion(NamedTuple):
    """A file as a commit left it."""

    commit: str
    authored: int
    """That commit's author date, in seconds."""
    path: str
    blob: str


class Tree(NamedTuple):
    """The objects in one folder, by their names."""

    files: Mapping[str, str]
    folders: Mapping[str, str]


class Repository:
    """A work tree, a folder inside one, or a bare repository."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damage: str | None = None
        """The message for the first object that git could not read, also if the caller went on without it."""
        if not folder.is_dir():
            raise GitError(describe(folder, "is not a folder; give the folder of a git checkout"))
        refuse_old_git()
        self.prefix = _name(self._run("rev-parse", "--show-prefix").removesuffix(b"\n"))
        """The path of `folder` in the repository, with its closing slash."""
        self._reader = Dialogue(folder, "cat-file", "--batch")
        self._checker = Dialogue(folder, "cat-file", "--batch-check")
        self._differ = Dialogue(folder, *_DIFF_TREE, *_only(()))
        self.commit_at = lru_cache(maxsize=None)(self._commit_at)
        """The full hash of a revision, or None."""
        self._tree = lru_cache(maxsize=1024)(self._read_tree)
        self.folder_at = lru_cache(maxsize=4096)(self._folder_at)
        """What a folder holds at a commit, if there is one. Symbolic links and submodules are left out."""
        self.renames = lru_cache(maxsize=64)(self._renames)
        """New paths by old, between two commits: among some paths, the Go outside vendor/ or all. Empty if unknown."""
        self.merge_base = lru_cache(maxsize=None)(self._merge_base)
        """The latest commit that two descend from, which may be either. None if this clone has none."""
        self.commits_to = lru_cache(maxsize=None)(self._commits_to)
        """The commits of the main line that changed a file, after one commit and up to another, oldest first."""
        self._dated_main_line = lru_cache(maxsize=16)(self._date_main_line)
        self.generations = lru_cache(maxsize=2)(self._count_generations)
        """For a commit and each before it, one more than its parents' highest."""

    @cached_property
    def work_tree(self) -> Path | None:
        """Its top folder on disk. None for a bare repository."""
        return next(map(Path, self._ask("rev-parse", "--show-toplevel")), None)

    @cached_property
    def is_shallow(self) -> bool:
        """Whether the clone lacks the start of its history."""
        return self._ask("rev-parse", "--is-shallow-repository") == ["true"]

    @cached_property
    def remotes(self) -> dict[str, list[str]]:
        """The URLs of each remote, `origin` first: as configured, and as `insteadOf` rewrites them."""
        names = sorted(self._ask("remote"), key=lambda name: (name != "origin", name != "upstream"))
        return {
            name: [*self._ask("config", "--get", f"remote.{name}.url"), *self._ask("remote", "get-url", "--", name)]
            for name in names
        }

    @cached_property
    def addresses(self) -> tuple[str, ...]:
        """The web address of each remote, in that order."""
        return tuple(dict.fromkeys(filter(None, map(web_address, chain(*self.remotes.values())))))

    @cached_property
    def refs(self) -> dict[str, str]:
        """What each branch and tag points at, by its full name."""
        rows = self._ask("for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes", "refs/tags")
        return dict(row.split(" ") for row in rows)

    @property
    def has_tracking_branches(self) -> bool:
        """Whether it has any remote-tracking branch. The test merge that CI fetches for a pull request is none."""
        return any(name.startswith("refs/remotes/") and not name.startswith(_TEST_MERGES) for name in self.refs)

    def default_branch(self, *remotes: str) -> str | None:
        """The tip of the default branch on these remotes, or on any; or else of the local one.

        A fork's may lag behind, so one that continues the first remote's counts in its place.
        """
        if self.work_tree is None and (own := self.commit_at("HEAD")):
            return own
        tip = self.refs.get(self._default_ref(remotes))
        for remote in remotes or self.remotes:
            ref = self._default_ref([remote])
            if tip and ref.startswith("refs/remotes/") and self.merge_base(tip, self.refs[ref]) == tip:
                tip = self.refs[ref]
        return tip

    def default_branch_name(self) -> str:
        """The default branch's name, or else `HEAD`."""
        ref = self._default_ref(())
        target = self._ask("symbolic-ref", "-q", ref) if ref.endswith("/HEAD") else ()
        return re.sub(r"^refs/(?:heads|remotes/[^/]+)/", "", next(iter(target), ref)) or "HEAD"

    def has_head(self) -> bool:
        """Whether HEAD names a commit, even one that cannot be read. In a new repository it does not."""
        return self._object_named("HEAD") is not None

    def read_tips(self) -> list[str]:
        """Where HEAD, every branch and every tag point at this moment. It is never cached, and so shows a change."""
        return self._ask("show-ref", "--head")

    def files_of_tips(self) -> list[Path]:
        """The files and folders of git's own that change when HEAD, a branch or a tag does."""
        own, common = (self.folder / path for path in self._ask("rev-parse", "--git-dir", "--git-common-dir"))
        return [own / "HEAD", *(common / name for name in ("refs", "packed-refs", "reftable", "shallow"))]

    def ignored_paths(self, under: str) -> list[str]:
        """The files and whole folders at or under a path from the root that git ignores, and does not track."""
        options = ("-z", "--full-name", "--others", "--ignored", "--exclude-standard", "--directory")
        listing = self._run("ls-files", *options, "--", *_only([under]))
        return [os.fsdecode(path) for path in listing.split(b"\0") if path]

    def has_rule_to_ignore(self, path: str) -> bool:
        """Whether a rule ignores this very file or folder, given from `folder`, and git tracks nothing there."""
        return bool(self._ask("check-ignore", "--", f"./{path}"))

    def branches_with(self, commit: str) -> list[str]:
        """The tips of the branches that contain a commit."""
        tips = self._ask("for-each-ref", "--format=%(objectname)", f"--contains={commit}", "refs/heads", "refs/remotes")
        return list(dict.fromkeys(tips))

    def unpushed(self, commit: str, *remotes: str) -> dict[str, list[str]]:
        """The parents of each commit up to this one that no branch of these remotes has, or of any remote.

        It is empty in a clone with no remote-tracking branch, which cannot tell.
        """
        if not self.has_tracking_branches:
            return {}
        pushed = [f"--remotes={remote}/*" for remote in remotes] or ["--remotes"]
        rows = self._run("rev-list", "--date-order", "--parents", commit, "--not", *pushed, "--").decode()
        return {child: parents for child, *parents in map(str.split, rows.splitlines())}

    def files(self, commit: str) -> dict[str, str]:
        """Each regular file's blob, by its path from the root."""
        entries = (entry.partition(b"\t") for entry in self._run("ls-tree", "-rz", "--full-tree", commit).split(b"\0"))
        return {_name(path): about.split()[2].decode() for about, _, path in entries if about.startswith(_REGULAR_FILE)}

    def readable_blobs(self, commit: str) -> set[str]:
        """Those that are not too large, and that a partial clone has fetched."""
        flags = ("--objects", "--no-object-names", "--missing=allow-any", f"--filter=blob:limit={MAX_FILE_MEGABYTES}m")
        return set(self._run("rev-list", *flags, f"{commit}^{{tree}}", "--").decode().split())

    def content(self, name: str) -> bytes | None:
        """An object's content, or None if it is past the limit."""
        try:
            return self._answer(self._reader.ask(name), name)
        except GitError:
            self._reader.restart()
            raise

    def contents(self, blobs: Sequence[str]) -> Iterator[bytes | None]:
        """The same for many. Git reads ahead while they are used."""
        with answers_to(blobs, self.folder, ("cat-file", "--batch", "--buffer")) as answers:
            yield from (self._answer(answers, blob) for blob in blobs)

    def paths_holding(self, commit: str, texts: Iterable[str], *, as_words: bool = False) -> list[str]:
        """The Go files in `folder` and below that hold any of these texts."""
        options = ("-lzF", "--full-name", "--no-color", "--text", "--no-textconv", *(["-w"] if as_words else []))
        given = "".join(f"{text}\n" for text in texts).encode(errors="surrogateescape")
        found = self._run("grep", *options, "-f-", commit, "--", "*.go", given=given, fine=(0, 1))
        return [_name(path).partition(":")[2] for path in found.split(b"\0") if path]

    def lines_holding(self, commit: str, text: str) -> list[str]:
        """The lines of all files that hold this text."""
        return self._ask("grep", "-hIF", "--no-color", "--no-textconv", "-e", text, commit, "--", ":(top)")

    def patch(self, old: str | None, new: str, paths: Sequence[str] = ()) -> bytes:
        """The diff between two commits, as `git diff` prints it by default. With no `old`, that of a first commit."""
        sides = (old, new) if old else ("--root", "--no-commit-id", new)
        return self._run("diff-tree", "-p", "-M", "--no-ext-diff", "--no-textconv", *sides, "--", *_only(paths))

    def parents(self, commit: str, since: Collection[str] = ()) -> dict[str, list[str]]:
        """The parents of a commit and of all before it, newest first. With `since`, only back to where those meet."""
        bases = [f"^{base}" for base in self._ask("merge-base", "--octopus", commit, *since)] if since else []
        rows = self._run("rev-list", "--date-order", "--parents", commit, *bases, "--").decode().splitlines()
        return {child: parents for child, *parents in map(str.split, rows)}

    def changes(self, steps: Sequence[tuple[str, str]], among: Sequence[str] = ()) -> list[list[FileChange]]:
        """The files that differ between each commit and the parent given with it: at least those `among`, or all."""
        given = "".join(f"{child} {parent}\n" for child, parent in steps).encode()
        return _parse_changes(self._run(*_DIFF_TREE, *_only(among if len(among) <= MOST_PATHS else ()), given=given))

    def changes_between(self, old: str, new: str) -> list[FileChange]:
        """All files that differ between two commits."""
        answer, listing = self._differ.ask(f"{new} {old}\n{_END_OF_DIFF}"), b""
        while not listing.endswith(f"\0{_END_OF_DIFF}\n".encode()):
            if not (line := answer.readline()):
                self._differ.restart()
                return self.changes([(new, old)])[0]  # which fails too, and says why
            listing += line
        return _parse_changes(listing)[0]

    def commits(self, hashes: Iterable[str], before: str | None = None) -> dict[str, Commit]:
        """The date and subject of each, and its generation if it is `before` or comes before that commit."""
        given = "".join(f"{each}\n" for each in hashes).encode()
        options = ("--no-walk", "--stdin", "--encoding=UTF-8", "--format=%x00%H%x00%cs%x00%ct%x00%B%x00")
        fields = self._run("rev-list", *options, given=given).decode(errors="replace").split("\0") if given else []
        generations = self.generations(before) if before and given else {}
        rows = (fields[at : at + 4] for at in range(1, len(fields), 5))
        return {
            name: Commit(
                name, date, subject_of(message), int(time or 0), generations.get(name, 0), pull_request_of(message)
            )
            for name, date, time, message in rows
        }

    def commit(self, name: str) -> Commit:
        """The same for one."""
        return self.commits([name], before=name)[name]

    def is_older(self, commit: str, other: Commit) -> bool:
        """Whether a commit comes before another: by descent, or else by their committers' dates."""
        if self.commit_at(other.hash) and (base := self.merge_base(commit, other.hash)) in (commit, other.hash):
            return base != other.hash
        time = self.commits([commit])[commit].time
        # A whole clone that lacks the other commit has nothing that came after it.
        return time < other.time or (time == other.time and not (self.is_shallow or self.commit_at(other.hash)))

    def commit_as_of(self, tip: str, time: int) -> str | None:
        """What a branch was at a moment, by committer dates along first parents."""
        return next((commit for committed, commit in self._dated_main_line(tip) if committed <= time), None)

    def versions_of(self, path: str, tip: str) -> list[FileVersion]:
        """The versions of the file with this path up to a commit, newest first."""
        rows = self._run("rev-list", "--date-order", "--format=%H %at", tip, "--", *_only([path])).decode().splitlines()
        folder, _, name = path.rpartition("/")
        blobs = (
            (commit, time, self.folder_at(commit, folder).files.get(name))
            for commit, time in map(str.split, rows[1::2])
        )
        return [FileVersion(commit, int(time), path, blob) for commit, time, blob in blobs if blob]

    def is_cut_off_at(self, commit: str) -> bool:
        """Whether this is a shallow clone that lacks the commit's parents."""
        header = (self.content(commit) or b"").partition(b"\n\n")[0]
        return b"\nparent " in header and self.is_shallow and not self.commit_at(f"{commit}^")

    def lacking(self, commit: str) -> str:
        """Says that the clone lacks a commit, and how to get it."""
        if self.is_shallow:
            return f"this shallow clone lacks the commit {commit[:12]}; run `git fetch --unshallow`"
        return f"the clone lacks the commit {commit[:12]}; pull or, if it is on no branch, `git fetch origin FULL_HASH`"

    def message(self, commit: str) -> str:
        """A commit's whole message."""
        printed = self._run("rev-list", "--no-walk", "--encoding=UTF-8", "--format=%B", commit, "--")
        return printed.decode(errors="replace").partition("\n")[2].strip()

    def root_commit(self, commit: str) -> str | None:
        """Where the history starts. A shallow clone knows only if it was made from a folder that is still there."""
        if not self.is_shallow:
            return next(iter(self._ask("rev-list", "--first-parent", "--max-parents=0", commit, "--")), None)
        for remote in chain(*self.remotes.values()):
            if remote.startswith("file:///"):
                with suppress(GitError):
                    source = Repository(Path(remote.removeprefix("file://")))
                    if not source.is_shallow:
                        return source.root_commit(commit)
        return None

    def _default_ref(self, remotes: Sequence[str]) -> str:
        """The default branch's full name: on the first of these remotes, or of all, that has one; or else here."""
        homes = [*(f"remotes/{each}" for each in remotes or self.remotes), "heads"]
        names = (f"refs/{home}/{name}" for home in homes for name in ("HEAD", "main", "master", "trunk"))
        return next((name for name in names if name in self.refs), "")

    def _merge_base(self, one: str, other: str) -> str | None:
        return one if one == other else next(iter(self._ask("merge-base", one, other)), None)

    def _commits_to(self, path: str, since: str, tip: str) -> list[str]:
        return self._ask("rev-list", "--first-parent", "--reverse", tip, f"^{since}", "--", *_only([path]))

    def _date_main_line(self, tip: str) -> list[tuple[int, str]]:
        rows = self._ask("rev-list", "--first-parent", "--timestamp", tip, "--")
        return [(int(time), commit) for time, commit in map(str.split, rows)]

    def _count_generations(self, tip: str) -> dict[str, int]:
        generations: dict[str, int] = {}
        for commit, parents in reversed(self.parents(tip).items()):
            generations[commit] = 1 + max((generations.get(parent, 0) for parent in parents), default=0)
        return generations

    def _commit_at(self, revision: str) -> str | None:
        # A suffix would become part of a revision such as `:/fix the parser`, so only a hash gets one at once.
        name = revision if _HASH_OR_PARENT.fullmatch(revision) else self._object_named(revision)
        if name is None:
            return None
        # With the suffix, git prefers the commit where a blob has the same short hash.
        header = self._checker.ask(f"{name}^{{commit}}").readline().split()
        if not header:
            self._checker.restart()
        return header[0].decode() if len(header) == 3 else None

    def _object_named(self, revision: str) -> str | None:
        found = self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
        return found[0] if len(found) == 1 and found[0].isalnum() else None

    def _folder_at(self, commit: str, path: str) -> Tree:
        above, _, name = path.rpartition("/")
        tree = self.folder_at(commit, above).folders.get(name) if path else commit
        return self._tree(tree) if tree else Tree({}, {})

    def _read_tree(self, name: str) -> Tree:
        entry = rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % (len(name) // 2)
        entries = re.findall(entry, self.content(f"{name}^{{tree}}") or b"")
        files = {_name(path): id_.hex() for mode, path, id_ in entries if mode.startswith(_REGULAR_FILE)}
        return Tree(files, {_name(path): id_.hex() for mode, path, id_ in entries if mode == _FOLDER})

    def _renames(self, old: str, new: str, among: tuple[str, ...], only_own_go: bool) -> dict[str, str]:
        only = _only(among) if 0 < len(among) <= MOST_PATHS else _OWN_GO if only_own_go else _only(())
        try:
            fields = self._run("diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", old, new, "--", *only)
        except GitError:
            return {}
        names = [_name(field) for field in fields.split(b"\0")]
        return dict(zip(names[1::3], names[2::3], strict=True))

    def _answer(self, stream: IO[bytes], name: str) -> bytes | None:
        """Reads what `git cat-file --batch` prints for the object with this name. None if that is past the limit."""
        header = stream.readline().split()
        if len(header) != 3:
            raise self._unreadable(name)
        size, limit = int(header[2]), MAX_FILE_MEGABYTES * 2**20
        content = b""
        for start in range(0, size, limit):
            content = stream.read(min(size - start, limit))
        if not stream.read(1):
            raise self._unreadable(name)
        return content if size < limit else None

    def _unreadable(self, name: str) -> GitError:
        if name.endswith("^{tree}"):
            name = name.removesuffix("^{tree}") + ", or its tree"
        return self._failure(f"git cannot read its object {name}; try `git fsck`", is_damage=True)

    def _ask(self, *arguments: str) -> list[str]:
        """The lines of git's answer, or none if it has no answer."""
        with start_git(self.folder, arguments) as process:
            output, _ = process.communicate()
        return [] if process.returncode else output.decode(errors="surrogateescape").splitlines()

    def _run(self, *arguments: str, given: bytes = b"", fine: Collection[int] = (0,)) -> bytes:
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


def main_line(tip: str, parents: Mapping[str, Sequence[str]]) -> list[str]:
    """The commit, its first parent, and so on."""
    commits = [tip]
    while parents.get(commits[-1]):
        commits.append(parents[commits[-1]][0])
    return commits


def _parse_changes(listing: bytes) -> list[list[FileChange]]:
    """The changed files of each commit in what `git diff-tree --stdin -z` printed."""
    changes: list[list[FileChange]] = []
    for old_mode, new_mode, old, new, path, commit in _CHANGE.findall(listing):
        if commit:
            changes.append([])
        else:
            changes[-1].append(FileChange(_name(path), _blob(old_mode, old), _blob(new_mode, new)))
    return changes


def _only(paths: Sequence[str]) -> list[str]:
    """Git's words for these paths from the root, or for all."""
    return [":(top)" if path == "." else f":(top,literal){path}" for path in paths or ["."]]


def _blob(mode: bytes, name: bytes) -> str | None:
    return name.decode() if mode.startswith(_REGULAR_FILE) else None


def _name(path: bytes) -> str:
    return path.decode(errors="backslashreplace")
