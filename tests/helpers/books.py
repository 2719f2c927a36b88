"""Books made in memory, from excerpts that a test dictates."""

from pathlib import Path

from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.project import Project
from seedbook.seeds.annotate.glossary import load_glossary
from seedbook.seeds.annotate.seeds import annotate_seed
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.store.lock import Lock
from seedbook.site.book.book import bind_book

GLOSSARY = load_glossary()


def excerpt(text, origin=None, seed="a.txt", language="go", **fields):
    lines = tuple(text.split("\n"))
    return Excerpt(excerpt_id(lines), seed, (1, len(lines)), lines, language, origin, **fields)


def book_of(*excerpts):
    """A book with a grep's seed for each name that the excerpts give."""
    names = dict.fromkeys(each.seed for each in excerpts)
    seeds = [Seed(name, "grep", (), tuple(each for each in excerpts if each.seed == name)) for name in names]
    project = Project(Path("/site"), Path("/site/seeds"), Path("/site/docs"))
    return bind_book([annotate_seed(seed, GLOSSARY) for seed in seeds], updated_lock(Lock(), seeds), project)
