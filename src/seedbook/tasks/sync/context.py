"""What an origin's commit tells about an excerpt beyond its own lines: its context, and what its names are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from seedbook.base.core.origin import LineRange
from seedbook.base.core.progress import with_progress
from seedbook.base.core.upstream import Context, Name, OriginKey
from seedbook.base.git.checkout import Checkout, SourceFile, as_text
from seedbook.base.golang.names import resolve_names
from seedbook.tasks.locate.clones import address_of

MOST_CONTEXT_LINES = 150
"""Each way."""
LINES_AROUND_A_CITATION = 3
"""The context that a preview gets each way, in a file that has no declarations."""


def context_of(file: SourceFile, lines: LineRange, margin: int = 0) -> Context:
    """The rest of the declarations that these lines cut or, in a file that is not Go, `margin` lines each way."""
    first, last = lines
    top, bottom = file.go.extent_at(first), file.go.extent_at(last)
    if top and top[0] >= first:
        top = None
    if bottom and bottom[1] <= last:
        bottom = None
    if file.path.endswith(".go"):
        above = first - top[0] if top else 0
        below = bottom[1] - last if bottom else 0
    else:
        above, below = min(margin, first - 1), min(margin, len(file.lines) - last)
    start, end = first - min(above, MOST_CONTEXT_LINES), last + min(below, MOST_CONTEXT_LINES)
    return Context(
        above=tuple(file.at((start, first - 1))),
        below=tuple(file.at((last + 1, end))),
        more_above=above - (first - start),
        more_below=below - (end - last),
        opening=file.go.opening_at(start),
        top=top,
        bottom=bottom,
    )


def names_of(keys: Sequence[OriginKey], checkout: Checkout) -> Iterator[tuple[OriginKey, tuple[Name, ...] | None]]:
    """The names in each of these places that is in a Go file. Raises GoUnavailable if that cannot be told."""
    by_commit = defaultdict(list)
    for key in keys:
        if key.path.endswith(".go"):
            by_commit[key.commit].append(key)
    asked = {commit: [(key.path, key.lines) for key in some] for commit, some in by_commit.items()}
    answers = with_progress(resolve_names(asked, _Files(checkout)), "Resolving names", len(asked)) if asked else ()
    for some, found in zip(by_commit.values(), answers, strict=True):
        yield from zip(some, found, strict=True)


class _Files:
    """A repository, as the type checker asks about it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self.name = (address_of(checkout.repository, {}) or "").partition("://")[2]

    def listing(self, commit: str, folder: str) -> Mapping[str, str]:
        return self._checkout.at(commit).folder(folder).files

    def modules(self, commit: str) -> Mapping[str, str]:
        blobs = self._checkout.at(commit).all_blobs
        return {path: blobs[path] for path in blobs if path == "go.mod" or path.endswith("/go.mod")}

    def text(self, blob: str) -> str:
        return as_text(self._checkout.repository.content(blob))
