"""Gives excerpts what `locate`, `add` and `sync` stored, so that a build needs no checkout."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.forges import address_key, same_address
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Origin
from seedbook.base.core.problems import Problems
from seedbook.base.core.upstream import OriginKey, Synced
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.footprints import Footprints, cuts_of, without_overlaps
from seedbook.seeds.reading.languages import language_of_path
from seedbook.seeds.reading.sources import Source
from seedbook.seeds.store.located import Located
from seedbook.seeds.store.lock import Lock
from seedbook.seeds.store.upstream import Upstream


class SeedLoader:
    """Cuts sources into seeds, and gives their excerpts the origins and verdicts that are stored."""

    def __init__(self, lock: Lock, forges: Mapping[str, str], upstream: Upstream | None = None) -> None:
        self._located = lock.located
        self._footprints = Footprints(lock.located)
        self._forges = forges
        self._upstream = upstream or {}
        self._last_sync = _last_syncs(self._upstream, lock)

    def whole(self, source: Source, problems: Problems) -> Seed:
        """The seed as pages show it: with its stored cuts, origins and all that a sync learned."""
        return self.completed(self.cut(source, problems))

    def completed(self, seed: Seed) -> Seed:
        """A seed that is cut already, with the origins and facts that the lock stores for its excerpts."""
        return replace(
            seed, excerpts=tuple(self.completed_excerpt(e, guessed=seed.shape == "dump") for e in seed.excerpts)
        )

    def cut(self, source: Source, problems: Problems) -> Seed:
        """The seed with its stored cuts, and only the origins that it or its notes state."""
        spans = self._footprints.excerpts_in(source.name, source.lines)
        while True:
            chosen = without_overlaps(spans)
            attempt = Problems()
            seed = assemble(source, attempt, self._forges, cuts_of(chosen, source.lines))
            # A span that did not become an excerpt must have no say in the cuts around it.
            failed = {span.lines for span in chosen} - {excerpt.seed_lines for excerpt in seed.excerpts}
            if not failed or seed.shape != "dump":
                problems.extend(attempt)
                return seed
            spans = [span for span in spans if span.lines not in failed]

    def completed_excerpt(self, excerpt: Excerpt, *, guessed: bool = False) -> Excerpt:
        """The excerpt with its stored origin and facts. With `guessed`, its language is only the splitter's guess."""
        located = record_of(excerpt, self._located.get(excerpt.id, ()))
        if located is None or (found := located.origin) is None:
            return excerpt
        if not (excerpt.origin and agrees(excerpt.origin, found)):
            excerpt = replace(excerpt, origin=found, origin_from="checkout")
        elif _leaves_open(excerpt, found):
            excerpt = replace(excerpt, origin=found)
        # The file's name settles what the splitter could only guess. Go stays Go, as it may stand in a README.
        is_open = guessed and excerpt.language != "go"
        language = (language_of_path(found.path) if is_open else None) or excerpt.language
        return replace(excerpt, language=language, facts=located.facts, synced=self._synced(excerpt, located, found))

    def _synced(self, excerpt: Excerpt, located: Located, found: Origin) -> Synced | None:
        """What a sync stored of an excerpt at the origin that was found for it. None if it was not synced."""
        key = key_of(excerpt, located)
        if key is None or key not in self._upstream:
            return None
        at_origin, trail, stamp = self._upstream[key]
        side, as_of = tuple(excerpt.in_file()), stamp and stamp.commit
        is_outdated = bool(as_of and as_of.age < self._last_sync.get(_repository_of(located), (0, 0)))
        return Synced(found, side, as_of, trail, at_origin.context, at_origin.names, at_origin.time, is_outdated)


def _last_syncs(upstream: Upstream, lock: Lock) -> dict[str, tuple[int, int]]:
    """By repository, the age of the latest commit of its default branch that was synced."""
    ages: dict[str, tuple[int, int]] = {}
    for key, (_, _, stamp) in upstream.items():
        if not (stamp and stamp.made_by == "default"):
            continue
        for record in lock.located.get(key.id, ()):
            if (record.commit, record.path) == (key.commit, key.path):
                name = _repository_of(record)
                ages[name] = max(ages.get(name, (0, 0)), stamp.commit.age)
    return ages


def record_of(excerpt: Excerpt, records: Sequence[Located]) -> Located | None:
    """The record, among those of an excerpt's ID, that tells its origin. It must bear out any that is stated."""
    stated = excerpt.origin
    agreeing = [each for each in records if stated and each.origin and agrees(stated, each.origin)]
    if not (stated and agreeing):
        return None if stated_origin(excerpt) else only_located_record(records)

    def rank(each: Located) -> tuple[bool, bool, bool]:
        is_its_commit = each.commit.startswith(stated.commit) if stated.commit else each.stated != "commit"
        return each.path == stated.path.removeprefix("./"), is_its_commit, bool(each.stated)

    return max(agreeing, key=rank)


def only_located_record(records: Sequence[Located]) -> Located | None:
    """The record for an occurrence that states no origin: the first whose text was found in just one place."""
    return min((each for each in records if each.path and not each.one_of_several), key=_is_stated, default=None)


def key_of(excerpt: Excerpt, located: Located) -> OriginKey | None:
    """The key of what a sync stores of an occurrence. None if it has no commit, or is a hunk that only removes."""
    commit = excerpt.origin and excerpt.origin.commit
    if not (located.path and located.lines) or is_removal(excerpt) or not located.commit.startswith(commit or ""):
        return None
    return OriginKey(excerpt.id, located.commit, located.path, located.lines)


def agrees(stated: Origin, found: Origin) -> bool:
    """Whether a checkout bears out what a seed or its notes say. Grep may have run in a folder above or below."""
    given, real = (f"/{origin.path.removeprefix('./')}" for origin in (stated, found))
    if stated.lines is None:
        return real.endswith(given)
    return stated.lines == found.lines and (real.endswith(given) or given.endswith(real))


def stated_origin(excerpt: Excerpt) -> Origin | None:
    """The origin that an excerpt's seed or notes state. The name under which a Go file was saved is none."""
    named_after_seed = excerpt.origin is not None and excerpt.origin.path == excerpt.seed and not excerpt.origin.commit
    is_stated = excerpt.origin_from == "notes" or (excerpt.origin_from == "seed" and not named_after_seed)
    return excerpt.origin if is_stated else None


def is_removal(excerpt: Excerpt) -> bool:
    """Whether it is a hunk that leaves nothing, so that its lines stand only before its commit."""
    return excerpt.is_diff and all(line.startswith("-") for line in excerpt.lines)


def _repository_of(located: Located) -> str:
    """What tells a record's repository from others: its address, or else its first commit."""
    return address_key(located.repo) if located.repo else located.root or ""


def _is_stated(located: Located) -> bool:
    return located.stated is not None


def _leaves_open(excerpt: Excerpt, found: Origin) -> bool:
    """Whether an excerpt's stated origin names no other revision or repository than the one that was found."""
    stated = excerpt.origin
    assert stated and found.commit
    if stated.url is None:
        return found.commit.startswith(stated.commit or "") or is_removal(excerpt)
    return "/HEAD/" in stated.url and same_address(stated.repo or "", found.repo or "")
