"""Annotates one seed, from nothing but that seed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Opening
from seedbook.base.core.tokens import PLAIN, SharedTokens, Token
from seedbook.base.golang.indent import lost_indent
from seedbook.base.golang.masking import blanked
from seedbook.base.golang.opening import opening_of
from seedbook.base.golang.outline import Outline, outline_of
from seedbook.base.golang.packages import packages_by_name
from seedbook.base.golang.scope import Reference, references
from seedbook.seeds.annotate.change_titles import title_of_change
from seedbook.seeds.annotate.enclosing import headings_in, holders_of
from seedbook.seeds.annotate.glossary import Glossary, idioms_in
from seedbook.seeds.annotate.highlight import highlight
from seedbook.seeds.annotate.labels import cut_offs, kind_of
from seedbook.seeds.annotate.model import AnnotatedExcerpt, AnnotatedSeed, Search
from seedbook.seeds.annotate.namesakes import with_distinct_titles
from seedbook.seeds.annotate.search import search_of
from seedbook.seeds.annotate.similar import fingerprint
from seedbook.seeds.annotate.titles import title_of_use, title_without_term
from seedbook.seeds.annotate.uses import keywords_in, most_important, uses_in

_SHAPES_WITH_WHOLE_FILES = ("go", "files", "listing")


def annotate_seed(seed: Seed, glossary: Glossary) -> AnnotatedSeed:
    """The seed with all that can be derived about each of its excerpts."""
    search = search_of(seed)
    untitled = list(_annotated_excerpts(seed, glossary))
    excerpts = with_distinct_titles(list(_with_uses_and_titles(untitled, seed, search)))
    title = seed.title or (f"Search for “{search.term}”" if search else seed.name)
    return AnnotatedSeed(seed, title, search, excerpts)


def _annotated_excerpts(seed: Seed, glossary: Glossary) -> Iterator[AnnotatedExcerpt]:
    """Each excerpt, as yet with no title but a person's or a hunk's. A file's header counts for all its excerpts."""
    annotator = _Annotator(glossary)
    path, package = None, None
    imports: dict[str, str] = {}
    for place, excerpt in enumerate(seed.excerpts):
        if _stated_path(excerpt) != path:
            path, package, imports = _stated_path(excerpt), None, {}
        if excerpt.is_diff:
            annotated = annotator.change(excerpt)
        else:
            annotated = annotator.code(excerpt, imports, starts_dump=seed.shape == "dump" and place == 0)
        if seed.shape in _SHAPES_WITH_WHOLE_FILES:
            if annotated.outline.package:
                package, imports = annotated.outline.package, {}
            imports = imports | packages_by_name(annotated.outline.imports)
            annotated = replace(annotated, package=package)
        yield annotated


def _stated_path(excerpt: Excerpt) -> str | None:
    """The file that the seed itself says the excerpt is from."""
    return excerpt.origin.path if excerpt.origin and excerpt.origin_from == "seed" else None


def _with_uses_and_titles(
    excerpts: Sequence[AnnotatedExcerpt], seed: Seed, search: Search | None
) -> Iterator[AnnotatedExcerpt]:
    """Each excerpt with what its lines do with the search's term, and with a title."""
    keywords = keywords_in(excerpts) if search else {}
    for each, heading in zip(excerpts, headings_in(seed), strict=True):
        if each.title and not search:
            yield each
            continue
        holders = holders_of(each, heading)
        uses = tuple(uses_in(each, search, keywords, holders)) if search else ()
        if search and uses:
            main = most_important(uses, search)
            yield replace(each, title=each.title or title_of_use(each, main), uses=uses, main_line=main.line)
        else:
            first_match = min(each.excerpt.matched, default=1)
            yield replace(each, title=each.title or title_without_term(each, holders), main_line=first_match)


class _Annotator:
    """Annotates the excerpts of one seed, which share their tokens."""

    def __init__(self, glossary: Glossary) -> None:
        self._glossary = glossary
        self._shared = SharedTokens()

    def code(self, excerpt: Excerpt, imports: Mapping[str, str], *, starts_dump: bool = False) -> AnnotatedExcerpt:
        """Annotates anything but a diff. `imports` are those of its file, if the seed shows them."""
        if excerpt.language == "go":
            return self._go(excerpt, imports, starts_dump=starts_dump)
        return AnnotatedExcerpt(
            excerpt=excerpt,
            title=excerpt.title or "",
            kind=kind_of(excerpt, Outline()),
            tokens=highlight(excerpt.lines, excerpt.language),
            outline=Outline(),
            cut_offs=tuple(cut_offs(excerpt, Outline())),
            fingerprint=fingerprint(excerpt.lines),
        )

    def _go(self, excerpt: Excerpt, imports: Mapping[str, str], *, starts_dump: bool) -> AnnotatedExcerpt:
        """Colours and outlines an excerpt of Go, and finds its kind, idioms and references."""
        lines = excerpt.lines
        opening = excerpt.facts.opening if excerpt.facts else opening_of(lines)
        code = blanked(lines, opening)
        is_stripped = starts_dump and opening is Opening.CODE and not lines[0][:1].isspace()
        lost = lost_indent(lines, code) if is_stripped else 0
        tokens = highlight(lines, "go", opening, self._shared)
        outline = outline_of(tokens, opening, first_is_indented=lost > 0)
        idioms = tuple(idioms_in(excerpt.text, tokens, self._glossary))
        packages = packages_by_name(outline.imports) | dict(excerpt.facts.imports if excerpt.facts else imports)
        return AnnotatedExcerpt(
            excerpt=excerpt,
            title=excerpt.title or "",
            kind=next((idiom.kind for idiom in idioms if idiom.kind), None) or kind_of(excerpt, outline),
            tokens=tokens,
            outline=outline,
            cut_offs=tuple(cut_offs(excerpt, outline)),
            fingerprint=fingerprint(lines),
            lost_indent=lost,
            idioms=tuple(idiom for idiom in idioms if idiom.markdown),
            references=tuple(_references(code, packages, outline, first_is_indented=lost > 0)),
            package=outline.package,
        )

    def change(self, excerpt: Excerpt) -> AnnotatedExcerpt:
        """Annotates a hunk as the code that it leaves, with blanks for the removed lines: those declare nothing."""
        old, new = self.code(_side(excerpt, without="+"), {}), self.code(_side(excerpt, without="-"), {})
        return replace(
            new,
            excerpt=excerpt,
            title=excerpt.title or title_of_change(excerpt, old.outline.opening, new.outline.opening),
            kind="change",
            tokens=tuple(
                (Token(PLAIN, line[:1]), *(old if line[:1] == "-" else new).tokens[index])
                for index, line in enumerate(excerpt.lines)
            ),
            cut_offs=(),
            references=tuple(each._replace(start=each.start + 1) for each in new.references),
            fingerprint=b"",  # no near-duplicates: a diff of two diffs is hard to read
        )


def _references(
    code: Sequence[str], packages: Mapping[str, str], outline: Outline, *, first_is_indented: bool
) -> Iterator[Reference]:
    """The names in blanked lines that are declared elsewhere. `first_is_indented` restores a lost indent."""
    if first_is_indented:
        code = [" " + code[0], *code[1:]]  # so that it is not taken for the top level
    declared = {(each.line, code[each.line - 1].find(each.name)) for each in outline.declarations}
    for each in references(code, packages):
        if each.package or (each.line, each.start) not in declared:
            yield each._replace(start=each.start - 1) if first_is_indented and each.line == 1 else each


def _side(excerpt: Excerpt, without: str) -> Excerpt:
    """One side of a hunk as code, with a blank line for each that has the mark `without`."""
    lines = tuple("" if line[:1] == without else line[1:] for line in excerpt.lines)
    return replace(excerpt, lines=lines, language=excerpt.side_language, hunk=None)
