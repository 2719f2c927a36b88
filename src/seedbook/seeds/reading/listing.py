"""Listings with a number before each line, as `cat -n`, `nl`, `bat`, `git blame` and many viewers print them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from seedbook.seeds.reading.gofile import by_declaration, concatenated
from seedbook.seeds.reading.grep.hits import AT_REVISION, is_file_name, origin_in
from seedbook.seeds.reading.languages import is_go_code, language_of_path
from seedbook.seeds.reading.pieces import Contents, Piece, lines_from
from seedbook.seeds.reading.terminal import is_command, uncoloured, without_colours

_NUMBERED = re.compile(r"( *[0-9]{1,7})(?:(\t|→| *[│|] ?|: ?| )(.*))?")
_FRAME = re.compile(r"\s*(?:[─┬┼┴]+|\.\.\.|…|⋮)\s*")
_HEADING = re.compile(r"\s*│ File: (.+)|(\S+?):?")
_BLAME = re.compile(r"^\^?[0-9a-f]{7,64} [^(]{0,300}\(.{0,200}? \d{4}-\d\d-\d\d[-+:\d ]*? (\d{1,6})\) ?")
_NUMBERS_ITS_FILE = re.compile(
    r"[^|]*?[$%>] (?:(?:cat|head|git show) [^|]*\| *)?(?:git blame |nl |nl$|(?:cat|grep|rg|git)[^|]* -+\w*n)"
)
"""A command that counts from the file's first line, and not from that of a part which was piped to it."""
_FEWEST_LINES = 3
"""With fewer, only the padding of `cat -n` shows that the numbers are no part of the text."""


def read_listing(lines: Sequence[str], name: str) -> Contents | None:
    """Reads numbered lines. A path above them, or the name of a `.go` seed, makes the numbers their origin."""
    top = next((at for at, line in enumerate(lines) if line.strip() and not _FRAME.fullmatch(line)), len(lines))
    path = _path_in(lines[top]) if top < len(lines) else None
    command = lines[top].rstrip() if top < len(lines) and is_command(lines[top]) else ""
    counts_the_file = not command or bool(_NUMBERS_ITS_FILE.match(command))
    top += bool(path or command)
    runs = numbered_runs(Piece.of(lines[top:], top + 1), any_mark=bool(path) and counts_the_file)
    has_revision = bool(path and AT_REVISION.fullmatch(path))
    path = path or (name if name.lower().endswith(".go") else None)
    pieces = []
    for first, run in runs:
        span = lines_from(first, len(run.lines)) if counts_the_file else None
        origin = origin_in(path, span, has_revision=has_revision) if path else None
        one_file = replace(by_declaration(run) or run, language=language_of_path(path or ""), origin=origin)
        pieces += concatenated(run) or [one_file]
    return Contents("listing", pieces) if pieces else None


def numbered_runs(listing: Piece, *, any_mark: bool) -> list[tuple[int | None, Piece]]:
    """Each stretch of consecutive numbers, without them, and its first number. Nothing unless every line has one.

    The number is None where blank lines were not counted. Without `any_mark`, numbers that are followed by a colon or
    a space may be keys or data, and count only before Go.
    """
    rows: list[tuple[int, re.Match[str] | None]] = []
    for place, line in zip(listing.places, uncoloured(listing.lines), strict=True):
        line = _BLAME.sub(lambda blame: f"{blame[1]:>6}\t", line)
        if (match := _NUMBERED.fullmatch(line.rstrip())) or not line.strip():
            rows.append((place, match))
        elif not _FRAME.fullmatch(line):
            return []
    found = [match for _, match in rows if match]
    steps = [int(below[1]) - int(above[1]) for above, below in pairwise(found)]
    is_padded = bool(found) and all(len(match[1]) == 6 and match[2] in ("\t", None) for match in found)
    if not is_padded and (len(found) < _FEWEST_LINES or 2 * steps.count(1) <= len(steps)):
        return []
    texts = _texts(found)
    is_keyed = all(text.endswith(",") for text in texts if text)
    if not any(texts) or not (is_padded or any_mark or (is_go_code(texts) and not is_keyed)):
        return []
    numbered = [(at, int(match[1])) for at, (_, match) in enumerate(rows) if match]
    text_at = {at: text for (at, _), text in zip(numbered, texts, strict=True)}
    breaks = [0, *(index for index, step in enumerate(steps, 1) if step != 1), len(numbered)]
    runs = []
    for start, stop in pairwise(breaks):
        span = range(numbered[start][0], numbered[stop - 1][0] + 1)
        piece = Piece([text_at.get(at, "") for at in span], [rows[at][0] for at in span])
        runs.append((numbered[start][1] or None if len(span) == stop - start else None, piece))
    return [run for run in runs if any(run[1].lines)]


def _texts(found: Sequence[re.Match[str]]) -> list[str]:
    """What follows each number. Where only spaces part the two, the code starts at a column that all lines share."""
    if any(match[2] not in (" ", None) for match in found):
        return [match[3] or "" for match in found]
    margin = min((len(match[0]) - len(match[3].lstrip(" ")) for match in found if match[3]), default=0)
    return [match[0][max(margin, match.start(3)) :] if match[3] else "" for match in found]


def _path_in(line: str) -> str | None:
    """The file that a heading or a command names, if it names just one."""
    heading = _HEADING.fullmatch(without_colours(line).rstrip())
    words = line.split() if is_command(line) else [heading[1] or heading[2]] if heading else []
    paths = [word.removeprefix("./") for word in words if is_file_name(word) and not _NUMBERED.fullmatch(word)]
    return paths[0] if len(paths) == 1 else None
