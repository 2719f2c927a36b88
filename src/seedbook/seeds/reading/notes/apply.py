"""Applies notes to their seed: first its cuts, then each excerpt's title, origin and notes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import yaml

from seedbook.base.core.forges import parse_origin
from seedbook.base.core.model import Excerpt, Note
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.notes.line_links import mistaken_lines
from seedbook.seeds.reading.notes.parse import CUT_KEYS, CutRule, ExcerptNotes, LineNote, Notes
from seedbook.seeds.reading.notes.quotes import Quotable, Quote, ambiguity, slip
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
        if fault := _fault_of(rule, found, quotable):
            problems.warn(notes.path, fault, rule.quote.line)
        elif settled.setdefault(found[(rule.occurrence or 1) - 1], rule.cut) != rule.cut:
            problems.warn(notes.path, f"the cut before {rule.quote} is both forced and forbidden", rule.quote.line)
    for piece in pieces[1:]:
        first = next(place for place, line in zip(piece.places, piece.lines, strict=True) if line.strip())
        if settled.get(first) is False:
            problems.warn(notes.path, f"the cut before line {first} cannot be forbidden: the seed itself marks it")
            del settled[first]
    return settled


def _fault_of(rule: CutRule, found: list[int], seed: Quotable) -> str | None:
    """Why a rule does not pick one of the lines at which its quote was found. None if it does."""
    if not found:
        return slip(rule.quote, seed.find, "the seed")[0]
    if not rule.occurrence:
        return ambiguity(rule.quote, found, "the seed") if len(found) > 1 else None
    return f"{rule.quote} has no occurrence {rule.occurrence} in the seed" if rule.occurrence > len(found) else None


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
    """A quote's lines as one string of YAML, in double quotes."""
    return yaml.safe_dump("\n".join(parts), default_style='"', allow_unicode=True, width=sys.maxsize).rstrip()


class _QuotableExcerpts:
    """The excerpts of a seed, in which the first quote under each heading is looked up."""

    def __init__(self, excerpts: Sequence[Excerpt]) -> None:
        self._quotable = Quotable([line for excerpt in excerpts for line in excerpt.lines])
        self.owners = [index for index, excerpt in enumerate(excerpts) for _ in excerpt.lines]
        """For each of their lines, the index of its excerpt."""
        self.seed_lines = [each.seed_lines[0] + index for each in excerpts for index in range(len(each.lines))]

    def find(self, parts: Sequence[str]) -> list[int]:
        """The index of each line at which the quote starts, and stays within one excerpt."""
        return [at for at in self._quotable.find(parts) if self.owners[at] == self.owners[at + len(parts) - 1]]


def attach_notes(
    notes: Notes, excerpts: Sequence[Excerpt], problems: Problems, forges: Mapping[str, str]
) -> list[Excerpt]:
    """The excerpts, with what was written for each. What fits none is among the problems."""
    noted, quotable = list(excerpts), _QuotableExcerpts(excerpts)
    for unheaded in notes.unheaded_quotes:
        if quotable.find(unheaded.parts):
            cause = "this quote of the code is in the introduction; to pick an excerpt, put a `## Title` above it"
            problems.warn(notes.path, cause, unheaded.line)
    taken: dict[int, ExcerptNotes] = {}
    for section in notes.sections:
        starts = quotable.find(section.quote.parts)
        index = _pick(section.quote, [quotable.owners[at] for at in starts], excerpts, taken)
        if index is None:
            matches = [quotable.seed_lines[at] for at in starts]
            problems.warn(notes.path, *_mismatch(section.quote, matches, quotable.find, "the seed's excerpts"))
            continue
        first = taken.setdefault(index, section)
        if first.title != section.title:
            problems.warn(notes.path, f"the heading at line {first.line} is about the same excerpt", section.line)
        excerpt = noted[index]
        if section.origin and excerpt.origin_from != "notes":
            excerpt = replace(excerpt, origin=parse_origin(section.origin, forges), origin_from="notes")
        written = _notes_under(section, excerpt, notes.path, problems)
        _warn_of_mistaken_lines(section, excerpt, notes, problems)
        noted[index] = replace(excerpt, title=first.title or excerpt.title, notes=(*excerpt.notes, *written))
    return noted


def _pick(
    quote: Quote, holders: list[int], excerpts: Sequence[Excerpt], taken: Mapping[int, ExcerptNotes]
) -> int | None:
    """The excerpt meant, of those that hold the quote. Even one that is repeated, or part of another, can be picked."""
    if len({excerpts[index].id for index in holders}) > 1:
        holders = [index for index in dict.fromkeys(holders) if Quote.of(excerpts[index].lines, quote.line) == quote]
    return next((index for index in holders if index not in taken), holders[0] if holders else None)


def _mismatch(
    quote: Quote, seed_lines: Sequence[int], find: Callable[[Sequence[str]], list[int]], where: str
) -> tuple[str, int]:
    """Why a quote that matches at these lines, none or several, picks nothing; and the line of the notes to blame."""
    if seed_lines:
        return ambiguity(quote, seed_lines, where), quote.line
    cause, index = slip(quote, find, where)
    return cause, quote.line + index


def _notes_under(section: ExcerptNotes, excerpt: Excerpt, path: Path, problems: Problems) -> list[Note]:
    """What is written under one heading: on all of the excerpt, and on the lines of each later quote."""
    written = [Note(section.markdown), *(_on_lines(remark, excerpt, path, problems) for remark in section.remarks)]
    leads_in = len(written) == 2 and written[0].markdown.endswith(":")
    if written[-1].lines and not written[-1].markdown and written[-2].markdown and not leads_in:
        cause = "nothing stands under this quote; a note goes below the lines that it is about"
        problems.warn(path, cause, section.remarks[-1].quote.line)
    return [note for note in written if note.markdown]


def _on_lines(remark: LineNote, excerpt: Excerpt, path: Path, problems: Problems) -> Note:
    """The note on the lines that its quote picks; or on the whole excerpt, with a warning."""
    quote, quotable = remark.quote, Quotable(excerpt.lines)
    starts = quotable.find(quote.parts)
    if len(starts) == 1:
        return Note(remark.markdown, (starts[0] + 1, starts[0] + len(quote.parts)))
    matches = [excerpt.seed_lines[0] + start for start in starts]
    problems.warn(path, *_mismatch(quote, matches, quotable.find, "this excerpt"))
    # The note is kept, with the lines that it speaks of.
    return Note("".join(f">     {part}\n" for part in quote.parts) + "\n" + remark.markdown)


def _warn_of_mistaken_lines(section: ExcerptNotes, excerpt: Excerpt, notes: Notes, problems: Problems) -> None:
    """Warns of each link under one heading that is meant for lines of its excerpt, and misses them."""
    markdown = "\n".join([section.markdown, *(remark.markdown for remark in section.remarks)])
    for address, line in notes.links:
        is_its_own = section.line <= line <= section.last_line and address.startswith("#")
        if is_its_own and (cause := mistaken_lines(address, excerpt, markdown)):
            problems.warn(notes.path, cause, line)
