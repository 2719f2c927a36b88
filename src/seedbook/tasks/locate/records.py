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
    for each, pick in picks:
        old = records.get(each.excerpt.id, ())
        if pick:
            new = Located(pick.commit, address, checkout.root, pick.path, pick.lines, facts=facts.get(pick))
            if updated := _with_pick(old, each, pick, new, checkout, fixed):
                records[each.excerpt.id] = updated
        elif each.matches and not old:  # a record with no path, which only settles the cuts
            records[each.excerpt.id] = (Located(each.matches[0].commit, address, checkout.root),)
    return records


def _with_pick(
    old: Sequence[Located], found: Found, pick: Match, new: Located, checkout: Checkout, fixed: Collection[Located]
) -> tuple[Located, ...] | None:
    """An ID's records once an occurrence is pinned to `pick`, whose plain record is `new`. None if it must not be."""
    excerpt = found.excerpt
    stated = _stated(excerpt, pick)
    earlier = _earlier_record(excerpt, old, pick, is_stated=bool(stated))
    is_ours = earlier is not None and is_source_of(earlier, checkout)
    if earlier and stated != "commit":
        may_move = earlier not in fixed and (is_ours or _is_better(pick, earlier))
        if not may_move:
            return None
    if earlier and is_ours:
        # A clone with no remote, or a shallow one, does not forget what another clone knew.
        new = replace(new, repo=new.repo or earlier.repo, root=new.root or earlier.root)
    if stated == "commit" and excerpt.origin and excerpt.origin.repo:
        new = replace(new, repo=excerpt.origin.repo)
    new = replace(new, stated=stated, one_of_several=_may_stand_elsewhere(found, new, old))
    return _with_record(old, new, None if earlier in fixed else earlier)


def _earlier_record(excerpt: Excerpt, old: Sequence[Located], pick: Match, *, is_stated: bool) -> Located | None:
    """The record that an occurrence has had so far, which its new match may replace."""
    earlier = record_of(excerpt, old) if is_stated else only_located_record(old)
    if earlier and excerpt.origin and pick.path == excerpt.origin.path and earlier.path != pick.path:
        return None  # that is another file's, whose path ends the same
    return earlier


def _may_stand_elsewhere(found: Found, new: Located, old: Sequence[Located]) -> bool:
    """Whether the text may have other places than the new one. If only one file was read, an old record must tell."""
    if found.are_all:
        return len(found.matches) > 1
    return not any(_place(each) == _place(new) and not each.one_of_several for each in old)


def _pick(found: Found) -> Match | None:
    """The only match, or else the only one that agrees with the stated origin."""
    matches = found.matches if len(found.matches) == 1 else agreeing(found.matches, found.excerpt)
    return matches[0] if len(matches) == 1 else None


def _stated(excerpt: Excerpt, pick: Match) -> Stated | None:
    """How much of a match the excerpt's seed or notes state: nothing, its place, or its commit too."""
    if not agreeing([pick], excerpt):
        return None
    claim = stated_origin(excerpt)
    if claim and claim.commit and (pick.commit.startswith(claim.commit) or is_removal(excerpt)):
        return "commit"
    return "place"


def _is_better(pick: Match, earlier: Located) -> bool:
    """Whether a match is in the code's own repository, and the earlier record in one that vendors it."""
    return is_vendored(earlier.path or "") and not is_vendored(pick.path)


def _place(located: Located) -> object:
    """What tells a record's place from any other: its commit, path and lines."""
    return located.commit, located.path, located.lines


def _how_much_is_stated(located: Located) -> int:
    """A rank from 0 to 2. One of several places can only have been picked because something stated it."""
    if located.stated == "commit":
        return 2
    return 1 if located.stated or located.one_of_several else 0


def _with_record(old: Sequence[Located], new: Located, earlier: Located | None) -> tuple[Located, ...]:
    """An ID's records with a new one in place of the occurrence's earlier one, unless another may need that."""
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
    """Whether the new record serves every occurrence that the earlier one could."""
    if "commit" in (earlier.stated, new.stated):
        return False
    if new.one_of_several and not earlier.one_of_several:
        return False  # only the earlier one serves an occurrence that states no origin
    return _how_much_is_stated(earlier) <= _how_much_is_stated(new)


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
    """What a file tells about some of its lines: what they start in, their declaration, and the imports they use."""
    first, last = place
    packages = packages_by_name(file.imports)
    # Read from the start of the declaration, whose variables may hide a package.
    skipped = (file.extent_at(first) or place)[0] - 1
    found = references(file.code[skipped:last], {name: name for name in packages})
    names = {each.package for each in found if each.package and skipped + each.line >= first}
    around = file.declaration_at(first)
    enclosing = around.label if around and around.line < first else None
    return FileFacts(file.opening_at(first), enclosing, tuple((name, packages[name]) for name in sorted(names)))
