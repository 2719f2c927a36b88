"""Tells apart the excerpts of one seed whose derived titles are the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.annotate.prose_titles import clipped
from seedbook.core.tokens import NAME
from seedbook.golang.packages import shown_name

_WORD = re.compile(r"[^\W\d]\w{1,40}")


def with_distinct_titles(excerpts: Sequence[AnnotatedExcerpt]) -> tuple[AnnotatedExcerpt, ...]:
    groups: dict[str, dict[str, AnnotatedExcerpt]] = defaultdict(dict)
    for each in excerpts:
        if not each.excerpt.title:
            groups[each.title].setdefault(each.excerpt.id, each)
    marks = {key: mark for group in groups.values() if len(group) > 1 for key, mark in _marks(group).items()}
    return tuple(
        replace(each, title=f"{each.title} ({marks[each.excerpt.id]})")
        if each.excerpt.id in marks and not each.excerpt.title
        else each
        for each in excerpts
    )


def _marks(group: dict[str, AnnotatedExcerpt]) -> dict[str, str]:
    candidates = {key: _candidates(each) for key, each in group.items()}
    holders = Counter(word for words in candidates.values() for word in words)
    return {
        key: next((word for word in words if holders[word] == 1), f"at line {group[key].excerpt.seed_lines[0]}")
        for key, words in candidates.items()
    }


def _candidates(each: AnnotatedExcerpt) -> list[str]:
    """What could mark an excerpt, best first: its file, the names in its code, what it imports, its doc comment."""
    origin, outline = each.excerpt.origin, each.outline
    imported = outline.import_lines
    body = [line for number, line in enumerate(each.tokens, 1) if number not in imported]
    words = [PurePosixPath(origin.path).name, origin.path] if origin else []
    words += [f"{words[0]}:{origin.lines[0]}"] if origin and origin.lines else []
    words += (clipped(text) for line in body for kind, text in line if kind == NAME and len(text) > 1)
    if outline.declarations and outline.declarations[0].line > 1:
        words += reversed(_WORD.findall(each.excerpt.lines[outline.declarations[0].line - 2]))
    words += map(shown_name, outline.imports)
    return list(dict.fromkeys(words))
