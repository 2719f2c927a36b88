"""Finds the book's links in review documents, and rewrites them."""

import codecs
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from seedbook.core.files import write_atomically
from seedbook.core.model import LineRange
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import BOOK
from seedbook.core.urls import line_fragment

SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".html", ".htm", ".rst", ".adoc")

_PATH = re.compile(
    rf"""
    (?<![^\W_]) (?<![^\W_][-_.])                       # not notebook/ or my-book/
    {BOOK}/e/ (?P<id> [0-9A-Za-z]{{4,}} )              # a mistyped ID is found too, and reported
    (?P<page> (?: / (?:index\.(?:html|md))? )? (?: \? [\w%&;=+,.-]* (?: [\w=] | (?=\#) ) )? )
    (?P<fragment>                                      # %23 in a link that a redirector wraps
        (?: \# | %23 ) L (?P<first> [0-9]{{1,15}} ) (?: -L? (?P<last> [0-9]{{1,15}} ) )? (?! -?[0-9A-Za-z] )
      | \#[\w-]+
      |
    )
    """,
    re.VERBOSE,
)
_NOT_IN_URL = re.compile(r"""[\s<>"'`()\[\]{}|\udc80-\udcff“”‘’«»]""")
_SCHEME = re.compile(r"(?:https?|file)://", re.IGNORECASE)
_LONGEST_PREFIX = 2000
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True, slots=True)
class Link:
    line: int
    start: int
    """Its offset in the document."""
    prefix: str
    """All that comes before the ID."""
    id: str
    page: str
    """What stands between the ID and the fragment."""
    fragment: str
    lines: LineRange | None

    @property
    def url(self) -> str:
        return self.prefix + self.id + self.page + self.fragment

    def leading_to(self, id_: str, lines: LineRange) -> str:
        mark = "%23" if self.fragment.startswith("%") else "#"
        return self.prefix + id_ + self.page + line_fragment(lines).replace("#", mark)


@dataclass(frozen=True, slots=True)
class Review:
    path: Path
    text: str
    codec: str

    def links(self) -> Iterator[Link]:
        line, done = 1, 0
        for match in _PATH.finditer(self.text):
            line += len(_LINE_END.findall(self.text, done, match.start()))
            prefix = _prefix(self.text[max(done, match.start() - _LONGEST_PREFIX) : match.start("id")])
            ends = [int(number) for number in match.group("first", "last") if number]
            id_, page, fragment = match.group("id", "page", "fragment")
            lines = (min(ends), max(ends)) if ends else None
            yield Link(line, match.start("id") - len(prefix), prefix, id_, page, fragment, lines)
            done = match.end()

    def rewrite(self, urls: Mapping[Link, str]) -> None:
        """The links must be in the document's order."""
        pieces, done = [], 0
        for link, url in urls.items():
            pieces += [self.text[done : link.start], url]
            done = link.start + len(link.url)
        write_atomically(self.path, "".join([*pieces, self.text[done:]]).encode(self.codec, "surrogateescape"))


def read_review(path: Path) -> Review:
    """Links are ASCII, so other bytes are carried along undecoded and come back as they were, in any encoding."""
    data = path.read_bytes()
    codec = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(data[:2], "utf-8")
    try:
        text = data.decode(codec, "surrogateescape")
    except UnicodeError:
        text = None
    if text is None or "\0" in text:
        raise SeedbookError(describe(path, "is not text: save it as Markdown, text or HTML, in UTF-8"))
    return Review(path, text, codec)


def documents(paths: Iterable[Path]) -> list[Path]:
    """The files, and the documents in the folders, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in _documents_in(path) if path.is_dir() else [path]:
            found.setdefault(file.resolve(), file)
    return list(found.values())


def _documents_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _is_generated(path):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _documents_in(path)
        elif path.suffix.lower() in SUFFIXES and path.is_file():
            yield path


def _is_generated(path: Path) -> bool:
    """Whether it is the book, or a site that was built from it."""
    book = path / BOOK if (path / "sitemap.xml").exists() else path
    return book.name == BOOK and (book / "excerpts.json").exists()


def _prefix(before: str) -> str:
    """The start of the URL that `before` ends in."""
    word = _NOT_IN_URL.split(before[::-1], maxsplit=1)[0][::-1]
    schemes = [match.start() for match in _SCHEME.finditer(word)]
    return word[schemes[-1] :] if schemes else word.rpartition("=")[2].lstrip("*_\ufeff")
