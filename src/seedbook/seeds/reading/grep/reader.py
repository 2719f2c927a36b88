"""Tells search output from a dump, and makes a piece of each hunk.

Without numbers or context each line is a hunk, or under a heading each file. If every path holds a colon, what stands
before it is a revision, which is kept as the commit if it is a hash.
"""

import re
from collections.abc import Collection, Sequence

from seedbook.base.golang.masking import openings
from seedbook.seeds.reading.grep import headed, prefixed, ripgrep_json
from seedbook.seeds.reading.grep.hits import (
    AT_REVISION,
    NUMBER,
    Hit,
    Row,
    has_separator,
    is_prose,
    is_separator,
    origin_in,
)
from seedbook.seeds.reading.languages import language_of_path
from seedbook.seeds.reading.listing import read_listing
from seedbook.seeds.reading.pieces import Contents, Doubt, Piece, as_dump, lines_from
from seedbook.seeds.reading.terminal import COLOURED_MATCH, is_command, uncoloured, without_colours

_REPORT = re.compile(
    r'Binary file .* matches|grep: .*: binary file matches|.*\(found "\\0" byte around offset [0-9]+\)'
    r"|[0-9]+ (?:matches|matched lines|files contained matches|(?:files|bytes) searched|bytes printed)"  # rg --stats
    r"|[0-9]+\.[0-9]{6} seconds(?: spent searching| total)?"
)
_COMPLAINT = re.compile(r"(?:[ef]?grep|rg): ")
_COLUMN = re.compile(rf"({NUMBER})[:\0]")
_GO_HIT = re.compile(rf"[^\s\"]+\.go:{NUMBER}:(?![0-9]*:? )")
_LISTED = re.compile(r" *[0-9]+\t")
_MARKED = re.compile(rf"(?:\S.{{0,200}}?[-:])?{NUMBER}[-:]")

_MIXED_FORMS = "this looks like search output, but not all of one form, so its prefixes stay in the code; divide it"
_CONFLICT = "this is a merge conflict: keep both sides, and put `--` in place of each marker line"
_TOO_MANY_REMARKS = "this line and others are no search output, so the hits are read as a dump; move remarks to notes"
_FEWEST_HITS = 3
_MOST_REMARKS = 0.1
"""The share of lines that may lack a mark."""

_Hunks = list[list[Hit]]


def read_grep(lines: Sequence[str], name: str) -> Contents | None:
    """Reads search output. Output in several forms keeps its prefixes, with a warning."""
    pieces = grep_hunks(lines)
    if pieces and not any(piece.matched for piece in pieces) and read_listing(lines, name):
        return None  # a listing's paths look like the headings of output that has no numbers
    conflict = next((place for place, line in enumerate(lines, 1) if line.startswith("<<<<<<< ")), None)
    if _leaves_prefixes(lines, pieces):
        start = next(place for place, line in enumerate(lines, 1) if line.strip())
        doubt = Doubt(_CONFLICT, conflict) if conflict else Doubt(_MIXED_FORMS, start)
    elif conflict and _MARKED.match(lines[0]):
        doubt = Doubt(_CONFLICT, conflict)
    else:
        return Contents("grep", pieces) if pieces else None
    return Contents("grep", pieces, doubts=[doubt]) if pieces else as_dump(lines, doubt)


def hits_among_text(lines: Sequence[str]) -> list[Doubt]:
    """A notice if a dump has lines of `grep -n` output, outside any raw string."""
    places = [place for place, line in enumerate(lines, 1) if _GO_HIT.match(line)]
    if len(places) < _FEWEST_HITS or places[0] in openings(lines):
        return []
    others = [
        place for place, line in enumerate(lines, 1) if line.strip() and not (_MARKED.match(line) or is_separator(line))
    ]
    return [Doubt(_TOO_MANY_REMARKS, place, is_mistake=False) for place in others[:1]]


def grep_hunks(lines: Sequence[str]) -> list[Piece]:
    """A piece for each hunk; none if the lines are not search output."""
    rows = _rows(lines)
    if not rows:
        return []
    hunks = ripgrep_json.hunks(rows) or _marked_hunks(rows) or _unmarked_hunks(rows, lines)
    labels = {hunk[0].label for hunk in hunks} - {None}
    has_revisions = all(label and AT_REVISION.fullmatch(label) for label in labels)
    return [part for hunk in hunks for part in _piece(hunk, has_revisions).cut_before([])]


def located_hunks(lines: Sequence[str]) -> list[Piece]:
    """The hunks of search output that stands among other text, where only paths with line numbers show that it is."""
    pieces = grep_hunks(lines)
    return pieces if any(piece.origin and piece.origin.lines for piece in pieces) else []


def _leaves_prefixes(lines: Sequence[str], pieces: Sequence[Piece]) -> bool:
    """Whether the lines have separators, and most still start with a number or a path and a number after reading."""
    if not any(map(is_separator, lines)):
        return False
    kept = [line for piece in pieces for line in piece.lines] or lines
    return 2 * sum(bool(_MARKED.match(line)) for line in kept) > len(kept) and not any(each.origin for each in pieces)


def _rows(lines: Sequence[str]) -> list[Row]:
    """The lines that are not blank, less a terminal's colours, the program's reports and the command above them."""
    plain = enumerate(uncoloured(lines), 1)
    rows = [(place, line) for place, line in plain if line.strip() and not _REPORT.fullmatch(line.rstrip())]
    return rows[1:] if rows and is_command(rows[0][1]) else rows


def _unmarked_hunks(rows: Sequence[Row], lines: Sequence[str]) -> _Hunks:
    """The hunks of output whose lines stand bare. Only a heading, separators or colours tell it from a dump."""
    coloured = any(COLOURED_MATCH.search(line) for line in lines if "\x1b" in line and not _LISTED.match(line))
    if not (coloured or headed.is_heading(rows[0][1]) or has_separator(rows)):
        return []
    blank = [(place, lines[place - 1]) for place in range(rows[0][0], rows[-1][0]) if not lines[place - 1].strip()]
    rows = sorted((place, without_colours(line) if coloured else line) for place, line in [*rows, *blank])
    return (
        headed.parse_headed_hunks(rows)
        or headed.parse_separated_hunks(rows)
        or (headed.hunks(rows, None) if coloured else [])
    )


def _marked_hunks(rows: Sequence[Row]) -> _Hunks:
    """The hunks of output that has a mark at the start of every line."""
    if sum(line[0].isspace() for _, line in rows) > len(rows) * _MOST_REMARKS:
        return []
    rows = [(place, line) for place, line in rows if not is_command(line) and not _COMPLAINT.match(line)]
    return (
        _as_hunks(rows, prefixed.nul_separated(rows))
        or _as_hunks(rows, prefixed.numbered(rows))
        or _as_hunks(rows, *headed.parse_numbered_hits(rows))
        or _as_hunks(rows, prefixed.unnumbered(rows))
    )


def _as_hunks(rows: Sequence[Row], hits: list[Hit], headings: Collection[int] = ()) -> _Hunks:
    """The hunks, if the hits account for the seed. A few lines that someone added become hunks of their own."""
    if not hits:
        return []
    read = {*headings, *(hit.place for hit in hits)}
    remarks = [Hit(place, None, None, line) for place, line in rows if place not in read and not is_separator(line)]
    # A lone backtick makes such lines a raw string in a dump.
    may_be_a_string = any(remark.text.count("`") % 2 for remark in remarks)
    if may_be_a_string or len(remarks) > len(hits) * _most_remarks(hits, remarks):
        return []
    hits = _without_columns(hits)
    if is_prose(hits):
        return []
    has_context = has_separator(rows) or not all(hit.matched and hit.text for hit in hits)
    return _grouped(sorted(hits + remarks), rows, has_context)


def _grouped(hits: Sequence[Hit], rows: Sequence[Row], has_context: bool) -> _Hunks:
    """The hits in hunks: runs that stand together in their file, with no separator among them."""
    separators = {place for place, line in rows if is_separator(line)}
    hunks: _Hunks = []
    for hit in hits:
        last = hunks[-1][-1] if hunks and hit.place - 1 not in separators else None
        if last and hit.number and hit[1:] == last[1:]:
            continue  # --vimgrep repeats a line for each match in it
        if last and _follows(last, hit, has_context):
            hunks[-1].append(hit)
        else:
            hunks.append([hit])
    return hunks


def _most_remarks(hits: Sequence[Hit], remarks: Sequence[Hit]) -> float:
    """How many remarks to allow for each hit: more where paths and numbers make it sure that these are hits."""
    are_in_sources = all(label and language_of_path(label) for label in {hit.label for hit in hits})
    if not are_in_sources or any(_MARKED.match(remark.text) for remark in remarks):
        return _MOST_REMARKS
    return 1 if hits[0].number else 0.5


def _follows(last: Hit, hit: Hit, has_context: bool) -> bool:
    """Whether a hit stands right below the last one in the same file."""
    if hit.label != last.label:
        return False
    if hit.number or last.number:
        return last.number is not None and hit.number == last.number + 1
    # Without numbers or context, nothing says that two matches stand together in their file.
    return hit.place == last.place + 1 and (has_context or hit.label is None)


def _without_columns(hits: list[Hit]) -> list[Hit]:
    """The hits without the column numbers that `--column` puts before their text."""
    columns = {hit.place: _COLUMN.match(hit.text) for hit in hits if hit.matched and hit.number}
    # git grep -z marks matches and context alike, and a NUL cannot be text.
    everywhere = all(columns.values())
    return [
        hit._replace(text=hit.text[column.end() :])
        if (column := columns.get(hit.place)) and (everywhere or "\0" in column[0])
        else hit
        for hit in hits
    ]


def _piece(hunk: list[Hit], has_revisions: bool) -> Piece:
    """A hunk as a piece, with its origin if the search printed a path."""
    first = hunk[0]
    lines = [hit.text.removeprefix("\ufeff") for hit in hunk]
    places = [hit.place for hit in hunk]
    matched = frozenset(index for index, hit in enumerate(hunk) if hit.matched)
    if first.label is None:
        return Piece(lines, places, matched=matched)
    origin = origin_in(first.label, lines_from(first.number, len(hunk)), has_revision=has_revisions)
    revision = first.label.partition(":")[0] if has_revisions and not origin.commit else ""
    return Piece(lines, places, language_of_path(origin.path), origin, matched=matched, revision=revision)
