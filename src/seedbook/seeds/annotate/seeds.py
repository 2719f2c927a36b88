"""Annotates one seed, from nothing but that seed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import PLAIN, SharedTokens, Token
from seedbook.base.golang.indent import lost_indent
from seedbook.base.golang.masking import blanked
from seedbook.base.golang.opening import opening_of
from seedbook.base.golang.outline import Outline, outline_of
from seedbook.base.golang.packages import packages_by_name
from seedbook.base.golang.scope import references
from seedbook.seeds.annotate.glossary import Glossary, idioms_in
from seedbook.seeds.annotate.highlight import highlight
from seedbook.seeds.annotate.labels import cut_offs, kind_of
from seedbook.seeds.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.seeds.annotate.similar import fingerprint
from seedbook.seeds.annotate.titles import derive_title, title_of_change, with_distinct_titles
from seedbook.seeds.splitting.term import search_term

_SERIAL_NAME = re.compile(r"[\da-f_.-]*\d[\da-f_.-]*", re.IGNORECASE)


def annotate_seed(seed: Seed, glossary: Glossary) -> AnnotatedSeed:
    """The seed with all that can be derived about each of its excerpts."""
    is_dump_of_go = seed.shape == "dump" and any(each.language == "go" for each in seed.excerpts)
    term = search_term([each.lines for each in seed.excerpts]) if is_dump_of_go else None
    annotator = _Annotator(glossary, term)
    excerpts: list[AnnotatedExcerpt] = []
    packages: dict[str, str] = {}
    package = None
    for each in seed.excerpts:
        if excerpts and _path(each) != _path(excerpts[-1].excerpt):
            packages, package = {}, None
        if each.language == "diff":
            excerpts.append(annotator.change(each))
        else:
            excerpts.append(annotator.code(each, packages, starts_dump=seed.shape == "dump" and not excerpts))
        if seed.shape in ("go", "files", "listing"):
            outline = excerpts[-1].outline
            excerpts[-1] = replace(excerpts[-1], package=(package := outline.package or package))
            packages = ({} if outline.package else packages) | packages_by_name(outline.imports)
    named_by_machine = _SERIAL_NAME.fullmatch(PurePosixPath(seed.name).stem)
    title = seed.title or (f"Search for “{term}”" if term and named_by_machine else seed.name)
    return AnnotatedSeed(seed, title, term, with_distinct_titles(excerpts))


def _path(excerpt: Excerpt) -> str | None:
    return excerpt.origin.path if excerpt.origin and excerpt.origin_from == "seed" else None


class _Annotator:
    def __init__(self, glossary: Glossary, term: str | None) -> None:
        self._glossary = glossary
        self._term = term
        self._shared = SharedTokens()

    def code(self, excerpt: Excerpt, packages: Mapping[str, str], *, starts_dump: bool = False) -> AnnotatedExcerpt:
        """Annotates anything but a diff. `packages` are the imports of its file, if that is the seed."""
        is_go, lines, text = excerpt.language == "go", excerpt.lines, excerpt.text
        opening = Opening.CODE if not is_go else excerpt.facts.opening if excerpt.facts else opening_of(lines)
        code = blanked(lines, opening) if is_go else []
        is_stripped = starts_dump and is_go and opening is Opening.CODE and not text[:1].isspace()
        lost = lost_indent(lines, code) if is_stripped else 0
        if lost:
            code[0] = " " + code[0]  # so that it is not taken for the top level
        tokens = highlight(lines, excerpt.language, opening, self._shared)
        outline = outline_of(tokens, opening, first_is_indented=lost > 0) if is_go else Outline()
        idioms = tuple(idioms_in(text, tokens, self._glossary)) if is_go else ()
        kind = next((idiom.kind for idiom in idioms if idiom.kind), None) or kind_of(excerpt, outline)
        packages = packages_by_name(outline.imports) | dict(excerpt.facts.imports if excerpt.facts else packages)
        declared = {(each.line, code[each.line - 1].find(each.name)) for each in outline.declarations}
        indented = replace(excerpt, lines=(" " * lost + lines[0], *lines[1:])) if lost else excerpt
        return AnnotatedExcerpt(
            excerpt=excerpt,
            title=excerpt.title or derive_title(indented, tokens, outline, kind, self._term),
            kind=kind,
            tokens=tokens,
            outline=outline,
            cut_offs=tuple(cut_offs(excerpt, outline)),
            lost_indent=lost,
            idioms=tuple(idiom for idiom in idioms if idiom.markdown),
            references=tuple(
                each._replace(start=each.start - 1) if lost and each.line == 1 else each
                for each in references(code, packages)
                if each.package or (each.line, each.start) not in declared
            ),
            fingerprint=fingerprint(lines),
            package=outline.package,
        )

    def change(self, excerpt: Excerpt) -> AnnotatedExcerpt:
        """Annotates a hunk as the code that it leaves, with blanks for the removed lines: those declare nothing."""
        old, new = (self.code(_side(excerpt, without), {}) for without in "+-")
        return replace(
            new,
            excerpt=excerpt,
            title=excerpt.title or title_of_change(excerpt, old.outline, new.outline),
            kind="change",
            tokens=tuple(
                (Token(PLAIN, line[:1]), *(old if line[:1] == "-" else new).tokens[index])
                for index, line in enumerate(excerpt.lines)
            ),
            cut_offs=(),
            references=tuple(each._replace(start=each.start + 1) for each in new.references),
            fingerprint=b"",  # no near-duplicates: a diff of two diffs is hard to read
        )


def _side(excerpt: Excerpt, without: str) -> Excerpt:
    lines = tuple("" if line[:1] == without else line[1:] for line in excerpt.lines)
    return replace(excerpt, lines=lines, language=excerpt.side_language, hunk=None, title="side")
