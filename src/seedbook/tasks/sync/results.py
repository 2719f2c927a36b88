"""What became of whole excerpts, as `drift` and `sync` report it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from seedbook.base.core.alignment import diff_rows
from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import Origin
from seedbook.base.core.upstream import OriginKey
from seedbook.base.core.verdicts import Verdict


class Result(NamedTuple):
    """One excerpt from one place, with its text there and the verdict on it."""

    excerpt: Excerpt
    key: OriginKey
    text: Sequence[str]
    verdict: Verdict

    @property
    def was(self) -> Origin:
        """Its place at its origin."""
        return Origin(self.key.path, self.key.lines)

    @property
    def now(self) -> Origin | None:
        """Its place now, if it has one."""
        now = self.verdict.now
        return Origin(now.path, now.lines) if now else None

    def diff(self) -> Iterator[str]:
        """The lines of a diff from its origin to now, as one hunk. There are none unless it changed."""
        old, new, now = self.text, self.verdict.text, self.now
        if not (new and now and now.lines):
            return
        yield from (f"--- a/{self.key.path}", f"+++ b/{now.path}")
        yield f"@@ -{self.key.lines[0]},{len(old)} +{now.lines[0]},{len(new)} @@"
        for before, after in diff_rows(old, new):
            if after is None:
                yield f"-{old[before or 0]}"
            else:
                yield f"+{new[after]}" if before is None else f" {new[after]}"

    def as_json(self) -> dict[str, object]:
        """Its item under `--json`."""
        return {
            "id": self.excerpt.id,
            "status": self.verdict.status,
            "reason": self.verdict.reason,
            "seed": self.excerpt.seed,
            "seed_lines": self.excerpt.seed_lines,
            "was": {"path": self.was.path, "lines": self.was.lines},
            "now": self.now and {"path": self.now.path, "lines": self.now.lines},
            "diff": "\n".join(self.diff()) or None,
        }


def tally(results: Iterable[Result]) -> str:
    """Says how many of the results have each status, as in `2 same, 0 moved, 1 changed, 0 gone`."""
    counts = Counter[str](result.verdict.status or "not judged" for result in results)
    rare = [status for status in ("unmerged", "not judged") if counts[status]]
    return ", ".join(f"{counts[status]} {status}" for status in ("same", "moved", "changed", "gone", *rare))
