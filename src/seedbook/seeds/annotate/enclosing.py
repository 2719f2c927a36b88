"""Which declarations hold an excerpt's lines, by its own text and by what its seed or a sync tells."""

import re
from collections.abc import Iterator, Sequence

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Opening
from seedbook.base.core.upstream import Context
from seedbook.base.golang.holders import IMPORTS, PACKAGE_CLAUSE, Holders, holders_by_line
from seedbook.seeds.annotate.model import AnnotatedExcerpt


def holders_of(annotated: AnnotatedExcerpt, heading: str = "") -> dict[int, Holders]:
    """The holders of each line that stands in a declaration. `heading` is what git says that the excerpt starts in."""
    excerpt = annotated.excerpt
    if excerpt.language != "go":
        return {}
    lines = (" " * annotated.lost_indent + excerpt.lines[0], *excerpt.lines[1:])
    found = holders_in_context(excerpt, lines, annotated.outline.opening, heading)
    return {line: some for line, some in found.items() if some and some[0].label not in (IMPORTS, PACKAGE_CLAUSE)}


def holders_in_context(excerpt: Excerpt, lines: Sequence[str], opening: Opening, heading: str) -> dict[int, Holders]:
    """The holders of an excerpt's lines, or of one side of a hunk, read within the context that a sync stored."""
    context = excerpt.synced.context if excerpt.synced else Context()
    enclosing = excerpt.facts.enclosing if excerpt.facts else None
    if enclosing and enclosing.endswith(" _"):
        enclosing = None
    found = holders_by_line(
        [*context.above, *lines, *context.below],
        context.opening if context.above else opening,
        first=1 - len(context.above),
        enclosing=enclosing,
        heading=heading,
    )
    return {line: found[line] for line in range(1, len(lines) + 1) if line in found}


def headings_in(seed: Seed) -> Iterator[str]:
    """For each excerpt, the line that `git grep -p` says it starts below; "" in any other seed.

    git prints the last line above a hunk that starts with a letter, unless it has printed that line already.
    """
    shows_headings = seed.shape == "grep" and any(_is_a_heading(each, seed) for each in seed.excerpts)
    heading, file = "", None
    for excerpt in seed.excerpts:
        if not (shows_headings and excerpt.origin):
            yield ""
            continue
        if file != (excerpt.origin.path, excerpt.origin.commit, excerpt.revision):
            heading, file = "", (excerpt.origin.path, excerpt.origin.commit, excerpt.revision)
        yield heading
        heading = next((line for line in reversed(excerpt.lines) if line[:1].isalpha()), heading)


def _is_a_heading(excerpt: Excerpt, seed: Seed) -> bool:
    """Whether the excerpt's first line was printed as `NUMBER=text`."""
    if not (excerpt.origin and excerpt.origin.lines and seed.lines):
        return False
    prefix = seed.lines[excerpt.seed_lines[0] - 1].removesuffix(excerpt.lines[0])
    return re.search(r"\d=$", prefix) is not None
