"""Where one excerpt of a dump ends and the next begins."""

from collections.abc import Mapping, Sequence

from seedbook.model import Gap


def find_gaps(lines: Sequence[str], settled: Mapping[int, bool]) -> tuple[Gap, ...]:
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]
    starts = {number for number in filled[1:] if not lines[number - 2].strip()}
    return tuple(Gap(line, settled.get(line, True), False, ("a blank line",)) for line in sorted({*starts, *settled}))
