"""What became of whole excerpts, as `drift` and `sync` print it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

from seedbook.core.identity import canonical
from seedbook.core.model import Excerpt
from seedbook.core.origin import Origin
from seedbook.core.upstream import Outcome, Status, Trail
from seedbook.git.alignment import common_lines
from seedbook.store.upstream import Key


class Drift(NamedTuple):
    """One excerpt from one place, and where it is now."""

    excerpt: Excerpt
    key: Key
    outcome: Outcome
    diff: Sequence[str] = ()

    @property
    def was(self) -> Origin:
        """Its place at its origin."""
        return Origin(self.key.path, self.key.lines)

    @property
    def now(self) -> Origin | None:
        """Its place now, unless it is gone."""
        return Origin(self.outcome.path, self.outcome.lines) if self.outcome.path else None

    def as_json(self) -> dict[str, object]:
        """Its item under `--json`."""
        return {
            "id": self.excerpt.id,
            "status": self.outcome.status,
            "seed": self.excerpt.seed,
            "seed_lines": self.excerpt.seed_lines,
            "was": {"path": self.was.path, "lines": self.was.lines},
            "now": self.now and {"path": self.now.path, "lines": self.now.lines},
            "diff": "\n".join(self.diff) or None,
        }


def drifts(traced: Sequence[tuple[Excerpt, Key, Sequence[str], Trail]]) -> list[Drift]:
    """Judges each excerpt by its text and its trail. A changed one gets a diff with all its lines as one hunk."""
    outcomes = [trail.outcome(key.path, key.lines, text) for _, key, text, trail in traced]
    sides = [
        (text, now.passage.at(now.lines)) if now.passage and now.lines else ((), ())
        for (_, _, text, _), now in zip(traced, outcomes, strict=True)
    ]
    common = common_lines([(list(map(canonical, old)), list(map(canonical, new))) for old, new in sides])
    return [
        Drift(excerpt, key, now, list(_diff(key, now, *side, kept)))
        for (excerpt, key, _, _), now, side, kept in zip(traced, outcomes, sides, common, strict=True)
    ]


def tally(results: Sequence[Drift]) -> str:
    """How many have each status."""
    counts = Counter(result.outcome.status for result in results)
    return ", ".join(f"{counts[status]} {status}" for status in get_args(Status))


def _diff(key: Key, now: Outcome, old: Sequence[str], new: Sequence[str], kept: dict[int, int]) -> Iterator[str]:
    if not (new and now.lines):
        return
    yield from (
        f"--- a/{key.path}",
        f"+++ b/{now.path}",
        f"@@ -{key.lines[0]},{len(old)} +{now.lines[0]},{len(new)} @@",
    )
    old_done = new_done = 0
    for old_index, new_index in [*kept.items(), (len(old), len(new))]:
        yield from (f"-{line}" for line in old[old_done:old_index])
        yield from (f"+{line}" for line in new[new_done:new_index])
        yield from (f" {line}" for line in new[new_index : new_index + 1])
        old_done, new_done = old_index + 1, new_index + 1
