"""Turns what a person asks `add` for into lines of files: by name, path, permalink or text."""

import posixpath
import re
import shlex
from collections.abc import Mapping, Sequence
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
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.seeds.reading.grep.hits import is_file_name
from seedbook.seeds.reading.pieces import MAX_EXCERPT_LINES
from seedbook.seeds.store.located import ResolvedLink
from seedbook.tasks.collect.declarations import DeclarationFinder, is_a_copy, own_files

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

    def picks(self, asked: Sequence[str]) -> list[Pick]:
        """A pick for each declaration, path or permalink. Raises SeedbookError with all that is wrong."""
        names = {what: name for what in asked if not self._path_of(what) and (name := _as_name(what))}
        declarations = DeclarationFinder(self.checkout, names.values())
        picks = []
        errors: list[str] = []
        for what in asked:
            try:
                picks.append(self._named(names[what], declarations) if what in names else self._placed(what))
            except SeedbookError as error:
                errors += error.args
        if errors:
            raise SeedbookError(*errors)
        return picks

    def by_grep(self, text: str) -> list[Pick]:
        """A pick for each Go declaration outside vendor/ that holds the text. Raises SeedbookError if none does."""
        if not text.strip() or "\n" in text:
            raise SeedbookError("--grep needs some text, on one line")
        paths = self.checkout.repository.paths_holding(self.checkout.commit, [text])
        picks: list[Pick] = []
        for file in own_files(self.checkout, [path for path in paths if not is_a_copy(path, self.checkout)]):
            picks += self._declarations_holding(text, file)
            if len(picks) > MOST_BY_GREP:
                cause = f"more than {MOST_BY_GREP:,} declarations hold “{text}”"
                raise self._error(f"{cause}; give a longer text or a folder")
        if not picks:
            raise self._error(f"no Go declaration holds “{text}” at {self.checkout.commit[:12]}")
        return picks

    def _declarations_holding(self, text: str, file: SourceFile) -> list[Pick]:
        """A pick for each declaration of one file that holds the text."""
        picks: dict[LineRange, Pick] = {}
        for number, line in enumerate(file.lines, 1):
            found = file.go.declaration_at(number) if text in line else None
            if found and found.extent and found.extent not in picks:
                picks[found.extent] = self._pick(found.full_name, file, found.extent)._replace(holding=text)
        return list(picks.values())

    def for_link(self, target: Target, link: FileLink) -> Pick:
        """The pick for the lines that a link was resolved to. Raises SeedbookError if they are blank."""
        file = self._file(target.path, target.commit)
        cited = target.lines or (1, len(file.lines))
        label = place_name(Origin(file.path, target.lines))
        pick = self._pick(label, file, _widened_past_blanks(cited, file), target.commit)
        wanted = max(cited[0], pick.wanted[0]), min(cited[1], pick.wanted[1])
        if wanted[0] > wanted[1]:
            raise self._error(f"{label} is blank")
        place = Origin(file.path, pick.wanted, target.commit, self._address_for(link))
        return pick._replace(place=place, wanted=wanted)

    def _address_for(self, link: FileLink) -> str | None:
        """The repository as the link names it, unless that is a fork's or a former name of one that the clone knows."""
        known = [each for each in self.checkout.repository.addresses if is_on_a_forge(each, self._forges)]
        if not known:
            return link.repo
        return next((each for each in known if same_address(each, link.repo or "")), known[0])

    def path_in_repository(self, path: str) -> str | None:
        """A file's or folder's path from the root, if it is there. It may be given from `REPO`, or from here."""
        repository = self.checkout.repository
        spellings = [posixpath.normpath(prefix + path.replace("\\", "/")) for prefix in (repository.prefix, "")]
        on_disk = real_path(Path(path))
        if repository.work_tree and repository.work_tree in on_disk.parents:
            spellings.append(on_disk.relative_to(repository.work_tree).as_posix())
        for each in spellings:
            if each == "." or self.checkout.blob(each) or any(self.checkout.folder(each)):
                return each
        return None

    def _path_of(self, what: str) -> str | None:
        """The path from the root of the file that was asked for, if it is just a file's name."""
        path = self.path_in_repository(what)
        return path if path and self.checkout.blob(path) else None

    def _placed(self, what: str) -> Pick:
        """The pick for a path, a path with lines, or a link to a forge."""
        if self._path_of(what):
            return self._at_path(Origin(what))
        given = parse_origin(what, self._forges)
        link = parse_file_link(what.strip().strip("<>`"))
        if link and link.repo:
            return self._linked(link, written=given.url or what)
        if given.url:
            raise SeedbookError(printable(f"{given.url}: is not a link to a file; give its path, and --rev"))
        pick = self._at_path(given)
        if not given.lines and given.path != what.strip():
            raise self._error(f"“{what}” names no lines; they count from 1")
        return pick

    def _linked(self, link: FileLink, written: str) -> Pick:
        """The code that a link to a forge names. Raises SeedbookError if the checkout cannot tell."""
        target = Resolver([self.checkout]).resolve(link)
        if isinstance(target, Target):
            return self.for_link(target, link)
        remedy = "; give a checkout of that, or add the remote" if target.is_foreign else ""
        raise self._error(f"{written}: {target.reason}{remedy}")

    def _at_path(self, given: Origin) -> Pick:
        """The pick for some lines of a file at the checkout's commit, or for all of them."""
        commit = self.checkout.commit
        file = self._file(self.path_in_repository(given.path) or given.path, commit)
        first, last = given.lines or (1, len(file.lines))
        if last > len(file.lines):
            raise self._error(f"{file.path} has no line {last} at {commit[:12]}: it ends at {len(file.lines)}")
        return self._pick(place_name(Origin(file.path, given.lines)), file, (first, last))

    def _file(self, path: str, commit: str) -> SourceFile:
        """A text file at a commit. Raises SeedbookError, with what may have been meant, if there is none."""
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

    def _pick(self, label: str, file: SourceFile, lines: LineRange, commit: str | None = None) -> Pick:
        """The pick for these lines, less blank ones at either end. Raises SeedbookError for none, or too many."""
        filled = [number for number in range(lines[0], lines[1] + 1) if file.lines[number - 1].strip()]
        if not filled:
            raise self._error(f"{label} is blank")
        if filled[-1] - filled[0] >= MAX_EXCERPT_LINES:
            raise self._error(f"{label} is longer than the limit of {MAX_EXCERPT_LINES:,} lines; give fewer")
        lines = filled[0], filled[-1]
        return Pick(label, Origin(file.path, lines, commit or self.checkout.commit), file.at(lines), lines)

    def _named(self, name: str, declarations: DeclarationFinder) -> Pick:
        """The pick for the one declaration that a name means. Raises SeedbookError if it means none, or several."""
        found = declarations.meant_by(name)
        picks = [self._pick(each.full_name, file, each.extent) for file, each in found if each.extent]
        if not picks:
            lack = f"has no file {name}, and declares none" if is_file_name(name) else f"declares no {name}"
            raise self._error(f"{lack} at {self.checkout.commit[:12]}{_suggestion(declarations.names_like(name))}")
        if len(picks) > 1:
            places = [shlex.quote(place_name(pick.place)) for pick in picks[:_MOST_LISTED]]
            more = f", and {len(picks) - len(places)} more" if len(picks) > len(places) else ""
            raise self._error(f"{name} is ambiguous; give one of: {' '.join(places)}{more}")
        return picks[0]

    def _error(self, cause: str) -> SeedbookError:
        return SeedbookError(describe(self.checkout.repository.folder, cause))


def _widened_past_blanks(lines: LineRange, file: SourceFile) -> LineRange:
    """The lines, with each blank end moved outwards to the nearest line of text, if there is one.

    An excerpt neither starts nor ends with a blank line, and must hold all that a link cites.
    """
    first = next((number for number in range(lines[0], 0, -1) if file.stripped[number - 1]), lines[0])
    last = next((number for number in range(lines[1], len(file.lines) + 1) if file.stripped[number - 1]), lines[1])
    return first, last


def _as_name(what: str) -> str | None:
    """A declaration's name in its plain form: `retry.(*Budget).Take` as `retry.Budget.Take`. None for anything else."""
    name = _RECEIVER.sub(lambda match: match[1] or "", what)
    return name if _NAME.fullmatch(name) and not name.endswith(".go") else None


def _suggestion(near: Sequence[str]) -> str:
    """The end of a message that offers a few like names. It is empty if there are none."""
    return f"; did you mean {' or '.join(near[:4])}?" if near else ""
