"""A file's lines, however it was saved, and within the limits."""

import re
from pathlib import Path

from seedbook.base.core.files import decode
from seedbook.base.core.problems import SeedbookError, describe

MAX_FILE_BYTES = 25_000_000
MAX_LINE_LENGTH = 1_000_000
BINARY = "this is a binary file, or text in an encoding other than UTF-8, UTF-16 with a BOM, and Windows-1252"

# Converting a file to CRLF twice doubles its CRs, and joining files leaves their BOMs at the start of a line.
_LINE_END = re.compile(r"(?:\r\r\n|\r\n|\r|\n)\ufeff?")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


def read_lines(path: Path) -> tuple[str, ...]:
    """The file's lines. Raises SeedbookError if it cannot be read as text."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise SeedbookError(describe(path, f"cannot be read: {error.strerror}")) from error
    if len(data) > MAX_FILE_BYTES:
        raise SeedbookError(describe(path, f"larger than the limit of {MAX_FILE_BYTES // 10**6} MB; divide it"))
    decoded = decode(data)
    if (not decoded or decoded[1] == "cp1252") and (stray := _stray_line(data)):
        raise SeedbookError(describe(path, "this line is not UTF-8, as the rest of the file is", stray))
    if decoded is None:
        raise SeedbookError(describe(path, BINARY))
    lines = split_lines(decoded[0])
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_LENGTH:
            cause = f"this line is longer than the limit of {MAX_LINE_LENGTH:,} characters"
            raise SeedbookError(describe(path, cause, number))
    return lines


def _stray_line(data: bytes) -> int | None:
    """The first line that is not UTF-8 in a file that mostly is. Read as Windows-1252, the others would be garbled."""
    text = data.decode(errors="surrogateescape")
    strays = len(text) - len(data.decode(errors="ignore"))
    others = len(text) - len(data.decode("ascii", errors="ignore")) - strays
    stray = _STRAY_BYTE.search(text)
    return len(split_lines(text[: stray.end()])) if stray and others >= strays else None


def split_lines(text: str) -> tuple[str, ...]:
    """The text's lines. As in an editor, form feeds and Unicode's separators end none."""
    lines = _LINE_END.split(text)
    return tuple(lines if lines[-1] else lines[:-1])


def encodable(text: str) -> str:
    """The text with its lone surrogates spelt out, such as the bytes of a file name that are not UTF-8."""
    return text.encode(errors="backslashreplace").decode().replace("\\udc", "\\x")
