"""Listings with a number before each line, as `cat -n`, `nl`, `bat`, `git blame` and many viewers print them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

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


class _Section(NamedTuple):
    """The lines of a listing below one path or command, or above the first."""

    heading: str
    body: Piece


_Row = tuple[int, re.Match[str] | None]
"""A line's place in the seed, and its number and text; or None for a blank line."""
_Run = tuple[int | None, Piece]
"""Lines with consecutive numbers, without those, after the first number. That is None where blank lines had none."""


def read_listing(lines: Sequence[str], name: str) -> Contents | None:
    """Reads numbered lines. A path above them, or the name of a `.go` seed, makes the numbers their origin."""
    sections = _sections(lines)
    found = [_pieces_of(section, name) for section in sections]
    if not any(found):
        return None
    # Beside a file that is plainly listed, a line or two under a path are a listing too.
    found = [some or _pieces_of(section, name, is_sure=True) for some, section in zip(found, sections, strict=True)]
    return Contents("listing", [piece for some in found for piece in some]) if all(found) else None


def _sections(lines: Sequence[str]) -> list[_Section]:
    """The listing, parted at each path and command. Nothing if any other line lacks a number."""
    headings: dict[int, str] = {}
    for index, line in enumerate(uncoloured(lines)):
        if not line.strip() or _FRAME.fullmatch(line):
            continue
        if _NUMBERED.fullmatch(line.rstrip()) or _BLAME.match(line):
            if not headings:
                headings[-1] = ""
        elif is_command(line) or _path_in(line):
            headings[index] = line.rstrip()
        else:
            return []
    return [
        _Section(headings[index], Piece.of(lines[index + 1 : stop], index + 2))
        for index, stop in pairwise([*headings, len(lines)])
    ]


def _pieces_of(section: _Section, seed_name: str, *, is_sure: bool = False) -> list[Piece]:
    """A piece for each run of numbers in a section. With `is_sure`, a few numbered lines under a path are enough."""
    path = _path_in(section.heading)
    counts_the_file = not is_command(section.heading) or bool(_NUMBERS_ITS_FILE.match(section.heading))
    any_mark = bool(path) and counts_the_file
    runs = numbered_runs(section.body, any_mark=any_mark, is_sure=is_sure and any_mark)
    has_revision = bool(path and AT_REVISION.fullmatch(path))
    if not path and seed_name.lower().endswith(".go"):
        path = seed_name
    pieces = []
    for first, run in runs:
        span = lines_from(first, len(run.lines)) if counts_the_file else None
        origin = origin_in(path, span, has_revision=has_revision) if path else None
        one_file = replace(by_declaration(run) or run, language=language_of_path(path or ""), origin=origin)
        pieces += concatenated(run) or [one_file]
    return pieces


def numbered_runs(listing: Piece, *, any_mark: bool, is_sure: bool = False) -> list[_Run]:
    """Each run of consecutive numbers. Nothing unless every line has a number.

    Without `any_mark`, numbers that are followed by a colon or a space may be keys or data, and count only before Go.
    Without `is_sure`, they must be several and mostly consecutive, or padded as by `cat -n`.
    """
    rows = _rows(listing)
    found = [match for _, match in rows if match]
    is_padded = bool(found) and all(len(match[1]) == 6 and match[2] in ("\t", None) for match in found)
    if not (is_padded or is_sure or _count_upwards(found)):
        return []
    texts = _texts(found)
    is_keyed = all(text.endswith(",") for text in texts if text)
    if not any(texts) or not (is_padded or any_mark or (is_go_code(texts) and not is_keyed)):
        return []
    return [run for run in _runs(rows, texts) if any(run[1].lines)]


def _rows(listing: Piece) -> list[_Row]:
    """The numbered and the blank lines, without a viewer's frame. Nothing if any other line stands among them."""
    rows: list[_Row] = []
    for place, line in zip(listing.places, uncoloured(listing.lines), strict=True):
        line = _BLAME.sub(lambda blame: f"{blame[1]:>6}\t", line)
        if (match := _NUMBERED.fullmatch(line.rstrip())) or not line.strip():
            rows.append((place, match))
        elif not _FRAME.fullmatch(line):
            return []
    return rows


def _count_upwards(found: Sequence[re.Match[str]]) -> bool:
    """Whether there are enough numbers, and most of them follow the one above."""
    steps = [int(below[1]) - int(above[1]) for above, below in pairwise(found)]
    return len(found) >= _FEWEST_LINES and 2 * steps.count(1) > len(steps)


def _runs(rows: Sequence[_Row], texts: Sequence[str]) -> Iterator[_Run]:
    """The rows, parted wherever their numbers jump. `texts` has the code of each row that has a number."""
    indexes = [index for index, (_, match) in enumerate(rows) if match]
    numbers = [int(match[1]) for _, match in rows if match]
    text_at = dict(zip(indexes, texts, strict=True))
    jumps = [at for at in range(1, len(numbers)) if numbers[at] != numbers[at - 1] + 1]
    for start, stop in pairwise([0, *jumps, len(numbers)]):
        span = range(indexes[start], indexes[stop - 1] + 1)
        piece = Piece([text_at.get(index, "") for index in span], [rows[index][0] for index in span])
        numbers_every_line = len(span) == stop - start and numbers[start] > 0
        yield numbers[start] if numbers_every_line else None, piece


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
