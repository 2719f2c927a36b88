"""Corrects the cuts in a dump by what a checkout holds.

Every way to cut the dump has a cost, and the cheapest wins. Few excerpts cost less than many, and one that the
checkout holds less than one that it lacks. Each decision of the splitter that is overturned costs a little, so it
stands unless the checkout speaks against it, and a `}` or a licence that happens to stand somewhere does not.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from seedbook.base.core.model import Gap, Seed
from seedbook.base.core.origin import LineRange
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.line_index import LineIndex
from seedbook.base.golang.boilerplate import is_whole_declaration, share_kept, telling_word_count

FOUND = 2.0
NOT_FOUND = 4.5
"""A little more than two that are found."""
OVERTURNED = 1.0
DOUBT_OVERTURNED = 0.75
FOUND_WORD = 0.5
"""The cost of each telling word of a block that the checkout holds once, if it is left in an excerpt not found."""
FOUND_DECLARATION = FOUND + NOT_FOUND + 2 * OVERTURNED
"""The cost of leaving a whole function or type so. It equals that of cutting one out of an excerpt's middle."""
FOUND_BLOCK = 0.01
"""Breaks ties in favour of what is found."""
MOST_MATCHES = 25
"""A block counts for less the more often it stands in the checkout. Counting stops here."""
EDITED_SHARE = 0.6
"""A block is an edited form of the lines beside a match, if these have that share of its words."""
NEARBY_LINES = 5
"""How much that block may have grown."""


@dataclass(frozen=True, slots=True)
class Block:
    """Lines that stay together, and the gap above them."""

    first: int
    last: int
    cut: bool
    doubtful: bool


class Recutter:
    """Cuts one dump by what an index of a repository holds."""

    def __init__(self, seed: Seed, index: LineIndex, checkout: Checkout) -> None:
        self._seed = seed
        self._index = index
        self._checkout = checkout

    def found_pieces(self, fixed: Mapping[int, bool]) -> list[LineRange]:
        """The excerpts that the checkout holds, under the best cuts that obey `fixed`."""
        blocks = self._blocks([gap for gap in self._seed.gaps if fixed.get(gap.line, True)])
        edges = [0, *(number for number, block in enumerate(blocks) if number and block.first in fixed), len(blocks)]
        sections = (self._with_edits_joined(blocks[start:stop]) for start, stop in pairwise(edges))
        return [piece for section in sections for piece in sorted(self._cheapest(section))]

    def _blocks(self, gaps: Sequence[Gap]) -> list[Block]:
        """The runs of a dump's lines between its gaps, each with what the splitter said of the gap above."""
        excerpts = self._seed.excerpts
        starts = [(excerpts[0].seed_lines[0], True, False), *((gap.line, gap.cut, gap.doubtful) for gap in gaps)]
        stops = [*(gap.line for gap in gaps), excerpts[-1].seed_lines[1] + 1]
        blocks = []
        for (first, cut, doubtful), stop in zip(starts, stops, strict=True):
            filled = [number for number in range(first, stop) if self._seed.lines[number - 1].strip()]
            if filled:
                blocks.append(Block(filled[0], filled[-1], cut, doubtful))
        return blocks

    def _text(self, first: Block, last: Block) -> Sequence[str]:
        """The seed's lines from one block to another, both included."""
        return self._seed.lines[first.first - 1 : last.last]

    def _earliest(self, blocks: Sequence[Block]) -> list[int]:
        """For each block, the first of the longest run that ends with it and is found. Its successor if none is."""
        earliest = []
        start = 0
        for end, block in enumerate(blocks):
            while start <= end and not self._index.find(self._text(blocks[start], block), limit=1):
                start += 1
            earliest.append(start)
        return earliest

    def _with_edits_joined(self, blocks: Sequence[Block]) -> list[Block]:
        """An excerpt of which one block was edited upstream is still one excerpt, though the rest is found."""
        earliest = self._earliest(blocks)
        joined: set[int] = set()
        for edited in (number for number, start in enumerate(earliest) if start > number):
            for run in _runs_beside(edited, blocks, earliest):
                if self._stands_beside(blocks[edited], blocks[run[0]], blocks[run[-1]]):
                    joined.update(range(min(edited, run[0]) + 1, max(edited, run[-1]) + 1))
        merged: list[Block] = []
        for number, block in enumerate(blocks):
            head = merged.pop() if number in joined else block
            merged.append(Block(head.first, block.last, head.cut, head.doubtful))
        return merged

    def _stands_beside(self, block: Block, first: Block, last: Block) -> bool:
        """Whether a file holds something like the block, on that side of the run from `first` to `last`."""
        run, text = self._text(first, last), self._text(block, block)
        if not telling_word_count(run):
            return False
        reach = len(text) + NEARBY_LINES
        for match in self._index.find(run, limit=3):
            file = self._checkout.at(match.commit).file(match.path)
            lines = file.lines if file else []
            start, stop = match.lines[0] - 1, match.lines[1]
            beside = lines[stop : stop + reach] if block.first > last.last else lines[max(0, start - reach) : start]
            if share_kept(text, beside) >= EDITED_SHARE:
                return True
        return False

    def _evidence(self, block: Block) -> float:
        """What it costs to leave a block in an excerpt that is not found: more, the more telling and rare it is."""
        text = self._text(block, block)
        matches = len(self._index.find(text, limit=MOST_MATCHES))
        told = FOUND_WORD * telling_word_count(text) + FOUND_DECLARATION * is_whole_declaration(text)
        return matches and FOUND_BLOCK + told / matches**0.5

    def _cheapest(self, blocks: Sequence[Block]) -> Iterator[LineRange]:
        """The lines of each found excerpt, last first, under the way to cut these blocks that costs least."""
        earliest = self._earliest(blocks)
        overturning = [DOUBT_OVERTURNED if block.doubtful else OVERTURNED for block in blocks]
        joining = [0.0, *accumulate(cost * block.cut for cost, block in zip(overturning, blocks, strict=True))]
        evidence = list(map(self._evidence, blocks))
        wasting = [0.0, *accumulate(evidence)]

        best: list[tuple[float, int]] = [(0.0, 0)]
        """For the first N blocks, the least cost and where the last excerpt starts."""
        latest_cut, latest_lacked, latest_telling = 0, -1, -1
        for end, block in enumerate(blocks):
            latest_cut = end if block.cut else latest_cut
            latest_lacked = latest_lacked if evidence[end] else end
            latest_telling = end if evidence[end] > FOUND_BLOCK else latest_telling
            options = []
            # What the checkout lacks is never joined against the splitter's word.
            for start in range(min(earliest[end], latest_cut), end + 1):
                cost = best[start][0] + (0 if blocks[start].cut else overturning[start])
                if start >= earliest[end]:
                    cost += FOUND + joining[end + 1] - joining[start + 1]
                elif latest_lacked < start <= latest_telling:
                    continue  # the checkout holds every block, though not together: they are several excerpts
                else:
                    cost += NOT_FOUND + wasting[end + 1] - wasting[start]
                options.append((cost, start))
            best.append(min(options))

        stop = len(blocks)
        while stop:
            start = best[stop][1]
            if start >= earliest[stop - 1]:
                yield blocks[start].first, blocks[stop - 1].last
            stop = start


def _runs_beside(middle: int, blocks: Sequence[Block], earliest: Sequence[int]) -> list[range]:
    """The longest found runs just above and below a block, as far as the splitter joins them to it."""
    start, stop = middle, middle + 1
    while start > 0 and not blocks[start].cut and start > earliest[middle - 1]:
        start -= 1
    while stop < len(blocks) and not blocks[stop].cut and earliest[stop] <= middle + 1:
        stop += 1
    return [run for run in (range(start, middle), range(middle + 1, stop)) if run]
