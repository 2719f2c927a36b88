"""Applies what `locate --write` stored, so that a build needs no checkout."""

from collections.abc import Mapping
from dataclasses import replace

from seedbook.core.forges import same_address
from seedbook.core.model import Excerpt, Origin, Seed
from seedbook.core.problems import Problems
from seedbook.origins.footprints import Footprints, cuts_of, without_overlaps
from seedbook.reading.assemble import assemble
from seedbook.reading.languages import language_of_path
from seedbook.reading.sources import Source
from seedbook.store.located import Located
from seedbook.store.lock import Lock

_latest = Footprints({})


def assemble_located(source: Source, lock: Lock, problems: Problems, forges: Mapping[str, str]) -> Seed:
    """The seed with its stored cuts, origins and facts."""
    seed = assemble_with_cuts(source, lock, problems, forges)
    excerpts = (_with_origin(e, lock.located.get(e.id), guessed=seed.shape == "dump") for e in seed.excerpts)
    return replace(seed, excerpts=tuple(excerpts))


def assemble_with_cuts(source: Source, lock: Lock, problems: Problems, forges: Mapping[str, str]) -> Seed:
    """The seed with its stored cuts, and only the origins that it or its notes state."""
    spans = _footprints(lock.located).spans_in(source.name, source.lines)
    while True:
        chosen = without_overlaps(spans)
        attempt = Problems()
        seed = assemble(source, attempt, forges, cuts_of(chosen, source.lines))
        # A span that did not become an excerpt may leave the lock. It must have no say, or the next build would differ.
        failed = {span.lines for span in chosen} - {excerpt.seed_lines for excerpt in seed.excerpts}
        if not failed or seed.shape != "dump":
            problems.errors += attempt.errors
            problems.warnings += attempt.warnings
            problems.notices += attempt.notices
            return seed
        spans = [span for span in spans if span.lines not in failed]


def agrees(stated: Origin, found: Origin) -> bool:
    """Whether a checkout bears out what a seed or its notes say. Grep may have run in a folder above or below."""
    given, real = (f"/{origin.path.removeprefix('./')}" for origin in (stated, found))
    if stated.lines is None:
        return real.endswith(given)
    return stated.lines == found.lines and (real.endswith(given) or given.endswith(real))


def claims_origin(excerpt: Excerpt) -> bool:
    """Whether its seed or notes say where it is upstream. The name under which a Go file was saved does not."""
    named_after_seed = excerpt.origin is not None and excerpt.origin.path == excerpt.seed
    return excerpt.origin_from == "notes" or (excerpt.origin_from == "seed" and not named_after_seed)


def _footprints(located: Mapping[str, Located]) -> Footprints:
    """Every seed of a build asks with the same mapping, and indexing it for each would be quadratic."""
    global _latest
    if (footprints := _latest).located is not located:
        footprints = _latest = Footprints(located)
    return footprints


def _with_origin(excerpt: Excerpt, located: Located | None, *, guessed: bool) -> Excerpt:
    if located is None or (found := located.origin) is None:
        return excerpt
    if (stated := excerpt.origin) and agrees(stated, found):
        excerpt = replace(excerpt, origin=found if _leaves_open(stated, found) else stated)
    elif claims_origin(excerpt) or located.one_of_several:
        return excerpt
    else:
        excerpt = replace(excerpt, origin=found, origin_from="checkout")
    # The file's name settles what the splitter could only guess. Go stays Go, as it may stand in a README.
    is_open = guessed and excerpt.language != "go"
    language = (language_of_path(found.path) if is_open else None) or excerpt.language
    return replace(excerpt, language=language, facts=located.facts)


def _leaves_open(stated: Origin, found: Origin) -> bool:
    """Whether the stated origin names no revision, and no other repository."""
    if stated.url is None:
        return stated.commit is None
    return "/HEAD/" in stated.url and same_address(stated.repo or "", found.repo or "")
