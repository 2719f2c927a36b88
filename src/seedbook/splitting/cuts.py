"""Where one excerpt of a dump ends and the next begins."""

import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from seedbook.golang.opening import is_whole_file
from seedbook.model import Gap
from seedbook.splitting.blocks import Block, block_spans, read_blocks
from seedbook.splitting.evidence import BACKGROUND, CONFLICT, Evidence, gather
from seedbook.splitting.lengths import rescore
from seedbook.splitting.term import search_term

# Scores are the log-odds of a cut.
_LEANING = 0.6
"""A missed cut spoils two excerpts, and a false one only one."""
_DOUBTFUL = 2.0
_SETTLED = 100.0
_WORTH_A_MENTION = 0.4
_MOST_REASONS = 3

Reason = tuple[float, str]


@cache
def weights() -> dict[str, float]:
    """What each phrase of evidence adds to a gap's score."""
    table: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_bytes())
    return table


def find_gaps(lines: Sequence[str], settled: Mapping[int, bool]) -> tuple[Gap, ...]:
    """A gap at each line that follows a blank one, and at each line that `settled` says to cut before or not."""
    if is_whole_file(lines):
        starts = [span.start + 1 for span in block_spans(lines)]
        found = [Gap(line, False, False, ("the seed is one complete Go file",)) for line in starts[1:]]
    else:
        found = list(_weigh(read_blocks(lines, {line for line, cut in settled.items() if cut}), settled))
    gaps = {gap.line: gap for gap in found} | {line: Gap(line, cut, False, ()) for line, cut in settled.items()}
    return tuple(gaps[line] for line in sorted(gaps))


def _weigh(blocks: Sequence[Block], settled: Mapping[int, bool]) -> Iterator[Gap]:
    if len(blocks) < 2:
        return
    scores, reasons = [], []
    for block, evidence in zip(blocks[1:], gather(blocks), strict=True):
        score, found = _score(evidence)
        scores.append(score if block.start not in settled else _SETTLED if settled[block.start] else -_SETTLED)
        reasons.append(found)
    for block, alone, score, found in zip(blocks[1:], scores, _in_context(blocks, scores), reasons, strict=True):
        # Beyond this a change says nothing: the score was sure already.
        change = score - alone if abs(alone) < 2 * _DOUBTFUL or score * alone < 0 else 0
        found.append((change, f"{'a cut' if change > 0 else 'no cut'} makes the excerpts more like the seed's others"))
        doubtful = abs(score) < _DOUBTFUL
        yield Gap(block.start, score > 0, doubtful, _explain(found, score > 0, doubtful))


def _score(evidence: Evidence) -> tuple[float, list[Reason]]:
    """The score that a gap's own evidence gives, and the parts of it that are worth telling."""
    table = weights()
    facts = {phrase: table.get(phrase, 0) for phrase in evidence.facts}
    words = sum(table.get(phrase, 0) * amount for phrase, amount in evidence.measures.items())
    score = _LEANING + sum(facts.values()) + words
    if CONFLICT in facts:
        return score, [
            (facts[CONFLICT] + weight, phrase) for phrase, weight in facts.items() if phrase not in BACKGROUND
        ]
    reasons = [(weight, phrase) for phrase, weight in facts.items() if phrase not in BACKGROUND]
    reasons.append((words, "the two sides share " + ("few names" if words > 0 else "telling names")))
    return score, reasons


def _in_context(blocks: Sequence[Block], scores: Sequence[float]) -> list[float]:
    texts = ["\n".join(line.text for line in block.lines) for block in blocks]
    starts = [0, *(index for index, score in enumerate(scores, 1) if score > 0), len(blocks)]
    term = search_term([texts[first:last] for first, last in pairwise(starts)]) or ""
    lines = [len(block.lines) + 1 for block in blocks]
    characters = [sum(line.indent + len(line.text) + 1 for line in block.lines) + 1 for block in blocks]
    return rescore(scores, (lines, characters), [term.lower() in text.lower() for text in texts])


def _explain(reasons: Sequence[Reason], cut: bool, doubtful: bool) -> tuple[str, ...]:
    """The strongest reasons for the decision and, if it was close, the strongest against."""
    ranked = sorted(((weight if cut else -weight, phrase) for weight, phrase in reasons), reverse=True)
    told = [phrase for weight, phrase in ranked[:_MOST_REASONS] if weight >= _WORTH_A_MENTION]
    told = told or ["little joins the two sides" if cut else "little parts the two sides"]
    weight, phrase = ranked[-1]
    return (*told, f"but {phrase}") if doubtful and weight <= -_WORTH_A_MENTION else tuple(told)
