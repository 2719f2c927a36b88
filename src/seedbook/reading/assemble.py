"""Splits a seed into excerpts in the way that its shape calls for, and applies its notes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from seedbook.core.identity import excerpt_id
from seedbook.core.model import Excerpt, Gap, Origin, Seed, Shape
from seedbook.core.problems import Problems
from seedbook.reading.declarations import declaration_starts
from seedbook.reading.grep.reader import leaves_prefixes, read_grep
from seedbook.reading.markdown.article import MARKDOWN_SUFFIXES, read_article
from seedbook.reading.notes.apply import attach_notes, settled_cuts
from seedbook.reading.pieces import Piece
from seedbook.reading.sources import Source
from seedbook.splitting.cuts import find_gaps
from seedbook.splitting.language import language_of

_UNREAD_SEARCH = "this looks like search output, but not all of one form, so its prefixes stay in the code; divide it"
_AT_THE_LIMIT = "the excerpt above is as large as one may be"


def assemble(
    source: Source, problems: Problems, forges: Mapping[str, str], checkout_cuts: Mapping[int, bool] | None = None
) -> Seed:
    """`checkout_cuts` says, for lines of a dump, whether there is a cut before each. The notes overrule it."""
    seed = _split(source, problems, checkout_cuts or {})
    if not (notes := source.notes):
        return seed
    return replace(
        seed,
        excerpts=tuple(attach_notes(notes, seed.excerpts, problems, forges)),
        title=notes.title or seed.title,
        introduction="\n\n".join(filter(None, [notes.introduction, seed.introduction])),
        notes_by=notes.by,
    )


def _split(source: Source, problems: Problems, checkout_cuts: Mapping[int, bool]) -> Seed:
    suffix = source.path.suffix.lower()
    if suffix == ".go" and (starts := declaration_starts(source.lines)) is not None:
        return _go_file(source, starts, problems)
    if suffix in MARKDOWN_SUFFIXES:
        article = read_article(source.lines)
        for cause, line in article.mistakes:
            problems.warn(source.path, cause, line)
        if article.pieces:
            seed = _marked(source, "markdown", article.pieces, problems)
            return replace(seed, title=article.title, introduction=article.introduction)
        source = replace(source, lines=tuple(article.lines))
    hunks = read_grep(source.lines)
    if leaves_prefixes(source.lines, hunks):
        problems.warn(source.path, _UNREAD_SEARCH)
    return _marked(source, "grep", hunks, problems) if hunks else _dump(source, problems, checkout_cuts)


def _dump(source: Source, problems: Problems, by_checkout: Mapping[int, bool]) -> Seed:
    whole = _whole(source)
    by_notes = settled_cuts(source.notes, [whole], problems)
    settled = {**by_checkout, **by_notes}
    gaps = tuple(
        replace(gap, settled_by="notes" if gap.line in by_notes else "checkout") if gap.line in settled else gap
        for gap in find_gaps(source.lines, settled)
    )
    return _seed(source, "dump", whole.cut_before(gap.line - 1 for gap in gaps if gap.cut), gaps)


def _go_file(source: Source, starts: Sequence[int], problems: Problems) -> Seed:
    whole = replace(_whole(source), language="go", origin=Origin(source.name, (1, len(source.lines))))
    settled = settled_cuts(source.notes, [whole], problems)
    cuts = dict.fromkeys(starts, True) | settled
    return _seed(source, "go", whole.cut_before(line - 1 for line in sorted(cuts) if cuts[line]), _noted(settled))


def _marked(source: Source, shape: Shape, pieces: Sequence[Piece], problems: Problems) -> Seed:
    """A seed that marks its own pieces. The notes can cut them further, but cannot join them."""
    settled = settled_cuts(source.notes, pieces, problems)
    parts: list[Piece] = []
    for piece in pieces:
        if source.notes and settled.get(piece.places[0]) is False:
            cause = f"the cut before line {piece.places[0]} cannot be forbidden: the seed itself marks it"
            problems.warn(source.notes.path, cause)
            del settled[piece.places[0]]
        parts += piece.cut_before(index for index, place in enumerate(piece.places) if settled.get(place))
    return _seed(source, shape, parts, _noted(settled))


def _whole(source: Source) -> Piece:
    return Piece(source.lines, range(1, len(source.lines) + 1))


def _noted(settled: Mapping[int, bool]) -> list[Gap]:
    return [Gap(line, cut, doubtful=False, reasons=(), settled_by="notes") for line, cut in settled.items()]


def _seed(source: Source, shape: Shape, pieces: Iterable[Piece], gaps: Iterable[Gap]) -> Seed:
    gap_at = {gap.line: gap for gap in gaps}
    parts: list[Piece] = []
    for piece in pieces:
        first, *rest = piece.within_limits()
        parts += first, *rest
        gap_at |= {part.places[0]: Gap(part.places[0], True, False, (_AT_THE_LIMIT,)) for part in rest}
    excerpts = tuple(
        Excerpt(
            id=excerpt_id(piece.lines),
            seed=source.name,
            seed_lines=(piece.places[0], piece.places[-1]),
            lines=tuple(piece.lines),
            language=piece.language or language_of(piece.lines),
            origin=piece.origin,
            origin_from="seed" if piece.origin else None,
            title=piece.title,
            notes=piece.notes,
        )
        for piece in parts
    )
    return Seed(source.name, shape, source.lines, excerpts, tuple(gap_at[line] for line in sorted(gap_at)))
