"""Excerpt IDs. Every published link rests on these few lines, so they never change."""

import hashlib
import unicodedata
from collections.abc import Iterable

ID_LENGTH = 12
DIGEST_LENGTH = 8


def canonical(line: str) -> str:
    """The part of a line that makes it the same line."""
    return unicodedata.normalize("NFC", line).strip()


def excerpt_id(lines: Iterable[str]) -> str:
    """The ID of an excerpt with these lines."""
    return hashlib.sha256("\n".join(map(canonical, lines)).encode()).hexdigest()[:ID_LENGTH]


def digest(text: str) -> str:
    """A short hash, which stored files keep in place of a text."""
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:DIGEST_LENGTH]
