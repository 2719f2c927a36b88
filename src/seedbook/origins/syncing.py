"""Works out all that `seedbook.upstream/` keeps of the excerpts from one repository."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from seedbook.core.model import Excerpt, LineRange, Seed
from seedbook.core.problems import Problems
from seedbook.core.progress import with_progress
from seedbook.core.upstream import STALE, Context, Name, Trail
from seedbook.golang.names import GoUnavailable, resolve_names
from seedbook.golang.packages import is_vendored
from seedbook.origins.applying import claim_of, is_removal, key_of, record_of
from seedbook.origins.blaming import edits_of
from seedbook.origins.checkout import Checkout, SourceFile, as_text
from seedbook.origins.finding import Finder
from seedbook.origins.pinning import Found, Records, pinned
from seedbook.origins.tracing import subjects_of, trace
from seedbook.store.located import Located
from seedbook.store.upstream import Entry, Key, Record, Upstream

MOST_CONTEXT_LINES = 150
"""Each way."""
_WITH_GO = "With Go 1.19 or later, names would show their signatures and lead to their declarations."


def with_new_origins(seeds: Sequence[Seed], located: Records, checkout: Checkout, fixed: set[Located]) -> Records:
    """The records, with an origin for each excerpt that lacks one and that this repository has or had.

    No cut is corrected, and none of the `fixed` records changes.
    """

    def is_settled(excerpt: Excerpt) -> bool:
        record = record_of(excerpt, located.get(excerpt.id, ()))
        if not (record and record.path and (key_of(excerpt, record) or is_removal(excerpt))):
            return False
        claim = claim_of(excerpt)
        is_another_files = claim and claim.path != record.path and checkout.blob(claim.path)
        return not is_another_files and (record in fixed or not is_vendored(record.path))

    seeds = [replace(seed, excerpts=tuple(e for e in seed.excerpts if not is_settled(e)), gaps=()) for seed in seeds]
    finder = Finder(seeds, checkout, history=True)
    found = []
    for excerpt in (excerpt for seed in seeds for excerpt in seed.excerpts):
        if named := finder.at_its_commit(excerpt):
            found.append(Found(excerpt, named, are_all=False))
        elif not ((claim := claim_of(excerpt)) and claim.commit):
            found.append(Found(excerpt, finder.matches(excerpt)))
    records = pinned(located, found, checkout, with_facts=True, fixed=fixed)
    return {id_: each for id_, each in records.items() if each[0].path or id_ in located}


def keyed(excerpts: Iterable[Excerpt], located: Records) -> Iterator[tuple[Key, Excerpt, Located]]:
    """Those of the occurrences that a sync can say something about."""
    for excerpt in excerpts:
        if (record := record_of(excerpt, located.get(excerpt.id, ()))) and (key := key_of(excerpt, record)):
            yield key, excerpt, record


def synced(excerpts: Mapping[Key, Excerpt], checkout: Checkout, known: Upstream, problems: Problems) -> Upstream:
    """An entry for each excerpt, as of the checkout's commit. The clone must have their origins' commits.

    Names that are `known` are kept, so that they do not depend on who syncs, and with which Go.
    """
    subjects, contexts = subjects_of(excerpts, checkout), {}
    for key, *_ in with_progress(subjects, "Reading context"):
        file = checkout.at(key.commit).file(key.path)
        contexts[key] = _context(file, key.lines) if file else Context()
    names = {key: known[key].record.names if key in known else None for key in excerpts}
    try:
        names |= _names([key for key in excerpts if names[key] is None and key.path.endswith(".go")], checkout)
    except GoUnavailable as error:
        problems.notices.append(f"{error}. {_WITH_GO}")

    traced = with_progress(trace(subjects, checkout), "Following lines", len(subjects))
    trails = {subject: found.trail() for subject, found in traced}
    changed = {
        each: _paths(trail)
        for each, trail in trails.items()
        if trail.outcome(each.key.path, each.key.lines, each.text).status in STALE
    }
    edits = edits_of(changed, checkout)
    as_of = checkout.repository.commits([checkout.commit])[checkout.commit]
    return {
        each.key: Entry(
            Record(each.key, contexts[each.key], names[each.key], replace(trail, edits=edits.get(each, ()))), as_of
        )
        for each, trail in trails.items()
    }


def _paths(trail: Trail) -> set[str]:
    return {stretch.path for stretch in trail.stretches if stretch.path}


def _context(file: SourceFile, lines: LineRange) -> Context:
    first, last = lines
    top, bottom = file.go.extent_at(first), file.go.extent_at(last)
    top, bottom = top if top and top[0] < first else None, bottom if bottom and bottom[1] > last else None
    above, below = first - (top or lines)[0], (bottom or lines)[1] - last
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


class _Files:
    """A repository, as the type checker asks about it."""

    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self.name = (checkout.address or "").partition("://")[2]

    def listing(self, commit: str, folder: str) -> Mapping[str, str]:
        return self._checkout.at(commit).folder(folder).files

    def modules(self, commit: str) -> Mapping[str, str]:
        blobs = self._checkout.at(commit).all_blobs
        return {path: blobs[path] for path in blobs if path == "go.mod" or path.endswith("/go.mod")}

    def text(self, blob: str) -> str:
        return as_text(self._checkout.repository.content(blob))


def _names(keys: Sequence[Key], checkout: Checkout) -> dict[Key, tuple[Name, ...] | None]:
    places: dict[str, list[Key]] = defaultdict(list)
    for key in keys:
        places[key.commit].append(key)
    asked = {commit: [(key.path, key.lines) for key in some] for commit, some in places.items()}
    answers = with_progress(resolve_names(asked, _Files(checkout)), "Resolving names", len(asked)) if asked else ()
    return {
        key: names
        for some, found in zip(places.values(), answers, strict=True)
        for key, names in zip(some, found, strict=True)
    }
