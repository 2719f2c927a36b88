"""A title for a diff's hunk: the declarations or test blocks that it adds, removes or edits, else its file."""

from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from seedbook.base.core.model import Excerpt, Hunk
from seedbook.base.core.origin import Opening
from seedbook.base.golang.declarations import parse_declaration
from seedbook.base.golang.holders import IMPORTS, PACKAGE_CLAUSE, Holder, Holders
from seedbook.seeds.annotate.enclosing import holders_in_context
from seedbook.seeds.annotate.prose_titles import clipped, listed

_Side = Mapping[int, Holders]
"""The holders of each line of one side, numbered as in the hunk."""
_Changed = Mapping[int, str]
"""By their numbers in the hunk, the added and removed lines that are not blank, with their marks."""


def title_of_change(excerpt: Excerpt, old_opening: Opening, new_opening: Opening) -> str:
    """A title for a hunk, whose two sides start in these openings."""
    old, new = _holders_of_side(excerpt, "-", old_opening), _holders_of_side(excerpt, "+", new_opening)
    changed = {line: text for line, text in enumerate(excerpt.lines, 1) if text[:1] in "+-" and text[1:].strip()}
    return _title_by_holders(excerpt, old, new, changed) or _title_by_file(excerpt) or _title_by_text(changed)


def _holders_of_side(excerpt: Excerpt, mark: str, opening: Opening) -> _Side:
    """The holders on a hunk's old (`-`) or new (`+`) side."""
    if excerpt.side_language != "go":
        return {}
    own_lines = [line for line, text in enumerate(excerpt.lines, 1) if text[:1] in (mark, " ")]
    texts = [excerpt.lines[line - 1][1:] for line in own_lines]
    found = holders_in_context(excerpt, texts, opening, (excerpt.hunk or Hunk()).heading)
    in_hunk = dict(enumerate(own_lines, 1))
    return {
        in_hunk[line]: tuple(each._replace(line=in_hunk.get(each.line, 0)) for each in some)
        for line, some in found.items()
    }


def _title_by_holders(excerpt: Excerpt, old: _Side, new: _Side, changed: _Changed) -> str | None:
    """A title that names what holds the changed lines. None if nothing is known to."""
    # The synced context is of the new side. Only git's heading tells what the old side started in.
    heading = parse_declaration((excerpt.hunk or Hunk()).heading)
    standing = {IMPORTS, PACKAGE_CLAUSE, *(each.label for each in heading)}
    added, grown = _touched(new, changed, kept=standing | _labels(old))
    removed, shrunk = _touched(old, changed, kept=standing | _labels(new))
    if len(added) == len(removed) == 1 and _is_replaced(removed[0], added[0], excerpt.lines):
        return f"Replaces {clipped(removed[0].label)} with {clipped(added[0].label)}"
    if _reorders(old, new, changed) or (added and removed):
        return listed("Changes", (each.label for each in (*added, *removed, *grown, *shrunk)))
    for verb, holders in (("Adds", added), ("Removes", removed), ("Changes", grown + shrunk)):
        if holders:
            return listed(verb, (each.label for each in holders))
    return None


def _labels(side: _Side) -> set[str]:
    """The labels of all that holds any line on one side of a hunk."""
    return {each.label for some in side.values() for each in some}


def _touched(side: _Side, changed: _Changed, kept: set[str]) -> tuple[list[Holder], list[Holder]]:
    """The holders of one side's changed lines: those that only this side has, and those that are merely edited."""
    whole: dict[str, Holder] = {}
    edited: dict[str, Holder] = {}
    for holders in filter(None, map(side.get, changed)):
        own = next((each for each in holders if each.line in changed and each.label not in kept), None)
        if own:
            whole.setdefault(own.label, own)
        else:
            edited.setdefault(holders[-1].label, holders[-1])
    return list(whole.values()), list(edited.values())


def _reorders(old: _Side, new: _Side, changed: _Changed) -> bool:
    """Whether a declaration's first line is both removed and added. Then what seems new may have moved too."""

    def first_lines(side: _Side) -> set[str]:
        return {changed[each.line][1:] for some in side.values() for each in some if each.line in changed}

    return not first_lines(old).isdisjoint(first_lines(new))


def _is_replaced(old: Holder, new: Holder, lines: Sequence[str]) -> bool:
    """Whether two declarations are of one sort, and start in one run of changed lines."""
    sorts = {each.label.partition(" ")[0] if " " in each.label else "func" for each in (old, new)}
    first, last = sorted((old.line, new.line))
    return len(sorts) == 1 and all(line[:1] in "+-" for line in lines[first:last])


def _title_by_file(excerpt: Excerpt) -> str | None:
    """A title that says whether the hunk adds, removes or changes its file. None if it names no file."""
    if not excerpt.origin:
        return None
    hunk = excerpt.hunk or Hunk()
    starts_the_file = hunk.old_start == hunk.new_start == 1
    verb = _verb({text[:1] for text in excerpt.lines}) if starts_the_file else "Changes"
    return f"{verb} {PurePosixPath(excerpt.origin.path).name}"


def _title_by_text(changed: _Changed) -> str:
    """A title that quotes the first changed line."""
    if not changed:
        return "Changes only blank lines"
    verb = _verb({text[0] for text in changed.values()})
    return f"{verb} “{clipped(changed[min(changed)][1:].strip())}”"


def _verb(marks: set[str]) -> str:
    """What lines with these marks do."""
    if marks == {"+"}:
        return "Adds"
    return "Removes" if marks == {"-"} else "Changes"
