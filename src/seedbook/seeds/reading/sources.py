"""Finds the seeds, and reads each with the notes beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from seedbook.base.core.files import is_inside, repository_around
from seedbook.base.core.problems import Problems, SeedbookError
from seedbook.seeds.reading.grep.reader import grep_hunks
from seedbook.seeds.reading.lines import BINARY, encodable, read_lines
from seedbook.seeds.reading.notes.parse import Notes, parse_notes

NOTES_SUFFIX = ".notes.md"

_LITTER = re.compile(
    r"\..*|#.*#|.*~|.*\.(?:bak|orig|rej|sw[op]|tmp)|.*:Zone\.Identifier|Thumbs\.db|desktop\.ini|__MACOSX",
    re.IGNORECASE | re.DOTALL,
)
_README = re.compile(r"README(?:\.(?!go$)[\w-]+)*", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Source:
    """A seed as it was saved, before it is split."""

    name: str
    path: Path
    lines: tuple[str, ...]
    notes: Notes | None = None


def read_sources(seeds_dir: Path, problems: Problems, root: Path | None = None) -> list[Source]:
    """The seeds in this folder and below, by name. Any that cannot be read are among the problems.

    So is each symbolic link that leads out of this folder, of the project's folder `root`, and of its repository.
    """
    allowed = [seeds_dir, repository_around(root) or root] if root else [seeds_dir]
    if root and seeds_dir.is_symlink() and not is_inside(seeds_dir, allowed[-1]):
        problems.notice(seeds_dir, f"this link leads out of the project, to {seeds_dir.readlink()}, which is published")
    files = list(_files_under(seeds_dir, allowed, problems))
    seeds = {encodable(path.relative_to(seeds_dir).as_posix()): path for path in files if not is_notes(path)}
    notes = {seed_of(path): path for path in files if is_notes(path)}
    sources = [_read(name, path, notes.pop(path, None), problems) for name, path in sorted(seeds.items())]
    for seed, path in notes.items():
        problems.warn(path, f"there is no seed {seed.name} for these notes; those of a.txt go in a.txt{NOTES_SUFFIX}")
    return [source for source in sources if source]


def read_source(path: Path, problems: Problems) -> Source | None:
    """One seed, wherever it is kept. None if it is empty or cannot be read, which is then among the problems."""
    notes = path.parent / (path.name + NOTES_SUFFIX)
    return _read(encodable(path.name), path, notes if notes.exists() else None, problems)


def is_seed_name(name: str) -> bool:
    """Whether a file with this path under the seeds' folder is read as a seed."""
    path = Path(name)
    return not (any(map(_LITTER.fullmatch, path.parts)) or _README.fullmatch(path.name) or is_notes(path))


def is_notes(path: Path) -> bool:
    """Whether the name is that of a notes file."""
    return path.name.lower().endswith(NOTES_SUFFIX)


def seed_of(notes: Path) -> Path:
    """The seed that these notes are for."""
    return notes.parent / notes.name[: -len(NOTES_SUFFIX)]


def _files_under(folder: Path, allowed: Sequence[Path], problems: Problems) -> Iterator[Path]:
    """Each seed and notes file in a folder and below it. A link out of the `allowed` folders is an error."""
    try:
        entries = sorted(path for path in folder.iterdir() if not _LITTER.fullmatch(path.name))
    except OSError as error:
        problems.error(folder, f"cannot read this folder of seeds: {error.strerror}")
        return
    for path in entries:
        if path.is_symlink() and not any(is_inside(path, each) for each in allowed):
            problems.error(
                path, f"this link leads out of the project, to {path.readlink()}; copy what you mean to publish"
            )
        elif path.is_dir():
            # A link to a folder is followed, unless it leads back to one that we are in.
            if not any(path.samefile(above) for above in path.parents):
                yield from _files_under(path, allowed, problems)
        elif not path.is_file():
            problems.error(path, "cannot be read: it is a broken link, or not an ordinary file")
        elif not _README.fullmatch(path.name):
            yield path
        else:
            problems.notice(path, "a README is taken to describe this folder, and is no seed; to publish it, rename it")


def _read(name: str, path: Path, notes_path: Path | None, problems: Problems) -> Source | None:
    """A seed's lines with its parsed notes. None, with a problem recorded, if it is unreadable or empty."""
    lines = _read_text(path, problems)
    notes = None
    if notes_path and (notes_lines := _read_text(notes_path, problems)):
        notes = parse_notes(notes_path, notes_lines, problems)
    if lines is None:
        return None
    if not any(line.strip() for line in lines):
        problems.warn(path, "this seed is empty")
        return None
    return Source(name, path, lines, notes)


def _read_text(path: Path, problems: Problems) -> tuple[str, ...] | None:
    """The lines of a seed or a notes file. None, with an error recorded, if it is unreadable or binary."""
    try:
        lines = read_lines(path)
    except SeedbookError as error:
        problems.errors.extend(error.args)
        return None
    if _has_nul(lines) and (is_notes(path) or _has_nul_in_code(lines)):
        problems.error(path, BINARY)
        return None
    return lines


def _has_nul(lines: Sequence[str]) -> bool:
    return any("\0" in line for line in lines)


def _has_nul_in_code(lines: Sequence[str]) -> bool:
    """Whether any NUL is more than the end of a path in search output."""
    pieces = grep_hunks(lines)
    return not pieces or any(_has_nul(piece.lines) for piece in pieces)
