"""Tells a diff from other text, and makes a piece of each hunk. Messages and other prose become notes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import dedent

from seedbook.base.core.origin import Origin
from seedbook.seeds.reading.diff.commits import LoggedCommit, is_statistics, read_commit, starts_commit
from seedbook.seeds.reading.diff.files import ChangedFile, read_file_header, starts_file
from seedbook.seeds.reading.diff.hunks import (
    is_bare_hunk,
    is_signature,
    prose_end,
    read_hunk,
    side_language,
    starts_hunk,
    starts_part,
)
from seedbook.seeds.reading.grep.reader import located_hunks
from seedbook.seeds.reading.languages import is_go_code, language_of_path
from seedbook.seeds.reading.markdown.plain import as_prose
from seedbook.seeds.reading.pieces import Contents, Doubt, Piece, as_dump, hunk_origin
from seedbook.seeds.reading.terminal import is_command, uncoloured

_SUFFIXES = (".diff", ".patch")
_HEADER = re.compile(r"[*|/\\ \t]*(?:diff --git |@@|--- )")
_OTHER_FORM = re.compile(r"\*{15}.*\n\*\*\* \d.*|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>] .*")
_LOG = re.compile(r"commit [0-9a-f]{7}.*\n(?:Author|Merge): ")
_FRAME = re.compile(r"^(?:> ?| *\d+(?:\t|$))")
_GRAPH = re.compile(r"[*|/\\ _.-]+(?=commit [0-9a-f]{7}|diff --git )|[| ]*\*[| ]+(?=[0-9a-f]{7,} )")

_NOT_UNIFIED = "this diff is not in the unified form, so it is read as a dump; make it with `diff -u`"
_NO_CHANGE = "this hunk has no line that starts with + or -; a diff of words cannot be read"
_NO_DIFF = "no diff follows this commit, so it is read as a dump; print one with -p, and that of a merge with -m"
_AMONG_CODE = "this diff stands among other code, so it is read as part of a dump; give it a seed of its own"


def read_diff(lines: Sequence[str], name: str) -> Contents | None:
    """Reads lines that hold a diff's headers, are evidently a change, or are named `.diff` or `.patch`."""
    plain = _without_margin(list(uncoloured(lines)))
    is_named = name.lower().endswith(_SUFFIXES)
    headers = (at for at, line in enumerate(plain) if _HEADER.match(line))
    first = next((at for at in headers if starts_hunk(plain[at]) or starts_file(plain, at)), None)
    if first is None:
        return _read_without_headers(plain, lines, is_named=is_named)
    parser = _DiffParser(plain, lines, bare=False)
    if is_named or not parser.code:
        return parser.contents()
    is_in_a_string = "".join(plain[:first]).count("`") % 2 or "".join(parser.code).count("`") % 2
    if is_in_a_string or not any(piece.hunk for piece in parser.pieces):
        return None
    if 2 * len(parser.code) < len(lines):
        return parser.contents()
    return as_dump(lines, Doubt(_AMONG_CODE, first + 1, is_mistake=False))


def _read_without_headers(plain: Sequence[str], lines: Sequence[str], *, is_named: bool) -> Contents | None:
    """Reads a typed change. Another form of diff, or a log without one, is a dump with a doubt; the rest is None.

    `plain` is the lines without their colours and margin.
    """
    if any(_OTHER_FORM.fullmatch("\n".join(plain[at : at + 2])) for at in range(min(4, len(plain)))):
        return as_dump(lines, Doubt(_NOT_UNIFIED, 1))
    if _LOG.match("\n".join(plain[:20]).lstrip()):
        return as_dump(lines, Doubt(_NO_DIFF, 1, is_mistake=False))
    has_marks = is_named and any(line.startswith(("+", "-")) for line in plain)
    return _DiffParser(plain, lines, bare=True).contents() if has_marks or is_bare_hunk(plain) else None


def _without_margin(lines: list[str]) -> list[str]:
    """The lines without the graph of `git log --graph`, or the indent, quotes or numbers of a pasted diff."""
    filled = [line for line in lines if line.strip()]
    if not filled:
        return lines
    first = filled[0]
    if all(map(_FRAME.match, filled)):
        return _without_frame(lines)
    if first.startswith("* ") and _GRAPH.match(first):
        return list(_without_graph(lines))
    if first[0].isspace() and _HEADER.match(first.lstrip().replace("commit ", "@@")):
        return dedent("\n".join(lines)).split("\n")
    return lines


def _without_frame(lines: list[str]) -> list[str]:
    """The lines without the `>` or the number before each, if that uncovers a diff."""
    bare = [_FRAME.sub("", line) for line in lines]
    top = next((at for at, line in enumerate(bare) if line.strip()), 0)
    return bare if starts_part(bare, top) else lines


def _without_graph(lines: Sequence[str]) -> Iterator[str]:
    """The lines of `git log --graph` without the graph, whose width may change at each commit."""
    width = 0
    for line in lines:
        if (graph := _GRAPH.match(line)) and "*" in graph[0]:
            width = len(graph[0])
        yield line[width:]


def _may_follow(above: ChangedFile, file: ChangedFile) -> bool:
    """Whether the two can be files of one commit. git sorts them, and lists one twice only if it changes its type."""
    if not (above.path and file.path):
        return True
    return above.path < file.path or (above.path == file.path and above.summary.startswith("Deletes"))


class _DiffParser:
    """Reads a diff in one pass, and collects its hunks and the prose between them."""

    def __init__(self, lines: Sequence[str], coloured: Sequence[str], *, bare: bool) -> None:
        """With `bare`, the diff has no header, and its hunk may start anywhere."""
        self.pieces: list[Piece] = []
        self.code: list[str] = []
        """The lines outside the diff that are Go."""
        self._commits: list[LoggedCommit] = []
        self._commit, self._file = LoggedCommit(), ChangedFile()
        self._prose: list[str | LoggedCommit] = []
        """The messages and remarks since the last piece."""
        self._doubts: list[Doubt] = []
        # A terminal's colours for a carriage return leave a line that holds nothing else.
        self._places = [at + 1 for at, line in enumerate(lines) if line or not coloured[at].endswith("\x1b[m")]
        self._lines = [lines[place - 1] for place in self._places]
        self._has_one_commit = sum(starts_commit(self._lines, at) for at in range(len(self._lines))) == 1
        self._bare = bare
        self._introduction = ""
        at = 0
        while at < len(self._lines):
            at = self._step(at)

    def contents(self) -> Contents:
        """The diff. If it is one commit, that gives it its title and introduction."""
        self._end_section()
        title = self._commits[0].subject if len(self._commits) == 1 else None
        return Contents("diff", self.pieces, title or None, self._introduction, self._doubts)

    def _step(self, at: int) -> int:
        """Reads whatever part of the diff starts at this index, and returns the index after it."""
        lines = self._lines
        if starts_commit(lines, at):
            self._end_section()
            self._commit, at = read_commit(lines, at)
            self._commits.append(self._commit)
            self._file = ChangedFile()
            self._prose.append(self._commit)
            return at
        if starts_file(lines, at):
            above, (self._file, at) = self._file, read_file_header(lines, at)
            if not _may_follow(above, self._file):
                self._commit = LoggedCommit()
            while at < len(lines) and not lines[at].strip():
                at += 1
            if at < len(lines) and self._file.path and self._is_in_hunk(at):
                return self._hunk(at)
            self._prose.append(self._file.summary)
            return at
        if is_signature(lines, at):
            self._commit = LoggedCommit()
            return next((end for end in range(at, len(lines)) if not lines[end].strip()), len(lines))
        return self._hunk(at) if starts_hunk(lines[at]) else self._between_parts(at)

    def _is_in_hunk(self, at: int) -> bool:
        """Whether a hunk follows a file's header here, even without a header of its own."""
        lines = self._lines
        return starts_hunk(lines[at]) or (
            any(line.startswith("+++ ") for line in lines[max(0, at - 2) : at]) and not starts_part(lines, at)
        )

    def _hunk(self, start: int) -> int:
        """Adds the hunk at this index as a piece, and returns the index after it."""
        piece, stop = read_hunk(self._lines, start)
        if piece.hunk and any(map(str.strip, piece.lines)):
            path = self._file.path
            language = language_of_path(path) or "text" if path else side_language(piece.lines)
            hunk = replace(piece.hunk, language=language, old_path=self._file.old_path, subject=self._commit.subject)
            origin = hunk_origin(Origin(path, commit=self._commit.hash), hunk, piece.lines) if path else None
            self._add(replace(piece, hunk=hunk, origin=origin))
            if self._file.path and not any(line[0] in "+-" for line in piece.lines) and "@@@" not in self._lines[start]:
                self._doubts.append(Doubt(_NO_CHANGE, self._places[start]))
        return max(stop, start + 1)

    def _between_parts(self, start: int) -> int:
        """Reads what stands between the parts of a diff: search output, a hunk with no header, code or prose."""
        stop = next((at for at in range(start + 1, len(self._lines)) if starts_part(self._lines, at)), len(self._lines))
        if any(is_command(line) and " diff" in line for line in self._lines[start:stop]):
            self._commit = LoggedCommit()
        lines = ["" if is_statistics(line) or is_command(line) else line for line in self._lines[start:stop]]
        if not any(map(str.strip, lines)):
            return stop
        if found := located_hunks(lines):
            for piece in found:
                self._add(piece.below_line(start))
        elif is_bare_hunk(lines) or (self._bare and any(line.startswith(("+", "-")) for line in lines)):
            self._typed_hunks(lines, start)
        elif is_go_code(lines):
            self.code += filter(str.strip, lines)
            self._add(Piece.of(lines, start + 1))
        else:
            self._prose.append(as_prose("\n".join(lines)))
        return stop

    def _typed_hunks(self, lines: Sequence[str], start: int) -> None:
        """Reads hunks that have no header, and the prose between them. The lines begin at the index `start`."""
        at = 0
        while at < len(lines):
            if (end := prose_end(lines, at)) > at:
                self._prose.append(as_prose("\n".join(lines[at:end])))
                at = end
            else:
                at = self._hunk(start + at) - start if lines[at].strip() else at + 1

    def _add(self, piece: Piece) -> None:
        """Adds a piece, with the waiting prose as its note."""
        piece = replace(piece, places=[self._places[place - 1] for place in piece.places])
        if not self.pieces and self._has_one_commit:
            self._end_section()
        self.pieces.append(piece.with_note(self._take_prose()))

    def _end_section(self) -> None:
        """Puts the waiting prose below the last piece, or else in the introduction."""
        if self.pieces:
            self.pieces[-1] = self.pieces[-1].with_note(self._take_prose(), below=True)
        else:
            self._introduction = "\n\n".join(filter(None, [self._introduction, self._take_prose()]))

    def _take_prose(self) -> str:
        """The waiting messages and remarks as Markdown. They then no longer wait."""
        parts: list[str] = []
        for each in self._prose:
            if isinstance(each, LoggedCommit):
                subject = "" if self._has_one_commit or not each.subject else f"### {as_prose(each.subject)}"
                parts += subject, as_prose(each.body)
            else:
                parts.append(each)
        self._prose = []
        return "\n\n".join(filter(None, parts))
