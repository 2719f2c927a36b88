"""The examples on the manual's pages about seeds and notes do what those pages say."""

import re

from markdown_it import MarkdownIt
from seed_files import read_folder, read_seed
from sites import REPOSITORY

from seedbook.base.core.model import Note
from seedbook.base.core.origin import Origin
from seedbook.base.core.problems import Problems


def fences(page):
    tokens = MarkdownIt().parse((REPOSITORY / "docs/manual" / page).read_text("utf-8"))
    return [token for token in tokens if token.type == "fence"]


def example_seeds(folder, page):
    files = {name[1]: fence.content for fence in fences(page) if (name := re.search('title="(.*)"', fence.info))}
    seeds, problems = read_folder(folder, files)
    assert problems == Problems()
    return seeds


def test_the_example_seeds(tmp_path):
    proposal, output, review = example_seeds(tmp_path, "seeds.md")
    assert [(excerpt.language, len(excerpt.lines)) for excerpt in proposal.excerpts] == [("diff", 4)]
    origins = [Origin("retry/budget.go", (41, 43)), Origin("retry/refill.go", (7, 7))]
    assert [excerpt.origin for excerpt in output.excerpts] == origins
    assert (review.title, review.introduction) == ("Retries", "Why we retry at all.")
    (excerpt,) = review.excerpts
    assert (excerpt.title, excerpt.notes) == ("Taking from the budget", (Note("Every attempt pays first."),))


def test_the_example_notes(tmp_path):
    (seed,) = example_seeds(tmp_path, "notes.md")
    drain, refill = seed.excerpts
    assert (drain.seed_lines, refill.seed_lines) == ((1, 8), (9, 9))
    assert (drain.title, drain.origin) == ("Where the budget is spent", Origin("retry/budget.go", (40, 47)))
    assert [note.lines for note in drain.notes] == [None, (2, 3)]


def test_the_examples_of_repeated_lines(tmp_path):
    (settings,) = (fence.content for fence in fences("notes.md") if fence.info == "yaml")
    dump = (
        "package main\n// DeepCopyInto copies.\nfunc (in *Job)\n// DeepCopyInto copies.\nfunc (in *Pod)\npackage main"
    )
    seed = read_seed(tmp_path, dump, notes=f"---\n{settings}---")
    assert [excerpt.seed_lines for excerpt in seed.excerpts] == [(1, 3), (4, 5), (6, 6)]
