"""Files run together under their paths, by `head`, `tail`, `more`, txtar, repomix, gitingest or a loop with `echo`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from seedbook.base.core.origin import Origin
from seedbook.base.golang.wholefile import GoFile
from seedbook.seeds.reading.diff.commits import starts_commit
from seedbook.seeds.reading.diff.files import starts_file
from seedbook.seeds.reading.gofile import by_declaration
from seedbook.seeds.reading.grep.reader import located_hunks
from seedbook.seeds.reading.languages import is_go_code, language_of_path
from seedbook.seeds.reading.listing import numbered_runs
from seedbook.seeds.reading.markdown.article import is_named_markdown
from seedbook.seeds.reading.markdown.plain import as_prose
from seedbook.seeds.reading.pieces import Contents, Piece, lines_from
from seedbook.seeds.reading.repomix import has_dropped_lines
from seedbook.seeds.reading.terminal import is_command


class _Form(NamedTuple):
    """How one program parts files."""

    heading: re.Pattern[str]
    ending: re.Pattern[str] | None = None
    """What follows a file's last line."""
    prints_all: bool = True
    """Whether a file's first line is sure to be there."""
    has_boilerplate: bool = False
    """Whether what stands above the first file is the program's own."""
    may_number: bool = False
    """Whether the program has an option that numbers the lines of all its files."""


def _lines(pattern: str) -> re.Pattern[str]:
    """Compiles a pattern for whole lines, which may have spaces at their ends."""
    return re.compile(pattern.replace("$", r"[ \t]*$"), re.MULTILINE)


_FORMS = (
    _Form(_lines(r"^==> (?P<path>\S.*) <==$"), prints_all=False),
    _Form(_lines(r"^:{14}$\n(?P<path>\S.*)\n:{14}$")),
    _Form(
        _lines(r"^-- (?P<path>[^\s./]*+[./]\S*\w|[A-Z]\w*file|LICENSE|README|std(?:out|err|in)|want|out|golden) --$")
    ),
    _Form(
        _lines(r'^<file path="(?P<path>[^"\n]+)">$'),
        _lines(r"</file>\s*(?:</files>[\s\S]*)?\Z"),
        has_boilerplate=True,
        may_number=True,
    ),
    _Form(
        _lines(r"^={16,}$\n(?:File|FILE|SYMLINK): (?P<path>\S.*)\n={16,}$"),
        _lines(r"^={16,}$\nEnd of Codebase[\s\S]*"),
        has_boilerplate=True,
        may_number=True,
    ),
    _Form(_lines(r"^(={3,}|-{3,}) (?P<path>[\w./-]+\.[a-z]\w*) \1$"), prints_all=False),
)
_TXTAR = _FORMS[2].heading, _lines(r"^-- (?P<path>\S+) --$")
"""A name that is plainly a file's shows the form, where any word would also match a comment in SQL."""


class _File(NamedTuple):
    """What stands under one heading."""

    path: str
    text: str
    first: int
    """The seed's line on which the text starts."""


def read_named_files(lines: Sequence[str], name: str) -> Contents | None:
    """Reads files that each stand under their path. Such headings in a raw string or a fence part nothing."""
    text = "\n".join(lines)
    found = [(match.start(), form) for form in _FORMS if (match := form.heading.search(text))]
    if not found:
        return None
    start, form = min(found, key=lambda each: each[0])
    above = "\n".join(line for line in text[:start].split("\n") if not is_command(line))
    files = list(_files_in(text, start, form))
    if _quotes_what_follows(above, name, form) or _are_quoted_in_code(above, files):
        return None
    pieces = _pieces_of_all(files, form, above)
    introduction = "" if form.has_boilerplate else as_prose(above)
    return Contents("files", pieces, introduction=introduction) if pieces else None


def _pieces_of_all(files: Sequence[_File], form: _Form, above: str) -> list[Piece]:
    """The pieces of all files. They get no line numbers if the text above them, or their code, shows dropped lines."""
    if form.ending:
        files = [file._replace(text=form.ending.sub("", file.text)) for file in files]
    is_numbered = form.may_number and all(re.match(r"\s*(?:1:|\Z)", file.text) for file in files)
    pieces = [piece for file in files for piece in _pieces_of(file, form, is_numbered=is_numbered)]
    go_files = (file.text for file in files if file.path.endswith(".go"))
    if form.has_boilerplate and has_dropped_lines(above, go_files):
        return [replace(piece, origin=piece.origin and piece.origin.at(None)) for piece in pieces]
    return pieces


def _files_in(text: str, start: int, form: _Form) -> Iterator[_File]:
    """What stands under each of the form's headings, from this offset on."""
    pattern = _TXTAR[1] if form.heading is _TXTAR[0] else form.heading
    headings = list(pattern.finditer(text, start))
    stops = [*(heading.start() for heading in headings[1:]), len(text)]
    line, counted_to = 1, 0
    for heading, stop in zip(headings, stops, strict=True):
        line += text.count("\n", counted_to, heading.end())
        counted_to = heading.end()
        yield _File(heading["path"], text[heading.end() + 1 : stop], line + 1)


def _are_quoted_in_code(above: str, files: Sequence[_File]) -> bool:
    """Whether the headings stand in Go's raw strings or over git's output, and so over no files."""
    return (
        is_go_code(above.split("\n"))
        or any(map(_ends_a_string, [above, *(file.text for file in files)]))
        or any(_is_a_diff_of(file.path, file.text) for file in files)
    )


def _quotes_what_follows(above: str, name: str, form: _Form) -> bool:
    """Whether the text above the first heading starts a document, a fence or a patch, which the heading is part of."""
    lines = above.split("\n")
    if is_named_markdown(name) and above.strip() and (not form.has_boilerplate or "```" in above):
        return True
    is_fenced = len(re.findall(r"(?m)^[ \t]*(?:```|~~~)", above)) % 2
    return bool(is_fenced) or any(starts_commit(lines, at) or starts_file(lines, at) for at in range(len(lines)))


def _is_a_diff_of(path: str, body: str) -> bool:
    """Whether a source file's name stands over git's output about it, and not over its text."""
    top = body.lstrip("\n").split("\n", 3)
    return path.endswith(".go") and (starts_commit(top, 0) or starts_file(top, 0))


def _ends_a_string(text: str) -> bool:
    """Whether its first backtick closes a raw string of Go, or its last opens one."""
    unfenced = text.replace("```", "")
    closes = re.match(r"[^`]*+(?<![=(:,])(?<![=:,] )`[,)\n]", unfenced + "\n")
    opens = unfenced.count("`") % 2 and re.search(r"(?m)[=(:,] ?`$", unfenced)
    return bool(closes or opens) and not GoFile(text.split("\n")).whole


def _pieces_of(file: _File, form: _Form, *, is_numbered: bool) -> list[Piece]:
    """A file's pieces: all of it, or each run of numbered lines, or the hunks of a search in it."""
    if not file.text.strip():
        return []
    path = file.path.strip().replace("\\", "/").removeprefix("./")
    whole = Piece.of(file.text.rstrip().split("\n"), file.first)
    runs = numbered_runs(whole, any_mark=is_numbered)
    if not runs and (hunks := _search_of(path, whole)):
        return hunks
    pieces = []
    for number, run in runs or [(1 if form.prints_all else None, whole)]:
        go_file = by_declaration(run) if path.endswith(".go") else None
        origin = Origin(path, lines_from(number or (1 if go_file else None), len(run.lines)))
        piece = replace(go_file or run, language=language_of_path(path))
        pieces.append(piece if path == "standard input" else replace(piece, origin=origin))
    return pieces


def _search_of(path: str, body: Piece) -> list[Piece]:
    """The hunks, if a source file's name stands over the output of a search in it. A text file may hold such output."""
    if language_of_path(path) in (None, "text"):
        return []
    # The first line is the heading, for output that does not name the file itself.
    hunks = located_hunks(["", *body.lines]) or located_hunks([path, *body.lines])
    is_its_own = all(hunk.origin and hunk.origin.path == path for hunk in hunks)
    return [hunk.below_line(body.places[0] - 2) for hunk in hunks] if is_its_own else []
