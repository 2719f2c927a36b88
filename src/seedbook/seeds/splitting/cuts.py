"""Where one excerpt of a dump ends and the next begins.

One complete Go file stays whole. Any other dump goes through three steps:

1. paragraphs.py reads each stretch between blank lines as code, a block comment, a raw string or prose.
2. evidence.py finds the clues at each gap, and the sum of their weights is the log-odds of a cut.
3. lengths.py weighs those scores together, since a code search gives excerpts of about one size that hold its term.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import islice, pairwise

from seedbook.base.core.model import Gap
from seedbook.base.golang.opening import is_whole_file
from seedbook.seeds.splitting.evidence import CONFLICT, Evidence, EvidenceFinder
from seedbook.seeds.splitting.lengths import rescore
from seedbook.seeds.splitting.paragraphs import Paragraph, paragraph_spans, read_paragraphs
from seedbook.seeds.splitting.phrases import is_worth_telling, worded
from seedbook.seeds.splitting.term import search_term

# Scores are the log-odds of a cut.
_BIAS = 0.8
"""Favours cutting, since a missed cut spoils two excerpts and a false one only one."""
_DOUBTFUL = 2.5
_CLEARLY_JOINED = -4.0
"""A gap that scores less is not worth scoring again."""
_LIKELY = 1.0
_CLEARLY_CUT = 3.5
"""Where a gap's own evidence gives more, odd lengths can make its cut doubtful but cannot undo it."""
_SETTLED = 100.0
_WORTH_A_MENTION = 0.4
_MOST_REASONS = 3
_LIKE_THE_REST = "a cut gives excerpts like the seed's others"
_UNLIKE_THE_REST = "a cut would give an excerpt unlike the seed's others"

Reason = tuple[float, str]

WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_bytes())
"""What each clue adds to a gap's score."""


def find_gaps(lines: Sequence[str], settled: Mapping[int, bool]) -> tuple[Gap, ...]:
    """A gap at each line that follows a blank one, and at each line that `settled` says to cut before or not."""
    unsettled = [span.start + 1 for span in islice(paragraph_spans(lines), 1, None) if span.start + 1 not in settled]
    if not unsettled or is_whole_file(lines):
        found = [Gap(line, False, False, ("the seed is one complete Go file",)) for line in unsettled]
    else:
        found = list(_weigh(read_paragraphs(lines, {line for line, cut in settled.items() if cut}), settled))
    gaps = {gap.line: gap for gap in found} | {line: Gap(line, cut, False, ()) for line, cut in settled.items()}
    return tuple(gaps[line] for line in sorted(gaps))


def _weigh(paragraphs: Sequence[Paragraph], settled: Mapping[int, bool]) -> Iterator[Gap]:
    """Decides each gap that is not settled."""
    scores, reasons = zip(*_score_all(paragraphs, settled), strict=True)
    for paragraph, alone, score, found in zip(
        paragraphs[1:], scores, _with_lengths(paragraphs, scores), reasons, strict=True
    ):
        if paragraph.start in settled:
            continue
        if alone > _CLEARLY_CUT:
            score = max(score, _BIAS)
        if abs(alone) < _DOUBTFUL or abs(score) < _DOUBTFUL:
            found.append((score - alone, _LIKE_THE_REST if score > alone else _UNLIKE_THE_REST))
        doubtful = abs(score) < _DOUBTFUL
        yield Gap(paragraph.start, score > 0, doubtful, _explain(found, score > 0, doubtful))


def _score_all(paragraphs: Sequence[Paragraph], settled: Mapping[int, bool]) -> list[tuple[float, list[Reason]]]:
    """Each gap's score and reasons. A gap near a likelier cut is scored again, without the lines beyond that."""
    finder = EvidenceFinder(paragraphs)
    gaps = range(1, len(paragraphs))
    known = {
        gap: _SETTLED if settled[paragraphs[gap].start] else -_SETTLED
        for gap in gaps
        if paragraphs[gap].start in settled
    }
    scored = {gap: (known[gap], []) if gap in known else _score(finder.evidence(gap)) for gap in gaps}
    reaches = {gap: finder.reach(gap) for gap in gaps if _CLEARLY_JOINED < scored[gap][0] < _CLEARLY_CUT}
    for gap in sorted(gaps, key=lambda gap: -scored[gap][0]):
        if gap in reaches and reaches[gap] != finder.reach(gap):
            scored[gap] = _score(finder.evidence(gap))
        if scored[gap][0] > _LIKELY:
            finder.assume_cut(gap)
    return list(scored.values())


def _score(evidence: Evidence) -> tuple[float, list[Reason]]:
    """The score that a gap's own evidence gives, and the parts of it that are worth telling."""
    facts = {clue: WEIGHTS.get(clue, 0) for clue in evidence.facts}
    words = sum(WEIGHTS.get(clue, 0) * amount for clue, amount in evidence.measures.items())
    shared = facts.get(CONFLICT, 0)
    reasons = [(shared + weight, worded(clue)) for clue, weight in facts.items() if is_worth_telling(clue)]
    reasons.append((words, "the two sides share " + ("few names" if words > 0 else "telling names")))
    return _BIAS + sum(facts.values()) + words, reasons


def _with_lengths(paragraphs: Sequence[Paragraph], scores: Sequence[float]) -> list[float]:
    """The scores, corrected by how long the excerpts would be and whether they would hold the search term."""
    texts = ["\n".join(line.text for line in paragraph.lines) for paragraph in paragraphs]
    starts = [0, *(index for index, score in enumerate(scores, 1) if score > 0), len(paragraphs)]
    term = search_term([texts[first:last] for first, last in pairwise(starts)]) or ""
    lines = [len(paragraph.lines) + 1 for paragraph in paragraphs]
    characters = [sum(line.indent + len(line.text) + 1 for line in paragraph.lines) + 1 for paragraph in paragraphs]
    return rescore(scores, (lines, characters), [term.lower() in text.lower() for text in texts])


def _explain(reasons: Sequence[Reason], cut: bool, doubtful: bool) -> tuple[str, ...]:
    """The strongest reasons for the decision and, if it was close, the strongest against."""
    ranked = sorted(((weight if cut else -weight, phrase) for weight, phrase in reasons), reverse=True)
    told = [phrase for weight, phrase in ranked[:_MOST_REASONS] if weight >= _WORTH_A_MENTION]
    told = told or ["little joins the two sides" if cut else "little parts the two sides"]
    weight, phrase = ranked[-1]
    return (*told, f"but {phrase}") if doubtful and weight <= -_WORTH_A_MENTION else tuple(told)
