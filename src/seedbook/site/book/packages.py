"""Which packages the book's excerpts use, also where their own text and origin do not show the imports."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from seedbook.base.golang.declarations import Import
from seedbook.base.golang.packages import packages_by_name
from seedbook.base.golang.standard import STANDARD_BY_NAME
from seedbook.seeds.annotate.model import AnnotatedExcerpt

_EXPORTED_MEMBER = re.compile(r"\.[A-Z]")


class PackageUses:
    """Finds the packages that an excerpt uses.

    Where the imports of an excerpt's file are unknown, a qualifier such as `fmt.` is looked up in the imports that
    other excerpts show of the same file. Failing that, it is the standard package of that name, unless its seed
    imports another package under the name.
    """

    def __init__(self, excerpts: Sequence[AnnotatedExcerpt]) -> None:
        imports_by_file: dict[Hashable, list[Import]] = defaultdict(list)
        self._not_standard: dict[str, set[str]] = defaultdict(set)
        """By seed, the names under which it imports something other than a standard package."""
        for each in excerpts:
            if not each.outline.imports:
                continue
            if file := _file_of(each):
                imports_by_file[file] += each.outline.imports
            for name, path in packages_by_name(each.outline.imports).items():
                if path != STANDARD_BY_NAME.get(name):
                    self._not_standard[each.excerpt.seed].add(name)
        self._paths_by_file = {file: packages_by_name(imports) for file, imports in imports_by_file.items()}

    def first_lines(self, annotated: AnnotatedExcerpt) -> dict[str, int]:
        """By import path, the line on which an excerpt imports that package, or else first uses it."""
        uses = [(reference.line, reference.package) for reference in annotated.references if reference.package]
        for line, qualifier in _unexplained_qualifiers(annotated):
            if path := self._path_behind(qualifier, annotated):
                uses.append((line, path))
        lines = {path: line for line, path in sorted(uses, reverse=True)}
        return lines | {spec.path: spec.line for spec in annotated.outline.imports}

    def may_use_others(self, annotated: AnnotatedExcerpt) -> bool:
        """Whether an excerpt has a qualifier that may stand for a package which `first_lines` does not list."""
        return any(not self._path_behind(qualifier, annotated) for _, qualifier in _unexplained_qualifiers(annotated))

    def _path_behind(self, qualifier: str, annotated: AnnotatedExcerpt) -> str | None:
        """The import path that a qualifier stands for, by its file's imports or else as a standard package."""
        if path := self._paths_by_file.get(_file_of(annotated), {}).get(qualifier):
            return path
        if qualifier in self._not_standard[annotated.excerpt.seed]:
            return None
        return STANDARD_BY_NAME.get(qualifier)


def _file_of(annotated: AnnotatedExcerpt) -> Hashable | None:
    """What the excerpts of one file have in common, or None if the file is unknown."""
    origin = annotated.excerpt.origin
    if not origin:
        return None
    # Without a commit, two seeds may have the same path from different repositories.
    return origin.commit or annotated.excerpt.seed, origin.path


def _unexplained_qualifiers(annotated: AnnotatedExcerpt) -> Iterator[tuple[int, str]]:
    """The line and the `name` of each `name.Exported` that is no local, in an excerpt whose imports are unknown."""
    if annotated.excerpt.facts or annotated.package:
        return
    for reference in annotated.references:
        if reference.package or reference.owner:
            continue
        text = annotated.excerpt.lines[reference.line - 1]
        if _EXPORTED_MEMBER.match(text, reference.start + len(reference.name)):
            yield reference.line, reference.name
