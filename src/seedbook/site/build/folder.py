"""The folder that seedbook owns. Its marker lists every file that seedbook wrote, and no other is ever deleted."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from seedbook.base.core.files import remove_temporary_files, write_atomically
from seedbook.base.core.problems import SeedbookError, describe

MARKER = ".seedbook"


def written_files(folder: Path) -> set[str]:
    """The paths that the folder's marker lists."""
    marker = folder / MARKER
    names = marker.read_text("utf-8", "replace").splitlines() if marker.exists() else []
    return {name for name in names if name and not name.startswith("/") and ".." not in name}


def refuse_foreign(folder: Path) -> None:
    """Raises SeedbookError if the folder holds files but no marker."""
    if folder.exists() and not (folder / MARKER).exists() and any(path.is_file() for path in folder.rglob("*")):
        raise SeedbookError(describe(folder, "seedbook writes this folder, but it holds other files; move them away"))


def write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Makes the folder hold these files, touching only those that differ."""
    folder.mkdir(parents=True, exist_ok=True)
    remove_temporary_files(folder / MARKER)
    earlier, names = written_files(folder), []
    with (folder / MARKER).open("ab", buffering=0) as marker:
        for name, content in files:
            path = f"{folder}/{name}"
            names.append(name)
            if name not in earlier:
                if os.path.lexists(path):
                    raise SeedbookError(describe(path, "seedbook needs this name; move your file away"))
                # Listed before it is written, so that the build after a killed one still knows it.
                marker.write(f"\n{name}\n".encode())
            if name not in earlier or not _holds(path, content):
                write_file(path, content)
    for name in earlier.difference(names):
        with suppress(FileNotFoundError, IsADirectoryError):
            (folder / name).unlink()
        with suppress(OSError):
            os.removedirs((folder / name).parent)
    listing = "".join(f"{name}\n" for name in sorted(names)).encode()
    if (folder / MARKER).read_bytes() != listing:
        write_atomically(folder / MARKER, listing)


# These run for every page of every build, where making Path objects would cost as much as the I/O.
def _holds(path: str, content: bytes) -> bool:
    """Whether a file exists, and has just this content."""
    try:
        with open(path, "rb", buffering=0) as stream:  # noqa: PTH123
            return stream.readall() == content
    except FileNotFoundError:
        return False


def write_file(path: str, content: bytes) -> None:
    """Writes a file, and the folders that it needs."""
    os.makedirs(path.rpartition("/")[0], exist_ok=True)  # noqa: PTH103
    try:
        with open(path, "wb") as stream:  # noqa: PTH123
            stream.write(content)
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error
