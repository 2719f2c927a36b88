"""Seeds written to a scratch folder and read back, without building a site."""

from sites import Site

from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.sources import read_sources


def read_folder(folder, files):
    """The seeds among these files, and the problems with them."""
    Site(folder).write(files)
    problems = Problems()
    return [assemble(source, problems, {}) for source in read_sources(folder, problems)], problems


def read_seed(folder, content, name="seed.txt", notes=None):
    """One seed that must have no problems."""
    (seed,), problems = read_folder(folder, {name: content} | ({f"{name}.notes.md": notes} if notes else {}))
    assert problems == Problems()
    return seed


def texts(seed):
    return [excerpt.text for excerpt in seed.excerpts]


def filled(lines):
    return [line for line in lines if line.strip()]


def kept_lines(seed):
    return filled(line for excerpt in seed.excerpts for line in excerpt.lines)
