"""What `seedbook split` shows, as segments: Rich prints those as they are, with no markup and no wrapping."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from rich.segment import Segment
from rich.style import Style

from seedbook.base.core import tokens
from seedbook.base.core.model import Gap, Seed
from seedbook.base.core.origin import Origin
from seedbook.base.core.phrases import counted, line_span
from seedbook.base.core.problems import printable
from seedbook.seeds.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.seeds.reading.notes.apply import settling_line
from seedbook.seeds.reading.notes.quotes import Quotable
from seedbook.seeds.reading.sources import NOTES_SUFFIX

MOST_OFFERS = 200
"""Each offer to settle a doubt searches the whole seed."""

_SHAPES = {
    "dump": "a dump",
    "grep": "search output",
    "go": "a whole Go file",
    "markdown": "Markdown",
    "diff": "a diff",
    "files": "files run together",
    "listing": "a listing with line numbers",
}
_BOLD, _DIM, _CUT, _DOUBT = map(Style.parse, ("bold", "dim", "green", "bold yellow"))
_COLOURS = {
    tokens.KEYWORD: Style(color="magenta"),
    tokens.TYPE: Style(color="cyan"),
    tokens.STRING: Style(color="blue"),
    tokens.COMMENT: _DIM,
}


def report(annotated: AnnotatedSeed, path: Path) -> Iterator[list[Segment]]:
    """One part for the heading, one for each excerpt with the cut above it, and one for the summary."""
    seed = annotated.seed
    doubts = [gap for gap in seed.gaps if gap.doubtful]
    quotable = Quotable(seed.lines if doubts else ())
    remarks = {gap.line: _verdict(gap) for gap in seed.gaps if gap.cut or gap.doubtful or gap.settled_by}
    for gap in doubts[:MOST_OFFERS]:
        remarks[gap.line] += _offer(gap, quotable)
    width = len(str(len(seed.lines)))

    yield _line((str(path), _BOLD), (f", read as {_SHAPES[seed.shape]}", None))
    for excerpt in annotated.excerpts:
        cut = remarks.pop(excerpt.excerpt.seed_lines[0], None)
        yield [*_line(), *(cut + _line() if cut else ()), *_heading(excerpt), *_listing(excerpt, remarks, width)]
    yield [*_line(), *_summary(seed, doubts, path), *_line()]


def _heading(annotated: AnnotatedExcerpt) -> list[Segment]:
    """The line above an excerpt: its title, lines, language, ID, origin and number of notes."""
    excerpt = annotated.excerpt
    facts = [line_span(excerpt.seed_lines), excerpt.language, excerpt.id]
    if excerpt.origin:
        facts.append(f"from {_place(excerpt.origin)}")
    if excerpt.notes:
        facts.append(counted(len(excerpt.notes), "note"))
    return _line((annotated.title, _BOLD), (f"  {', '.join(facts)}", _DIM))


def _place(origin: Origin) -> str:
    return f"{origin.path}:{origin.lines[0]}-{origin.lines[1]}" if origin.lines else origin.path


def _listing(annotated: AnnotatedExcerpt, remarks: Mapping[int, list[Segment]], width: int) -> Iterator[Segment]:
    """An excerpt's coloured lines with their numbers in the seed, each below any remarks on it."""
    for number, line in enumerate(annotated.tokens, annotated.excerpt.seed_lines[0]):
        yield from remarks.get(number, ())
        code = ((token.text.replace("\t", "    "), _COLOURS.get(token.kind)) for token in line)
        yield from _line((f"  {number:{width}} │{' ' if line else ''}", _DIM), *code)


def _verdict(gap: Gap) -> list[Segment]:
    """The line that says whether a gap is a cut, how sure that is, and why."""
    if gap.settled_by:
        what = "Cut" if gap.cut else "No cut"
        return _line((f"= {what} before line {gap.line}", _CUT), (f": settled by the {gap.settled_by}", None))
    what = "- Cut" if not gap.doubtful else "? Doubtful cut" if gap.cut else "? Near-cut"
    reasons = f": {'; '.join(gap.reasons)}" if gap.reasons else ""
    return _line((f"{what} before line {gap.line}", _DOUBT if gap.doubtful else _CUT), (reasons, None))


def _offer(gap: Gap, seed: Quotable) -> list[Segment]:
    """The two lines that a notes file takes to settle a gap: first against the splitter, then with it."""
    choices = {False: "to join:", True: "to cut: "}
    return [
        segment
        for cut in (not gap.cut, gap.cut)
        for segment in _line((f"    {choices[cut]}  ", _DIM), (settling_line(seed, gap.line, cut), None))
    ]


def _summary(seed: Seed, doubts: list[Gap], path: Path) -> list[Segment]:
    """A seed's closing lines: how many excerpts and doubts it has, and how to settle those."""
    excerpts = (counted(len(seed.excerpts), "excerpt"), _BOLD)
    if not doubts:
        return _line(excerpts, (", no doubts.", None))
    shown = ", ".join(str(gap.line) for gap in doubts[:10]) + (", …" if doubts[10:] else "")
    return [
        *_line(excerpts, (", ", None), (counted(len(doubts), "doubt"), _DOUBT), (f" (before line {shown}).", None)),
        *_line((f"Copy a line offered above into {path}{NOTES_SUFFIX}, between two lines of --- at its top.", None)),
        *(_line((f"Lines are offered for the first {MOST_OFFERS}.", None)) if doubts[MOST_OFFERS:] else ()),
    ]


def _line(*parts: tuple[str, Style | None]) -> list[Segment]:
    """One printed line, made of these styled texts with their control characters escaped."""
    return [*(Segment(text if text.isprintable() else printable(text), style) for text, style in parts), Segment.line()]
