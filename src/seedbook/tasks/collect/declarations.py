"""Finds the Go declarations that a name means in a checkout, and the names that a misspelt one may mean."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from seedbook.base.git.checkout import Checkout, SourceFile
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.packages import is_vendored
from seedbook.base.golang.skimming import likely_names, may_declare

Declared = tuple[SourceFile, Declaration]


class DeclarationFinder:
    """Looks up some names such as `retry.Budget.Take`, with one search of the checkout for all of them."""

    def __init__(self, checkout: Checkout, names: Iterable[str]) -> None:
        self._checkout = checkout
        self._last_parts = {name.rpartition(".")[2] for name in names}

    def meant_by(self, name: str) -> list[Declared]:
        """The declarations that fit one of the names best. Fields and interface methods count if nothing else fits."""
        top_level = ((file, each) for file in self._likely_files for each in file.go.declarations)
        if found := self._best_fits(name, top_level):
            return found
        files = self._files_with_words([name.rpartition(".")[2]])
        return self._best_fits(name, ((file, each) for file in files for each in file.go.members))

    def names_like(self, name: str) -> list[str]:
        """The declared names that are spelt most like one that the checkout lacks, and then the types that it names."""
        paths = [path for path in self._checkout.all_blobs if path.endswith(".go") and not is_vendored(path)]
        declared = {each for file in own_files(self._checkout, paths) for each in likely_names(file.text)}
        by_lower_case = {each.lower(): each for each in sorted(declared)}
        parts = name.lower().split(".")
        alike = []
        for start in range(len(parts)):
            alike += get_close_matches(".".join(parts[start:]), by_lower_case, cutoff=0.75)
        if not alike:
            by_last_part = {each.rpartition(".")[2]: each for each in by_lower_case}
            alike = [by_last_part[each] for each in get_close_matches(parts[-1], by_last_part, cutoff=0.7)]
        alike += [part for part in parts[:-1] if part in by_lower_case]
        return [by_lower_case[each] for each in dict.fromkeys(alike)]

    @cached_property
    def _likely_files(self) -> list[SourceFile]:
        """The Go files that may declare any of the names at their top level."""
        is_possible = may_declare(self._last_parts)
        return [file for file in self._files_with_words(self._last_parts) if is_possible(file.text)]

    def _files_with_words(self, words: Iterable[str]) -> Iterator[SourceFile]:
        """The Go files that hold any of these whole words."""
        checkout = self._checkout
        return own_files(checkout, checkout.repository.paths_holding(checkout.commit, words, as_words=True))

    def _best_fits(self, name: str, candidates: Iterable[Declared]) -> list[Declared]:
        """The declarations that the name fits best. The repository's own code goes before a vendored copy."""
        last_part = name.rpartition(".")[2]
        by_rank: dict[tuple[bool, int], list[Declared]] = {}
        for file, declaration in candidates:
            if declaration.name == last_part and (rank := _rank(name, file, declaration)) is not None:
                by_rank.setdefault((is_a_copy(file.path, self._checkout), rank), []).append((file, declaration))
        return by_rank[min(by_rank)] if by_rank else []


def own_files(checkout: Checkout, paths: Sequence[str]) -> Iterator[SourceFile]:
    """The files at these paths, less those in which a site keeps copies of code."""
    versions = checkout.versions_of(path for path in paths if not checkout.is_in_a_site(path))
    return map(SourceFile, (version.path for version in versions), checkout.texts(versions))


def is_a_copy(path: str, checkout: Checkout) -> bool:
    """Whether a file is vendored, as seen from the folder that was given as the repository."""
    return is_vendored(path.removeprefix(checkout.repository.prefix))


def _rank(name: str, file: SourceFile, declaration: Declaration) -> int | None:
    """0 if the name is the declaration's, with its package or without; 1 if it only leaves out the receiver."""
    packages = ("", f"{file.go.package}.", f"{posixpath.basename(posixpath.dirname(file.path))}.")
    for rank, own in enumerate((declaration.full_name, declaration.name)):
        if any(name == package + own for package in packages):
            return rank
    return None
