"""Annotates one seed, from nothing but that seed."""

import re
from pathlib import PurePosixPath

from seedbook.annotate.cutoffs import cut_offs
from seedbook.annotate.glossary import Glossary, idioms_in
from seedbook.annotate.highlight import highlight
from seedbook.annotate.kinds import kind_of
from seedbook.annotate.model import AnnotatedExcerpt, AnnotatedSeed
from seedbook.annotate.names import names_used, qualified_names
from seedbook.annotate.namesakes import with_distinct_titles
from seedbook.annotate.similar import fingerprint
from seedbook.annotate.titles import derive_title
from seedbook.core.model import Excerpt, Opening, Seed
from seedbook.golang.opening import opening_of
from seedbook.golang.outline import Outline, outline_of
from seedbook.golang.packages import packages_by_name
from seedbook.splitting.term import search_term

_SERIAL_NAME = re.compile(r"[\da-f_.-]*\d[\da-f_.-]*", re.IGNORECASE)


def annotate_seed(seed: Seed, glossary: Glossary) -> AnnotatedSeed:
    term = search_term([each.lines for each in seed.excerpts]) if seed.shape in ("dump", "grep") else None
    excerpts: list[AnnotatedExcerpt] = []
    packages: dict[str, str] = {}
    for each in seed.excerpts:
        excerpts.append(_annotate(each, glossary, term, packages, starts_dump=seed.shape == "dump" and not excerpts))
        if seed.shape == "go":
            packages |= packages_by_name(excerpts[-1].outline.imports)
    named_by_machine = _SERIAL_NAME.fullmatch(PurePosixPath(seed.name).stem)
    title = seed.title or (f"Search for “{term}”" if term and named_by_machine else seed.name)
    return AnnotatedSeed(seed, title, term, with_distinct_titles(excerpts))


def _annotate(
    excerpt: Excerpt, glossary: Glossary, term: str | None, packages: dict[str, str], *, starts_dump: bool
) -> AnnotatedExcerpt:
    is_go, text = excerpt.language == "go", excerpt.text
    opening = Opening.CODE if not is_go else excerpt.facts.opening if excerpt.facts else opening_of(excerpt.lines)
    # Search tools trim the dump as a whole.
    indent_lost = starts_dump and is_go and opening is Opening.CODE and not text[:1].isspace()
    tokens = highlight(excerpt.lines, excerpt.language, opening)
    outline = outline_of(tokens, opening, first_indent_lost=indent_lost) if is_go else Outline()
    idioms = tuple(idioms_in(text, tokens, glossary)) if is_go else ()
    kind = next((idiom.kind for idiom in idioms if idiom.kind), None) or kind_of(excerpt, outline)
    return AnnotatedExcerpt(
        excerpt=excerpt,
        title=excerpt.title or derive_title(excerpt, tokens, outline, kind, term),
        kind=kind,
        tokens=tokens,
        outline=outline,
        cut_offs=tuple(cut_offs(excerpt, tokens, outline)),
        first_indent_lost=indent_lost,
        idioms=tuple(idiom for idiom in idioms if idiom.markdown),
        qualified=tuple(qualified_names(tokens, outline, dict(excerpt.facts.imports) if excerpt.facts else packages)),
        names=names_used(tokens) if is_go else {},
        fingerprint=fingerprint(text),
    )
