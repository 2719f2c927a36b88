"""Gives each excerpt the title, origin and notes that were written for it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from seedbook.core.forges import parse_origin
from seedbook.core.model import Excerpt, Note
from seedbook.core.problems import Problems
from seedbook.reading.notes import Notes, Remark, Section
from seedbook.reading.quotes import Quotable, Quote, mismatch


def attach_notes(
    notes: Notes, excerpts: Sequence[Excerpt], problems: Problems, forges: Mapping[str, str]
) -> list[Excerpt]:
    noted = list(excerpts)
    quotable = Quotable([line for excerpt in excerpts for line in excerpt.lines])
    owners = [index for index, excerpt in enumerate(excerpts) for _ in excerpt.lines]
    taken: dict[int, Section] = {}
    for section in notes.sections:
        quote = section.quote
        starts = [at for at in quotable.find(quote.parts) if owners[at] == owners[at + len(quote.parts) - 1]]
        holders = list(dict.fromkeys(owners[at] for at in starts))
        index = _pick(quote, holders, excerpts, taken)
        if index is None:
            where = [excerpts[holder].seed_lines[0] for holder in holders]
            problems.warn(notes.path, mismatch(quote, where, "the seed's excerpts"), quote.line)
            continue
        if (earlier := taken.setdefault(index, section)) is not section:
            problems.warn(notes.path, f"the heading at line {earlier.line} is about the same excerpt", section.line)
        excerpt = noted[index]
        if section.origin and excerpt.origin_from != "notes":
            excerpt = replace(excerpt, origin=parse_origin(section.origin, forges), origin_from="notes")
        written = [Note(section.markdown), *(_on_lines(remark, excerpt, notes, problems) for remark in section.remarks)]
        noted[index] = replace(
            excerpt,
            title=earlier.title or excerpt.title,
            notes=(*excerpt.notes, *(note for note in written if note.markdown)),
        )
    return noted


def _pick(quote: Quote, holders: list[int], excerpts: Sequence[Excerpt], taken: Mapping[int, Section]) -> int | None:
    """The excerpt meant, of those that hold the quote. Even one that is repeated, or part of another, can be picked."""
    if len({excerpts[index].id for index in holders}) > 1:
        holders = [index for index in holders if Quote.of(excerpts[index].lines, quote.line) == quote]
    return next((index for index in holders if index not in taken), holders[0] if holders else None)


def _on_lines(remark: Remark, excerpt: Excerpt, notes: Notes, problems: Problems) -> Note:
    quote = remark.quote
    starts = Quotable(excerpt.lines).find(quote.parts)
    if len(starts) == 1:
        return Note(remark.markdown, (starts[0] + 1, starts[0] + len(quote.parts)))
    where = [excerpt.seed_lines[0] + start for start in starts]
    problems.warn(notes.path, mismatch(quote, where, "this excerpt"), quote.line)
    # The note is kept, with the lines that it speaks of.
    return Note("".join(f">     {part}\n" for part in quote.parts) + "\n" + remark.markdown)
