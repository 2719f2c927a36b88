"""Applies notes to their seed: first its cuts, then each excerpt's title, origin and notes."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace

import yaml

from seedbook.base.core.forges import parse_origin
from seedbook.base.core.model import Excerpt, Note
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.notes.parse import CUT_KEYS, ExcerptNotes, LineNote, Notes
from seedbook.seeds.reading.notes.quotes import Quotable, Quote, mismatch
from seedbook.seeds.reading.pieces import Piece

_MOST_LINES = 8
_MOST_CHARACTERS = 100


def settled_cuts(notes: Notes | None, pieces: Sequence[Piece], problems: Problems) -> dict[int, bool]:
    """The seed's lines where the notes force or forbid a cut, and whether there is one before each."""
    if not notes or not notes.rules:
        return {}
    quotable = Quotable([line for piece in pieces for line in piece.lines])
    places = [place for piece in pieces for place in piece.places]
    settled: dict[int, bool] = {}
    for rule in notes.rules:
        found = [places[index] for index in quotable.find(rule.quote.parts)]
        if rule.occurrence:
            found = found[rule.occurrence - 1 : rule.occurrence]
        if len(found) != 1:
            problems.warn(notes.path, mismatch(rule.quote, found, "the seed"), rule.quote.line)
        elif settled.setdefault(found[0], rule.cut) != rule.cut:
            problems.warn(notes.path, f"the cut before {rule.quote} is both forced and forbidden", rule.quote.line)
    for piece in pieces[1:]:
        first = next(place for place, line in zip(piece.places, piece.lines, strict=True) if line.strip())
        if settled.get(first) is False:
            problems.warn(notes.path, f"the cut before line {first} cannot be forbidden: the seed itself marks it")
            del settled[first]
    return settled


def settling_line(seed: Quotable, line: int, cut: bool) -> str:
    """The line of front matter that forces or forbids a cut before this line of a dump, and no other."""
    key = next(key for key, forces in CUT_KEYS.items() if forces == cut)
    parts = [text[:_MOST_CHARACTERS].rstrip() for text in seed.lines[line - 1 : line - 1 + _MOST_LINES]]
    found = seed.find(parts[:1])
    rivals = [start for start in found if start != line - 1]
    for length in range(1, len(parts) + 1):
        if not any(seed.matches(parts[:length], start) for start in rivals) and parts[length - 1]:
            return f"{key}: [{_as_yaml(parts[:length])}]"
    return f"{key}: [{{text: {_as_yaml(parts[:1])}, occurrence: {found.index(line - 1) + 1}}}]"


def _as_yaml(parts: Sequence[str]) -> str:
    return yaml.safe_dump("\n".join(parts), default_style='"', allow_unicode=True, width=sys.maxsize).rstrip()


def attach_notes(
    notes: Notes, excerpts: Sequence[Excerpt], problems: Problems, forges: Mapping[str, str]
) -> list[Excerpt]:
    """The excerpts, with what was written for each. What fits none is among the problems."""
    noted = list(excerpts)
    quotable = Quotable([line for excerpt in excerpts for line in excerpt.lines])
    owners = [index for index, excerpt in enumerate(excerpts) for _ in excerpt.lines]
    taken: dict[int, ExcerptNotes] = {}
    for unheaded in notes.unheaded_quotes:
        if quotable.find(unheaded.parts):
            cause = "this quote of the code is in the introduction; to pick an excerpt, put a `## Title` above it"
            problems.warn(notes.path, cause, unheaded.line)
    for section in notes.sections:
        quote = section.quote
        starts = [at for at in quotable.find(quote.parts) if owners[at] == owners[at + len(quote.parts) - 1]]
        holders = list(dict.fromkeys(owners[at] for at in starts))
        index = _pick(quote, holders, excerpts, taken)
        if index is None:
            where = [excerpts[holder].seed_lines[0] for holder in holders]
            problems.warn(notes.path, mismatch(quote, where, "the seed's excerpts"), quote.line)
            continue
        if (earlier := taken.setdefault(index, section)).title != section.title:
            problems.warn(notes.path, f"the heading at line {earlier.line} is about the same excerpt", section.line)
        excerpt = noted[index]
        if section.origin and excerpt.origin_from != "notes":
            excerpt = replace(excerpt, origin=parse_origin(section.origin, forges), origin_from="notes")
        written = [Note(section.markdown), *(_on_lines(remark, excerpt, notes, problems) for remark in section.remarks)]
        leads_in = len(written) == 2 and written[0].markdown.endswith(":")
        if written[-1].lines and not written[-1].markdown and written[-2].markdown and not leads_in:
            cause = "nothing stands under this quote; a note goes below the lines that it is about"
            problems.warn(notes.path, cause, section.remarks[-1].quote.line)
        noted[index] = replace(
            excerpt,
            title=earlier.title or excerpt.title,
            notes=(*excerpt.notes, *(note for note in written if note.markdown)),
        )
    return noted


def _pick(
    quote: Quote, holders: list[int], excerpts: Sequence[Excerpt], taken: Mapping[int, ExcerptNotes]
) -> int | None:
    """The excerpt meant, of those that hold the quote. Even one that is repeated, or part of another, can be picked."""
    if len({excerpts[index].id for index in holders}) > 1:
        holders = [index for index in holders if Quote.of(excerpts[index].lines, quote.line) == quote]
    return next((index for index in holders if index not in taken), holders[0] if holders else None)


def _on_lines(remark: LineNote, excerpt: Excerpt, notes: Notes, problems: Problems) -> Note:
    quote = remark.quote
    starts = Quotable(excerpt.lines).find(quote.parts)
    if len(starts) == 1:
        return Note(remark.markdown, (starts[0] + 1, starts[0] + len(quote.parts)))
    where = [excerpt.seed_lines[0] + start for start in starts]
    problems.warn(notes.path, mismatch(quote, where, "this excerpt"), quote.line)
    # The note is kept, with the lines that it speaks of.
    return Note("".join(f">     {part}\n" for part in quote.parts) + "\n" + remark.markdown)
