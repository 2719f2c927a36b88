"""Reading text as people save it, writing files that are never seen half-written, and taking turns at that."""

import hashlib
import math
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import charset_normalizer
from filelock import FileLock, Timeout

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference. UTF-16 needs its BOM."""

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")

_PATIENT_SECONDS = 5
_TEMPORARY = re.compile(r"\.(.+)\.\d+\.tmp")


def is_markdown(name: str) -> bool:
    """Whether a file's name is that of a Markdown document, in either case."""
    return name.lower().endswith(MARKDOWN_SUFFIXES)


def decode(data: bytes) -> tuple[str, str] | None:
    """The text without its BOM, and the encoding's name; None if the bytes are not text."""
    # The library's own ranking judges by how much a reading looks like prose, and so turns a short `// ©` into `// Â©`.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    return None if match is None else (str(match), match.encoding)


def write_atomically(path: Path, data: bytes) -> None:
    """Replaces the file's content in one step. A symbolic link and the file's mode stay."""
    target = real_path(path)
    temporary = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as stream:
            stream.write(data)
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def temporary_files_in(folder: Path) -> dict[Path, str]:
    """What `write_atomically` left in the folder when it was killed, each with the name that it was to get."""
    return {path: match[1] for path in folder.glob(".*.tmp") if (match := _TEMPORARY.fullmatch(path.name))}


def remove_temporary_files(path: Path) -> None:
    """Removes what killed runs left of their attempts to write this file."""
    target = real_path(path)
    for temporary, name in temporary_files_in(target.parent).items():
        if name == target.name:
            temporary.unlink(missing_ok=True)


def real_path(path: Path) -> Path:
    """The path with its symbolic links followed. Unlike `Path.resolve`, it leaves a loop to whoever opens the file."""
    return Path(os.path.realpath(path))


def repository_around(folder: Path) -> Path | None:
    """The top folder of the git work tree that holds this one, found without running git."""
    real = real_path(folder)
    return next((each for each in (real, *real.parents) if (each / ".git").exists()), None)


def is_inside(path: Path, folder: Path) -> bool:
    """Whether the path, with its links followed, is in the folder and not among git's own files there."""
    real, top = real_path(path), real_path(folder)
    return real.is_relative_to(top) and ".git" not in real.relative_to(top).parts


@contextmanager
def sole_writer_of(path: Path) -> Iterator[None]:
    """Waits until no other process is working on the file, and keeps them waiting. A process may hold it twice."""
    name = hashlib.sha256(os.fsencode(real_path(path)) + os.fsencode(Path.home())).hexdigest()[:16]
    lock = FileLock(Path(tempfile.gettempdir(), f"seedbook-{name}.lock"), is_singleton=True)
    try:
        turn = lock.acquire(timeout=_PATIENT_SECONDS)
    except Timeout:
        print(f"note: waiting for another seedbook to finish with {path.name}", file=sys.stderr)
        turn = lock.acquire()
    with turn:
        remove_temporary_files(path)
        yield
