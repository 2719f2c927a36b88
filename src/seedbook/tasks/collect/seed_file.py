"""Puts what `add` collected at the end of a seed, in the forms that `git grep -n` and `git show` print."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from seedbook.base.core.files import real_path, remove_temporary_files, write_atomically
from seedbook.base.core.identity import excerpt_id
from seedbook.base.core.model import Excerpt, Seed, Shape
from seedbook.base.core.phrases import place_name
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import Project
from seedbook.seeds.reading.assemble import assemble
from seedbook.seeds.reading.lines import MAX_FILE_BYTES, split_lines
from seedbook.seeds.reading.sources import Source, is_seed_name, read_source
from seedbook.tasks.collect.requests import Pick

MISREAD = "would not read back as it is; it may hold a lone carriage return"

_SHAPES = {"grep": "`git grep -n` output with commits", "diff": "diffs"}
_SEPARATORS = {"grep": "--\n", "diff": "\n"}
_MOST_NAMESAKES = 20
_PLAIN_PATH = re.compile(r"[\w@+][\w@+./-]*")


class SeedFile:
    """The seed that is added to, which need not exist yet."""

    def __init__(self, name: str, shape: Shape, project: Project) -> None:
        """Refuses a name that leads out of the seeds' folder or that no build reads, and a seed of another shape."""
        self._shape, self._forges = shape, project.forges
        home, as_typed = real_path(project.seeds_dir), real_path(Path(name))
        self.name = (as_typed.relative_to(home) if home in as_typed.parents else Path(name)).as_posix()
        self.path = project.seeds_dir / self.name
        if not real_path(self.path).is_relative_to(home) or ".." in Path(self.name).parts:
            cause = f"is not inside {project.seeds_dir.name}/; give a name such as retry.txt"
            raise SeedbookError(describe(name, cause))
        if not is_seed_name(self.name) or self.path.is_dir():
            raise SeedbookError(describe(self.path, "would not be read as a seed; give a name such as retry.txt"))
        problems = Problems()
        source = read_source(self.path, problems) if self.path.exists() else None
        problems.stop_on_errors()
        self._notes = source.notes if source else None
        self._data = self.path.read_bytes() if self.path.exists() else b""
        seed = self._read(self._data) if source else None
        self._held = seed.excerpts if seed else ()
        if seed and (seed.shape != shape or not all(each.origin and each.origin.commit for each in self._held)):
            raise self._other_shape()

    def extended(self, text: str) -> tuple[bytes, Sequence[Excerpt]]:
        """The seed's content with the text after it, and the excerpts that this adds. Nothing is written."""
        ending = "\r\n" if b"\r\n" in self._data else "\n"
        gap = "\n" if self._data and not self._data.endswith(b"\n") else ""
        if self._data.strip():
            gap += _SEPARATORS[self._shape]
        data = self._data + (gap + text).replace("\n", ending).encode()
        if len(data) > MAX_FILE_BYTES:
            raise SeedbookError(
                describe(self.path, f"would pass the limit of {MAX_FILE_BYTES // 10**6} MB; add less to it")
            )
        seed = self._read(data)
        old, new = seed.excerpts[: len(self._held)], seed.excerpts[len(self._held) :]
        if old != self._held:
            raise self._other_shape()
        return data, new

    def with_picks(self, picks: Sequence[Pick]) -> bytes:
        """The seed's content with the picks after it. Raises SeedbookError if one would not read back as it is."""
        data, read = self.extended(_as_grep(picks))
        if wrong := _misread(picks, read):
            for pick in picks:
                refuse_misread(pick)
            raise SeedbookError(describe(place_name(wrong.place), MISREAD))
        return data

    def source_with(self, data: bytes) -> Source:
        """The seed as a build would read it, with its notes, if this content were saved."""
        return Source(self.name, self.path, split_lines(data.decode("utf-8-sig")), self._notes)

    @contextmanager
    def written(self, data: bytes) -> Iterator[None]:
        """Saves the new content, and takes that back if the block fails."""
        existed = self.path.exists()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        remove_temporary_files(self.path)
        write_atomically(self.path, data)
        try:
            yield
        except BaseException:
            if existed:
                write_atomically(self.path, self._data)
            else:
                self.path.unlink()
            raise

    def _read(self, data: bytes) -> Seed:
        """The seed that the file would be with this content, less its notes and its marks on matches."""
        try:
            source = replace(self.source_with(data), notes=None)
        except UnicodeDecodeError:
            raise SeedbookError(
                describe(self.path, "is not UTF-8, so `add` cannot append to it; give a new name")
            ) from None
        seed = assemble(source, Problems(), self._forges)
        return replace(seed, excerpts=tuple(replace(each, notes=(), matched=()) for each in seed.excerpts))

    def _other_shape(self) -> SeedbookError:
        """The error for a seed of another shape than what is to be appended."""
        return SeedbookError(describe(self.path, f"holds something else than {_SHAPES[self._shape]}; give a new name"))


def seed_file_for(given: str | None, usual: str, shape: Shape, project: Project) -> SeedFile:
    """The seed that the user named. Or else the usual one, with a number if that holds something else."""
    if given is not None:
        return SeedFile(given, shape, project)
    stem, _, suffix = usual.rpartition(".")
    if not is_seed_name(usual):  # as for a document in a folder `old.bak/`
        stem = "code"
    for number in range(1, _MOST_NAMESAKES):
        with suppress(SeedbookError):
            return SeedFile(f"{stem}-{number}.{suffix}" if number > 1 else f"{stem}.{suffix}", shape, project)
    return SeedFile(usual, shape, project)


def refuse_misread(pick: Pick) -> None:
    """Raises SeedbookError if a pick would not read back from a seed as it is."""
    source = Source("", Path(), split_lines(_as_grep([pick])))
    if _misread([pick], assemble(source, Problems(), {}).excerpts):
        raise SeedbookError(describe(place_name(pick.place), MISREAD))


def _misread(picks: Sequence[Pick], read: Sequence[Excerpt]) -> Pick | None:
    """The first pick that was not read back with its own text and place."""
    for pick, got in zip_longest(picks, read[: len(picks)]):
        if not got or (got.id, got.origin) != (excerpt_id(pick.text), replace(pick.place, repo=None)):
            return pick
    return None


def _as_grep(picks: Iterable[Pick]) -> str:
    """The picks as hunks. Lines that do not hold what was searched for are marked as context."""
    hunks = []
    for place, text, holding in ((pick.place, pick.text, pick.holding) for pick in picks):
        assert place.lines
        label = f"{place.commit}:{_quoted(place.path)}"
        marked = ((number, ":" if holding in line else "-", line) for number, line in enumerate(text, place.lines[0]))
        hunks.append("".join(f"{label}{mark}{number}{mark}{line}\n" for number, mark, line in marked))
    return "--\n".join(hunks)


def _quoted(path: str) -> str:
    """An unusual path as git quotes it, here with an escape for every byte that could be misread."""
    if _PLAIN_PATH.fullmatch(path):
        return path
    return '"' + re.sub(rb"[^\w./-]", lambda byte: b"\\%03o" % byte[0][0], path.encode()).decode() + '"'
