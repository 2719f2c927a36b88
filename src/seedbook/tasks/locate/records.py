"""What the lock keeps of the places where excerpts were found. No excerpt is left with less than it had.

An ID has a record for each place that an occurrence needs. A match replaces an occurrence's record only if both are in
one repository, or the old one is a vendored copy. The old record stays beside the new one if a seed that is away may
need it: if it is more firmly stated, or the only one that an occurrence with no stated origin can have.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from seedbook.base.core.model import Excerpt, FileFacts
from seedbook.base.core.origin import LineRange
from seedbook.base.core.progress import with_progress
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.line_index import Match
from seedbook.base.golang.packages import is_vendored, packages_by_name
from seedbook.base.golang.scope import references
from seedbook.base.golang.wholefile import GoFile
from seedbook.seeds.reading.stored import is_removal, only_located_record, record_of, stated_origin
from seedbook.seeds.store.located import Located, Stated
from seedbook.tasks.locate.clones import is_source_of
from seedbook.tasks.locate.text_search import agreeing

Records = Mapping[str, tuple[Located, ...]]


class Found(NamedTuple):
    """An occurrence, and where its text stands."""

    excerpt: Excerpt
    matches: Sequence[Match]
    are_all: bool = True
    """False if only the stated file was looked at."""


def with_matches(
    located: Records,
    found: Iterable[Found],
    checkout: Checkout,
    address: str | None,
    *,
    with_facts: bool,
    fixed: Collection[Located] = (),
) -> dict[str, tuple[Located, ...]]:
    """The records, with each occurrence pinned to its match where that is clear. Those that are `fixed` stay."""
    records = dict(located)
    picks = [(each, _pick(each)) for each in found]
    facts = _facts_of({pick for _, pick in picks if pick}, checkout) if with_facts else {}
    for (excerpt, matches, are_all), pick in picks:
        old = records.get(excerpt.id, ())
        if pick is None:
            if matches and not old:  # the record is for the cuts
                records[excerpt.id] = (Located(matches[0].commit, address, checkout.root),)
            continue
        stated = _stated(excerpt, pick)
        earlier = record_of(excerpt, old) if stated else only_located_record(old)
        if earlier and excerpt.origin and earlier.path != pick.path == excerpt.origin.path:
            earlier = None  # that is another file's, whose path ends the same
        is_ours = earlier is not None and is_source_of(earlier, checkout)
        if earlier and stated != "commit" and (earlier in fixed or not (is_ours or _is_better(pick, earlier))):
            continue
        # A clone with no remote, or a shallow one, does not forget what another clone knew.
        repo, root = (earlier.repo, earlier.root) if earlier and is_ours else (None, None)
        linked = excerpt.origin.repo if excerpt.origin and stated == "commit" else None
        new = Located(pick.commit, linked or address or repo, checkout.root or root, pick.path, pick.lines)
        was_alone = any(_place(each) == _place(new) and not each.one_of_several for each in old)
        several = len(matches) > 1 if are_all else not was_alone
        new = replace(new, one_of_several=several, facts=facts.get(pick), stated=stated)
        records[excerpt.id] = _with_record(old, new, earlier if earlier not in fixed else None)
    return records


def _pick(found: Found) -> Match | None:
    """The only match, or else the only one that agrees with the stated origin."""
    matches = found.matches if len(found.matches) == 1 else agreeing(found.matches, found.excerpt)
    return matches[0] if len(matches) == 1 else None


def _stated(excerpt: Excerpt, pick: Match) -> Stated | None:
    if not agreeing([pick], excerpt):
        return None
    claim = stated_origin(excerpt)
    return (
        "commit"
        if claim and claim.commit and (pick.commit.startswith(claim.commit) or is_removal(excerpt))
        else "place"
    )


def _is_better(pick: Match, earlier: Located) -> bool:
    """The code's own repository wins over one that vendors it."""
    return is_vendored(earlier.path or "") and not is_vendored(pick.path)


def _place(located: Located) -> object:
    return located.commit, located.path, located.lines


def _how_much_is_stated(located: Located) -> int:
    return (None, "place", "commit").index(located.stated or ("place" if located.one_of_several else None))


def _with_record(old: Sequence[Located], new: Located, earlier: Located | None) -> tuple[Located, ...]:
    """The new record takes the place of the occurrence's earlier one, unless another occurrence may need that."""
    footprint = next(filter(None, (each.footprint for each in old)), None)
    records = []
    for each in old:
        if _place(each) == _place(new):
            new = replace(new, stated=max(new, each, key=_how_much_is_stated).stated)
            records.append(new)
        elif each.path and not (each is earlier and _is_superseded(each, new)):
            records.append(replace(each, footprint=None))
    first, *rest = records if new in records else [new, *records]
    return replace(first, footprint=footprint), *rest


def _is_superseded(earlier: Located, new: Located) -> bool:
    is_also_loose = new.one_of_several and not earlier.one_of_several
    return (
        "commit" not in (earlier.stated, new.stated)
        and _how_much_is_stated(earlier) <= _how_much_is_stated(new)
        and not is_also_loose
    )


def _facts_of(matches: Iterable[Match], checkout: Checkout) -> dict[Match, FileFacts]:
    """What their whole files tell, for those of the matches that are in Go files."""
    facts = {}
    in_go = sorted(match for match in matches if match.path.endswith(".go"))
    for match in with_progress(in_go, "Reading declarations"):
        file = checkout.at(match.commit).file(match.path)
        assert file
        facts[match] = _facts(file.go, match.lines)
    return facts


def _facts(file: GoFile, place: LineRange) -> FileFacts:
    first, last = place
    packages = packages_by_name(file.imports)
    # Read from the start of the declaration, whose variables may hide a package.
    skipped = (file.extent_at(first) or place)[0] - 1
    found = references(file.code[skipped:last], {name: name for name in packages})
    names = {each.package for each in found if each.package and skipped + each.line >= first}
    around = file.declaration_at(first)
    enclosing = around.label if around and around.line < first else None
    return FileFacts(file.opening_at(first), enclosing, tuple((name, packages[name]) for name in sorted(names)))
