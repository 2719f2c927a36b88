"""Finds, reads and rewrites the documents that hold links."""

import codecs
import os
import re
import sys
from bisect import bisect
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from seedbook.base.core.files import MARKDOWN_SUFFIXES, remove_temporary_files, write_atomically
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.project import BOOK

STANDARD_INPUT = Path("-")
SUFFIXES = (*MARKDOWN_SUFFIXES, ".mdx", ".txt", ".html", ".htm", ".rst", ".adoc")

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Document:
    """A text file that may hold links."""

    path: Path
    text: str
    codec: str

    @cached_property
    def _line_starts(self) -> list[int]:
        return [end.end() for end in _LINE_END.finditer(self.text)]

    def line_at(self, offset: int) -> int:
        """The number of the line that holds this character."""
        return bisect(self._line_starts, offset) + 1

    def rewrite(self, changes: Iterable[tuple[int, str, str]]) -> None:
        """Saves the file with each change made: an offset, the text there and what replaces it."""
        pieces, done = [], 0
        for start, old, new in sorted(changes):
            pieces += [self.text[done:start], new]
            done = start + len(old)
        remove_temporary_files(self.path)
        write_atomically(self.path, "".join([*pieces, self.text[done:]]).encode(self.codec, "surrogateescape"))


def read_document(path: Path) -> Document:
    """Reads a text file in any encoding, or standard input. Raises SeedbookError if it is not text."""
    data = sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()
    text = document_text(data)
    if text is None:
        raise SeedbookError(describe(path, "is not text: save it as Markdown, text or HTML, in UTF-8"))
    return Document(path, text, _codec_of(data))


def document_text(data: bytes) -> str | None:
    """A document's bytes as text, or None if they are not text. What does not decode is kept, to be saved again."""
    try:
        text = data.decode(_codec_of(data), "surrogateescape")
    except UnicodeError:
        return None
    return None if "\0" in text else text


def _codec_of(data: bytes) -> str:
    """UTF-16 behind its BOM, and else UTF-8. Links are ASCII, so that serves for older encodings too."""
    return {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2], "utf-8")


def documents(paths: Iterable[Path]) -> list[Path]:
    """The files, and the documents in the folders, each once."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in _documents_in(path) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _documents_in(folder: Path) -> Iterator[Path]:
    """Each document in a folder and below it, but not in hidden, linked or generated folders."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            if not (path.is_symlink() or _is_generated(path)):
                yield from _documents_in(path)
        elif path.suffix.lower() in SUFFIXES and (path.is_file() or path.is_symlink()):
            yield path  # a link that leads nowhere is then reported


def _is_generated(folder: Path) -> bool:
    """Whether a folder is the book, or a site that was built from it."""
    book = folder / BOOK if (folder / "sitemap.xml").exists() else folder
    return book.name == BOOK and (book / "excerpts.json").exists()
