"""Makes a seed of a source: reads it by its shape, cuts its pieces into excerpts, and applies its notes."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Gap, Seed
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.diff.reader import read_diff
from seedbook.seeds.reading.gofile import read_concatenation, read_go_file
from seedbook.seeds.reading.grep.reader import hits_among_text, read_grep
from seedbook.seeds.reading.joined import read_named_files
from seedbook.seeds.reading.languages import language_of_path
from seedbook.seeds.reading.listing import read_listing
from seedbook.seeds.reading.markdown.article import misnamed_document, read_article
from seedbook.seeds.reading.notes.apply import attach_notes, settled_cuts
from seedbook.seeds.reading.pieces import Contents, Doubt, Piece, Reader
from seedbook.seeds.reading.repomix import escaped_pack
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.reading.spaces import with_plain_spaces
from seedbook.seeds.reading.terminal import has_doubtful_colour
from seedbook.seeds.splitting.cuts import find_gaps
from seedbook.seeds.splitting.language import language_of

READERS: Sequence[Reader] = (
    read_go_file,
    read_named_files,
    read_article,
    read_diff,
    read_grep,
    read_listing,
    read_concatenation,
)
"""The first that knows a seed's shape reads it. A seed that none knows is a dump."""

_PLAINLY_GO = re.compile(r"^func [\w(].*\{$|\berr != nil\b")
_DOUBTFUL_COLOUR = "a colour code here may be the terminal's or the file's own; save the output with --color=never"
_AT_THE_LIMIT = "the excerpt above is as large as one may be"


def assemble(
    source: Source, problems: Problems, forges: Mapping[str, str], checkout_cuts: Mapping[int, bool] | None = None
) -> Seed:
    """Reads a source, cuts it into excerpts and applies its notes.

    `checkout_cuts` says, for lines of a dump, whether there is a cut before each. The notes overrule it.
    """
    lines, notes = tuple(with_plain_spaces(source.lines)), source.notes
    contents = _read_by_shape(source, lines, problems)
    by_notes = settled_cuts(notes, contents.pieces, problems)
    if contents.shape == "dump":
        lines = tuple(contents.pieces[0].lines)
        gaps = _gaps_of_dump(lines, by_notes, checkout_cuts or {})
    else:
        gaps = [Gap(line, cut, doubtful=False, reasons=(), settled_by="notes") for line, cut in by_notes.items()]
    excerpts, gaps = _cut_into_excerpts(contents.pieces, gaps, source.name)
    return Seed(
        name=source.name,
        shape=contents.shape,
        lines=lines,
        excerpts=tuple(attach_notes(notes, excerpts, problems, forges) if notes else excerpts),
        gaps=tuple(gaps),
        title=(notes and notes.title) or contents.title,
        introduction="\n\n".join(filter(None, [notes.introduction if notes else "", contents.introduction])),
        notes_by=notes.by if notes else None,
        as_saved=source.lines,
    )


def _read_by_shape(source: Source, lines: Sequence[str], problems: Problems) -> Contents:
    """What the first reader that knows the seed's shape makes of it. `lines` are the source's, with plain spaces."""
    # In a document, only the blocks of code lose their no-break spaces.
    readings = (read(source.lines if read is read_article else lines, source.name) for read in READERS)
    contents = next(filter(None, readings), None) or _dump(lines, source.name)
    for doubt in (*contents.doubts, *escaped_pack(lines), *islice(_colour_doubts(lines, contents), 1)):
        report = problems.warn if doubt.is_mistake else problems.notice
        report(source.path, doubt.cause, doubt.line)
    return contents


def _cut_into_excerpts(pieces: Iterable[Piece], gaps: Sequence[Gap], seed: str) -> tuple[list[Excerpt], list[Gap]]:
    """The excerpts that these gaps part; and the gaps in order, with one more wherever an excerpt got too large."""
    gap_at = {gap.line: gap for gap in gaps}
    excerpts: list[Excerpt] = []
    for piece in _cut(pieces, {gap.line: gap.cut for gap in gaps}):
        parts = list(piece.within_limits())
        gap_at |= {part.places[0]: Gap(part.places[0], True, False, (_AT_THE_LIMIT,)) for part in parts[1:]}
        excerpts += (_excerpt(part, seed) for part in parts)
    return excerpts, [gap_at[line] for line in sorted(gap_at)]


def _dump(lines: Sequence[str], name: str) -> Contents:
    """A dump, in the language that its name tells. Plain Go stays Go, since a name such as `k8s.io` tells nothing."""
    language = language_of_path(name)
    if language in ("go", "text", "markdown") or any(map(_PLAINLY_GO.search, lines if language else ())):
        language = None
    doubts = [*misnamed_document(lines), *hits_among_text(lines)]
    return Contents("dump", [replace(Piece.of(lines), language=language)], doubts=doubts)


def _colour_doubts(lines: Sequence[str], contents: Contents) -> Iterator[Doubt]:
    """A warning for each line of a program's output that has a colour code of uncertain source."""
    for piece in contents.pieces:
        program = "diff" if piece.hunk else "listing" if contents.shape == "listing" else "search"
        for place, line in zip(piece.places, piece.lines, strict=True):
            printed, text = lines[place - 1] if line else "", line[bool(piece.hunk) :]
            # What `add` wrote has no colours but the file's.
            is_settled = printed == text or ("\x1b" in text and piece.origin and piece.origin.commit)
            if "\x1b" in printed and not is_settled and has_doubtful_colour(printed, text, program):
                yield Doubt(_DOUBTFUL_COLOUR, place)


def _gaps_of_dump(lines: Sequence[str], by_notes: Mapping[int, bool], by_checkout: Mapping[int, bool]) -> list[Gap]:
    """Each gap of a dump, as the notes settle it, or else a checkout, or else the splitter."""
    settled = {**by_checkout, **by_notes}
    return [
        replace(gap, settled_by="notes" if gap.line in by_notes else "checkout") if gap.line in settled else gap
        for gap in find_gaps(lines, settled)
    ]


def _cut(pieces: Iterable[Piece], cuts: Mapping[int, bool]) -> Iterable[Piece]:
    """The pieces, cut before the lines that `cuts` names, and at their own cuts unless it forbids those."""
    for piece in pieces:
        yield from piece.cut_before(at for at, place in enumerate(piece.places) if cuts.get(place, place in piece.cuts))


def _excerpt(piece: Piece, seed: str) -> Excerpt:
    """The excerpt that a finished piece becomes, with its ID and its language."""
    return Excerpt(
        id=excerpt_id(piece.lines),
        seed=seed,
        seed_lines=(piece.places[0], piece.places[-1]),
        lines=tuple(piece.lines),
        language=piece.language or language_of(piece.lines),
        origin=piece.origin,
        origin_from="seed" if piece.origin else None,
        title=piece.title,
        notes=piece.notes,
        matched=tuple(sorted(index + 1 for index in piece.matched)),
        hunk=piece.hunk,
        revision=piece.revision,
    )
