"""Finds what a part of a file has become in one move.

A declaration is found by its name in its file, or else among those that the move added. Code can only go where the same
move put it, so nothing else is searched, and a copy that was made earlier is never taken for it.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from seedbook.base.core.pairing import pair_lines
from seedbook.base.golang.boilerplate import words
from seedbook.base.golang.masking import LITERAL
from seedbook.base.golang.meaning import code_of
from seedbook.history.track.moves import Move, Side
from seedbook.history.track.outlines import Outline, Part

_LIKENESS_UNDER_ANOTHER_NAME = 0.5
"""The least share of words that two declarations have in common, if one is the other under a new name."""
_LIKENESS_UNDER_ITS_NAME = 0.2
"""The least share of words in common, for a declaration that keeps its name in another package or for another type."""

_LONGEST_SEARCHED = 50_000
"""The most characters of a file that is searched whole. Of a longer one, only what the move changed is."""

_Claim = tuple[bool, float, bool, bool, bool, int]
"""How strongly two parts are one.

In order: the same name in one package, their likeness, the same name, that but for its case, the same file, like lines.
"""


def successors_of(part: Part, move: Move) -> list[Part]:
    """The parts that a part has become: its own new form first, then those that took over some of its lines."""
    file = move.file("new", part.path)
    if file and (same := file.unchanged(part)):
        return [same]
    if part.body.kind == "file":
        renamed = move.successor_of(part.path)
        return renamed.parts if renamed else []
    own = _new_forms(part, move)
    return own + _offshoots(part, own, move) if own else []


def returns_of(part: Part, paths: Iterable[str], move: Move) -> list[Part]:
    """The parts as which one that was removed comes back to any of these files, which are of its package."""
    # Only a named declaration can come back to another file than its own.
    if part.body.kind in ("file", "header") or not part.body.names:
        paths = {part.path}.intersection(paths)
    files = [file for path in paths if (file := move.file("new", path))]
    found = [each for file in files for each in _parts_like(part, file)]
    if part.body.kind in ("file", "header"):
        return found
    return _best([each for each in found if _is_only_at("new", each, move)], part)


def _parts_like(part: Part, file: Outline) -> Sequence[Part]:
    """A file's parts that may be this one: all of a whole file, or else those with its names or its telling lines."""
    if part.body.kind == "file":
        return file.parts
    if part.body.names:
        return file.parts_named(part.body.names)
    return file.parts_holding(_telling_lines(part))


def clues_to(part: Part) -> list[str]:
    """Texts of which a file has one, if a part went there: its names, also as exported, and its telling lines."""
    names = part.body.bare_names if part.body.kind in ("func", "type", "value") else frozenset()
    exported = {name[0].upper() + name[1:] for name in names}
    return [*sorted(names | exported), *_telling_lines(part)]


def is_known_by_name(part: Part, successor: Part) -> bool:
    """Whether a successor is sure without the older commit: it has the name in the same package and build."""
    if successor.path == part.path:
        return successor.body.names == part.body.names or not successor.body.names.isdisjoint(part.body.names)
    is_in_package = successor.folder == part.folder
    is_in_build = successor.constraint.meaning == part.constraint.meaning
    return is_in_package and is_in_build and not successor.body.names.isdisjoint(part.body.names)


def _new_forms(part: Part, move: Move) -> list[Part]:
    """What stands for a part after the move. A group whose members were parted has several."""
    body = part.body
    file = move.successor_of(part.path)
    if not file:
        found = []
    elif body.names:
        found = file.parts_named(body.names)
    else:
        found = _same_text(part, file, move)
    if body.kind == "header":
        return found
    if not found and body.kind == "comment":
        return _comment_holders(part, [], file, move) or _heirs(part, move)
    missing = body.names.difference(*(each.body.names for each in found))
    if missing and len(body.names) > 1:
        found += _package_members("new", part, missing, move)
    return found or _heirs(part, move)


def _same_text(part: Part, file: Outline, move: Move) -> list[Part]:
    """The part of a file that reads as one without a name did. Twins are told apart by the parts around them."""

    def twins_in(version: Outline) -> list[Part]:
        return [each for each in version.parts_holding(_telling_lines(part)) if each.body.reading == part.body.reading]

    old, twins = move.file("old", part.path), twins_in(file)
    if not (old and twins) or (len(twins) == 1 and len(twins_in(old)) <= 1):
        return twins if len(twins) == 1 else []
    keys = [[each.body.names or each.body.reading for each in version.parts] for version in (old, file)]
    lines = [[each.body.lines[0] for each in version.parts] for version in (old, file)]
    kept = pair_lines(lines[0], lines[1], keys[0], keys[1]).kept
    return [file.parts[new] for new, index in kept.items() if old.parts[index].first == part.first]


def _package_members(side: Side, like: Part, names: frozenset[str], move: Move) -> list[Part]:
    """The parts of a package that declare any of these names, and that only one side of the move has in their file."""
    files = move.changed_files(side, like.path, in_its_folder=True)
    return [each for file in files for each in file.parts_named(names) if _is_only_at(side, each, move)]


def _heirs(part: Part, move: Move) -> list[Part]:
    """The part that the move added in place of one that it removed, unless another removed one has a better claim."""
    heirs = _best(_namesakes("new", part, move), part) or _best(_candidates("new", part, move), part)
    if not heirs:
        return []
    [heir] = heirs
    claim = _claim(part, heir)
    assert claim
    rivals = _namesakes("old", heir, move) or _candidates("old", heir, move)
    for rival in rivals:
        other = _claim(rival, heir)
        # On a tie between two names, nothing tells which of them the heir continues.
        if other and (other > claim or (other == claim and rival.body.names != part.body.names and not claim[0])):
            return []
    return heirs


def _namesakes(side: Side, part: Part, move: Move) -> list[Part]:
    """The parts of its kind and package that have one of its names, and that only one side of the move has.

    No other candidate has as strong a claim.
    """
    found = _package_members(side, part, part.body.names, move) if part.body.names else []
    return [each for each in found if each.body.kind == part.body.kind]


def _offshoots(part: Part, own: Sequence[Part], move: Move) -> list[Part]:
    """The parts that took over lines which a part's new form lacks: new declarations that it uses, and comments."""
    missing = _missing_lines(part, own)
    if not missing:
        return []
    found = _comment_holders(part, own, move.file("new", own[0].path), move)
    takers = [
        each for each in _only_at("new", part, missing.values(), move) if missing.keys() & each.body.counts.keys()
    ]
    if not takers:
        return found
    users = list(own)
    for user in users:  # grows, since one new helper may be used by another
        code = _new_code(user, part)
        used = [each for each in takers if each not in users and _is_used_in(code, user, each)]
        used = [each for each in used if _is_brand_new(each, part, move)]
        users += used
        found += used
    return found


def _comment_holders(part: Part, own: Sequence[Part], file: Outline | None, move: Move) -> list[Part]:
    """The parts of its file that a comment has joined or been parted into, when a blank line came or went."""
    comments = {meaning for meaning in _missing_lines(part, own) if not code_of(meaning)}
    if not (file and comments):
        return []
    old = move.file("old", part.path)
    changed = (each for each in file.parts_lacking_in(old) if "comment" in (each.body.kind, part.body.kind))
    holders = [each for each in changed if each not in own and comments & each.body.counts.keys()]
    return holders if old and len(holders) <= len(comments) else []


def _missing_lines(part: Part, own: Sequence[Part]) -> dict[str, str]:
    """By its meaning, the text of each telling line that a part has and its new forms lack."""
    lacking = part.body.counts.keys() - {meaning for each in own for meaning in each.body.counts}
    lines = zip(part.body.meanings, part.body.lines, strict=True) if lacking else ()
    return {meaning: line.strip() for meaning, line in lines if meaning in lacking and words([line])}


def _new_code(part: Part, earlier: Part) -> str:
    """The lines of a part that an earlier one did not have, without their comments and strings."""
    written = (code_of(meaning) for meaning in part.body.reading if meaning not in earlier.body.counts)
    return "\n".join(LITERAL.sub("", line) for line in written)


def _is_used_in(code: str, user: Part, declaration: Part) -> bool:
    """Whether some code of one part names a declaration: behind a dot, if that is in another package."""
    dot = "" if user.folder == declaration.folder else r"\. ?"
    names = declaration.body.bare_names - (set() if dot else user.body.bare_names)
    return any(re.search(rf"{dot}\b{re.escape(name)}\b", code) for name in names)


def _is_brand_new(added: Part, source: Part, move: Move) -> bool:
    """Whether a declaration that took lines from `source` is new, and not one that only came from another file."""
    removed = _only_at("old", added, added.body.bare_names, move)
    return not any(each.body.names & added.body.names and each.body.names != source.body.names for each in removed)


def _candidates(side: Side, part: Part, move: Move) -> list[Part]:
    """The parts that only one side of the move has, and that share a name or a line with this one, or its file."""
    found = dict.fromkeys(_only_at(side, part, clues_to(part), move))
    if file := move.file(side, part.path):
        changed = file.parts_lacking_in(move.file(_other(side), part.path))
        found |= dict.fromkeys(each for each in changed if each not in found and _is_only_at(side, each, move))
    return list(found)


def _only_at(side: Side, like: Part, texts: Iterable[str], move: Move) -> Iterator[Part]:
    """The parts that the move added or removed, among those that may hold any of these texts."""
    texts = list(texts)
    for file in move.changed_files(side, like.path):
        if len(file.text) > _LONGEST_SEARCHED or any(text in file.text for text in texts):
            holding = file.parts_holding(texts, unless_in=move.file(_other(side), file.path))
            yield from (each for each in holding if _is_only_at(side, each, move))


def _is_only_at(side: Side, part: Part, move: Move) -> bool:
    """Whether a part's file lacks it on the other side of the move: by one of its names, or else by its text."""
    other = move.file(_other(side), part.path)
    if not other:
        return True
    if part.body.names:
        return not other.declares(part.body.names)
    return not any(each.body.reading == part.body.reading for each in other.parts_holding(_telling_lines(part)))


def _best(candidates: Sequence[Part], part: Part) -> list[Part]:
    """The candidate with the strongest claim to be this part. If two under other names are as strong, neither."""
    claims = {each: claim for each in candidates if (claim := _claim(part, each))}
    strongest = max(claims.values(), default=None)
    best = [each for each, claim in claims.items() if claim == strongest]
    if len({each.body.names for each in best}) > 1:
        return []
    return sorted(best, key=lambda each: posixpath.basename(each.path) != posixpath.basename(part.path))[:1]


def _claim(one: Part, other: Part) -> _Claim | None:
    """How strongly two parts are the same one at two commits. None if they are too unlike for that."""
    if one.body.kind != other.body.kind:
        return None
    is_in_package = one.folder == other.folder
    has_its_name = not one.body.names.isdisjoint(other.body.names)
    has_like_name = not one.body.folded_names.isdisjoint(other.body.folded_names)
    are_methods = all("." in name for name in one.body.names | other.body.names)
    if is_in_package and (has_its_name or (has_like_name and not are_methods)):
        least = 0.0
    elif has_its_name or (has_like_name and is_in_package):
        least = _LIKENESS_UNDER_ITS_NAME
    else:
        least = _LIKENESS_UNDER_ANOTHER_NAME
    likeness = _likeness(one, other)
    if likeness < least:
        return None
    like_lines = len(one.body.counts.keys() & other.body.counts.keys())
    return is_in_package and has_its_name, likeness, has_its_name, has_like_name, one.path == other.path, like_lines


def _likeness(one: Part, other: Part) -> float:
    """The share of their telling words that two parts have in common, their own names aside."""
    names = {word for name in one.body.names ^ other.body.names for word in name.lower().split(".")}
    names |= one.body.folded_names if len(one.body.names) == 1 else set()
    ours, theirs = one.body.words - names, other.body.words - names
    if not (ours or theirs):
        return float(one.body.words == other.body.words)
    return 2 * len(ours & theirs) / (len(ours) + len(theirs))


def _telling_lines(part: Part) -> list[str]:
    """Texts by which a search of bytes finds a part in another version: its telling lines, or else any line."""
    lines = [line.strip() for line in part.body.lines if line.strip()]
    return [line for line in lines if words([line])] or lines


def _other(side: Side) -> Side:
    return "new" if side == "old" else "old"
