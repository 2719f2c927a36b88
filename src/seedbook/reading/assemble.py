"""Splits a seed into excerpts, and applies its notes."""

from collections.abc import Mapping
from dataclasses import replace

from seedbook.identity import excerpt_id
from seedbook.model import Excerpt, Gap, Note, Seed
from seedbook.problems import Problems
from seedbook.reading.attach import attach_notes
from seedbook.reading.pieces import Piece
from seedbook.reading.settling import settled_cuts
from seedbook.reading.sources import Source
from seedbook.splitting.cuts import find_gaps
from seedbook.splitting.language import language_of


def assemble(
    source: Source, problems: Problems, forges: Mapping[str, str], checkout_cuts: Mapping[int, bool] | None = None
) -> Seed:
    whole = Piece(source.lines, range(1, len(source.lines) + 1))
    gaps = _gaps(source, settled_cuts(source.notes, [whole], problems), checkout_cuts or {})
    pieces = whole.cut_before(gap.line - 1 for gap in gaps if gap.cut)
    seed = Seed(source.name, "dump", source.lines, tuple(_excerpt(source.name, piece) for piece in pieces), gaps)
    if not (notes := source.notes):
        return seed
    return replace(
        seed,
        excerpts=tuple(attach_notes(notes, seed.excerpts, problems, forges)),
        title=notes.title or seed.title,
        introduction="\n\n".join(filter(None, [notes.introduction, seed.introduction])),
        notes_by=notes.by,
    )


def _gaps(source: Source, by_notes: Mapping[int, bool], by_checkout: Mapping[int, bool]) -> tuple[Gap, ...]:
    return tuple(
        replace(gap, settled_by="notes" if gap.line in by_notes else "checkout", doubtful=False)
        if gap.line in by_notes or gap.line in by_checkout
        else gap
        for gap in find_gaps(source.lines, {**by_checkout, **by_notes})
    )


def _excerpt(seed: str, piece: Piece) -> Excerpt:
    return Excerpt(
        id=excerpt_id(piece.lines),
        seed=seed,
        seed_lines=(piece.places[0], piece.places[-1]),
        lines=tuple(piece.lines),
        language=piece.language or language_of(piece.lines),
        origin=piece.origin,
        origin_from="seed" if piece.origin else None,
        title=piece.title,
        notes=tuple(map(Note, piece.notes)),
    )
