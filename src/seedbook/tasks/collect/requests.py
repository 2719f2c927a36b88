"""Turns what a person asks `add` for into lines of files: by name, path, permalink or text."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from seedbook.base.core.file_links import FileLink, parse_file_link
from seedbook.base.core.files import real_path
from seedbook.base.core.forges import is_on_a_forge, parse_origin, same_address
from seedbook.base.core.origin import LineRange, Origin
from seedbook.base.core.phrases import place_name
from seedbook.base.core.problems import SeedbookError, describe, printable
from seedbook.base.git.checkout import Checkout, SourceFile
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.packages import is_vendored
from seedbook.base.golang.skimming import likely_names, may_declare
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.seeds.reading.grep.hits import is_file_name
from seedbook.seeds.reading.pieces import MAX_EXCERPT_LINES
from seedbook.seeds.store.located import ResolvedLink

MOST_BY_GREP = 2000
_MOST_LISTED = 20
_NAME = re.compile(r"[^\W\d]\w*(?:\.[^\W\d]\w*){0,2}")
_RECEIVER = re.compile(r"\(\*?(\w+)(?:\[.*\])?\)|\(\)$")


class Pick(NamedTuple):
    """Lines to collect."""

    label: str
    place: Origin
    """With a commit and lines, and the repository if a permalink names it."""
    text: Sequence[str]
    wanted: LineRange
    """The lines to link to: all, unless blank ones at an end had to be closed in."""
    holding: str = ""
    """The text that was searched for."""
    resolved: ResolvedLink | None = None
    """For a link on a page, what a build needs in order to find these lines, unless the link itself tells."""
    seed: str = ""
    """The name of the seed that it goes to, unless the user names one."""


class Picker:
    """Picks from one checkout."""

    def __init__(self, checkout: Checkout, forges: Mapping[str, str]) -> None:
        self.checkout, self._forges = checkout, forges
        self._prefix = checkout.repository.prefix

    def picks(self, asked: Sequence[str]) -> list[Pick]:
        """One for each declaration, path or permalink. Raises SeedbookError with all that is wrong."""
        names = {what: name for what in asked if not self._path_of(what) and (name := _as_name(what))}
        files = list(self._declaring({name.rpartition(".")[2] for name in names.values()})) if names else []
        picks = []
        errors: list[str] = []
        for what in asked:
            try:
                picks.append(self._named(names[what], files) if what in names else self._placed(what))
            except SeedbookError as error:
                errors += error.args
        if errors:
            raise SeedbookError(*errors)
        return picks

    def by_grep(self, text: str) -> list[Pick]:
        """Each declaration that holds the text, outside vendor/."""
        if not text.strip() or "\n" in text:
            raise SeedbookError("--grep needs some text, on one line")
        picks: dict[tuple[str, LineRange], Pick] = {}
        paths = self.checkout.repository.paths_holding(self.checkout.commit, [text])
        for file in self._files([path for path in paths if not self._is_a_copy(path)]):
            for number in (number for number, line in enumerate(file.lines, 1) if text in line):
                found = file.go.declaration_at(number)
                if found and found.extent and (file.path, found.extent) not in picks:
                    picks[file.path, found.extent] = self._pick(found.full_name, file, found.extent)._replace(
                        holding=text
                    )
            if len(picks) > MOST_BY_GREP:
                raise self._error(
                    f"more than {MOST_BY_GREP:,} declarations hold “{text}”; give a longer text or a folder"
                )
        if not picks:
            raise self._error(f"no Go declaration holds “{text}” at {self.checkout.commit[:12]}")
        return list(picks.values())

    def for_link(self, target: Target, link: FileLink) -> Pick:
        """The lines that a link was resolved to."""
        commit, file = target.commit, self._file(target.path, target.commit)
        wanted = target.lines or (1, len(file.lines))
        # An excerpt neither starts nor ends with a blank line, and must hold all that the link cites.
        first = next((n for n in range(wanted[0], 0, -1) if file.stripped[n - 1]), wanted[0])
        last = next((n for n in range(wanted[1], len(file.stripped) + 1) if file.stripped[n - 1]), wanted[1])
        pick = self._pick(place_name(Origin(file.path, target.lines)), file, (first, last), commit)
        wanted = max(wanted[0], pick.wanted[0]), min(wanted[1], pick.wanted[1])
        if wanted[0] > wanted[1]:
            raise self._error(f"{pick.label} is blank")
        return pick._replace(place=Origin(file.path, pick.wanted, commit, self._address_for(link)), wanted=wanted)

    def _address_for(self, link: FileLink) -> str | None:
        """The repository as the link names it, unless that is a fork's or a former name of one that the clone knows."""
        known = [each for each in self.checkout.repository.addresses if is_on_a_forge(each, self._forges)]
        own = (each for each in known if same_address(each, link.repo or ""))
        return next(own, known[0]) if known else link.repo

    def path_in_repository(self, path: str) -> str | None:
        """A file's or folder's path from the root, if it is there. It may be given from `REPO`, or from here."""
        spellings = [posixpath.normpath(prefix + path.replace("\\", "/")) for prefix in (self._prefix, "")]
        if (top := self.checkout.repository.work_tree) in (on_disk := real_path(Path(path))).parents:
            spellings.append(on_disk.relative_to(top or "").as_posix())
        for each in spellings:
            if each == "." or self.checkout.blob(each) or any(self.checkout.folder(each)):
                return each
        return None

    def _path_of(self, what: str) -> str | None:
        path = self.path_in_repository(what)
        return path if path and self.checkout.blob(path) else None

    def _placed(self, what: str) -> Pick:
        given = Origin(what) if self._path_of(what) else parse_origin(what, self._forges)
        if not self._path_of(what) and (link := parse_file_link(what.strip().strip("<>`"))) and link.repo:
            target = Resolver([self.checkout]).resolve(link)
            if isinstance(target, Target):
                return self.for_link(target, link)
            remedy = "; give a checkout of that, or add the remote" * target.is_foreign
            raise self._error(f"{given.url or what}: {target.reason}{remedy}")
        if given.url:
            raise SeedbookError(printable(f"{given.url}: is not a link to a file; give its path, and --rev"))
        commit = self.checkout.commit
        file = self._file(self.path_in_repository(given.path) or given.path, commit)
        if not given.lines and given.path != what.strip():
            raise self._error(f"“{what}” names no lines; they count from 1")
        return self._pick(place_name(Origin(file.path, given.lines)), file, self._checked(file, given.lines, commit))

    def _file(self, path: str, commit: str) -> SourceFile:
        checkout = self.checkout.at(commit)
        if file := checkout.file(path):
            if not file.text.strip():
                raise self._error(f"{path} is empty or binary")
            return file
        if any(checkout.folder(path)):
            raise self._error(f"{path} is a folder; name a file or a declaration, or use --grep")
        paths = checkout.all_blobs.keys()
        near = [each for each in paths if each.endswith(f"/{path}")] or get_close_matches(path, paths, cutoff=0.8)
        raise self._error(f"has no file {path} at {commit[:12]}{_suggestion(near)}")

    def _checked(self, file: SourceFile, lines: LineRange | None, commit: str) -> LineRange:
        if lines and lines[1] > len(file.lines):
            raise self._error(f"{file.path} has no line {lines[1]} at {commit[:12]}: it ends at {len(file.lines)}")
        return lines or (1, len(file.lines))

    def _pick(self, label: str, file: SourceFile, lines: LineRange, commit: str | None = None) -> Pick:
        filled = [number for number in range(lines[0], lines[1] + 1) if file.lines[number - 1].strip()]
        if not filled:
            raise self._error(f"{label} is blank")
        if filled[-1] - filled[0] >= MAX_EXCERPT_LINES:
            raise self._error(f"{label} is longer than the limit of {MAX_EXCERPT_LINES:,} lines; give fewer")
        lines = filled[0], filled[-1]
        return Pick(label, Origin(file.path, lines, commit or self.checkout.commit), file.at(lines), lines)

    def _named(self, name: str, files: Sequence[SourceFile]) -> Pick:
        last = name.rpartition(".")[2]
        ranked = [
            ((self._is_a_copy(file.path), rank), file, each)
            for file in files
            for each in file.go.declarations
            if each.name == last and (rank := _rank(name, file, each)) is not None
        ]
        ranked = ranked or list(self._members(name))
        if not ranked:
            lack = f"has no file {name}, and declares none" if is_file_name(name) else f"declares no {name}"
            raise self._error(f"{lack} at {self.checkout.commit[:12]}{_suggestion(self._near(name))}")
        best = min(rank for rank, _, _ in ranked)
        picks = [
            self._pick(each.full_name, file, each.extent) for rank, file, each in ranked if rank == best and each.extent
        ]
        if len(picks) > 1:
            places = [shlex.quote(place_name(pick.place)) for pick in picks[:_MOST_LISTED]]
            more = f", and {len(picks) - len(places)} more" if len(picks) > len(places) else ""
            raise self._error(f"{name} is ambiguous; give one of: {' '.join(places)}{more}")
        return picks[0]

    def _members(self, name: str) -> Iterator[tuple[tuple[bool, int], SourceFile, Declaration]]:
        """The fields and interface methods of that name, ranked."""
        last = name.rpartition(".")[2]
        for file in self._files(self.checkout.repository.paths_holding(self.checkout.commit, [last], as_words=True)):
            for each in file.go.members:
                if each.name == last and (rank := _rank(name, file, each)) is not None:
                    yield (self._is_a_copy(file.path), rank), file, each

    def _declaring(self, names: set[str]) -> Iterator[SourceFile]:
        """The Go files that may declare any of these names."""
        files = self._files(self.checkout.repository.paths_holding(self.checkout.commit, names, as_words=True))
        is_possible = may_declare(names)
        return (file for file in files if is_possible(file.text))

    def _near(self, name: str) -> list[str]:
        paths = [path for path in self.checkout.all_blobs if path.endswith(".go") and not is_vendored(path)]
        known = {each for file in self._files(paths) for each in likely_names(file.text)}
        parts = name.lower().split(".")
        by_lower = {each.lower(): each for each in sorted(known)}
        spellings = dict.fromkeys(".".join(parts[start:]) for start in range(len(parts)))
        near = [each for spelling in spellings for each in get_close_matches(spelling, by_lower, cutoff=0.75)]
        methods = {each.rpartition(".")[2]: each for each in by_lower}
        near = near or [methods[each] for each in get_close_matches(parts[-1], methods, cutoff=0.7)]
        return [by_lower[each] for each in dict.fromkeys([*near, *(part for part in parts[:-1] if part in by_lower)])]

    def _files(self, paths: Sequence[str]) -> Iterator[SourceFile]:
        checkout = self.checkout
        versions = checkout.versions_of(path for path in paths if not checkout.is_in_a_site(path))
        return map(SourceFile, (version.path for version in versions), checkout.texts(versions))

    def _is_a_copy(self, path: str) -> bool:
        return is_vendored(path.removeprefix(self._prefix))

    def _error(self, cause: str) -> SeedbookError:
        return SeedbookError(describe(self.checkout.repository.folder, cause))


def _as_name(what: str) -> str | None:
    """`retry.(*Budget).Take` as `retry.Budget.Take`. None for what is no name, or rather a file's."""
    name = _RECEIVER.sub(lambda match: match[1] or "", what)
    return name if _NAME.fullmatch(name) and not name.endswith(".go") else None


def _rank(name: str, file: SourceFile, declaration: Declaration) -> int | None:
    """0 if the name is the declaration's, with its package or without, and 1 if it only leaves out the receiver."""
    packages = ("", f"{file.go.package}.", f"{posixpath.basename(posixpath.dirname(file.path))}.")
    spellings = (declaration.full_name, declaration.name)
    return next((rank for rank, own in enumerate(spellings) if any(name == each + own for each in packages)), None)


def _suggestion(near: Sequence[str]) -> str:
    return f"; did you mean {' or '.join(near[:4])}?" if near else ""
