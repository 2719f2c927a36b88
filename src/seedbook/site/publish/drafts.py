"""Tells which reviews are drafts, and which files only drafts refer to."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import unquote

from seedbook.base.core.front_matter import front_matter, hidden_front_matter
from seedbook.base.core.project import DocPage
from seedbook.history.citations.gfm import lines_of
from seedbook.site.publish.folders import text_of

# For front matter that is not valid YAML, so that a slip elsewhere in it does not publish the draft.
_DRAFT = re.compile(r"""(?:^|\{.*?|^\s+(?="))["']?\bdraft["']?\s*[:=]\s*["']?(?:true|yes|on)\b""", re.IGNORECASE)
_COMMENTS_AT_THE_TOP = re.compile(r"(?:\s*+(?:<!--.*?-->|\[[^]\n]*\]: *(?:#|<>) [^\n]*))+\s*", re.DOTALL)
_MOST_BLOCKS = 20
"""How many blocks of front matter in a row are read."""


def is_draft(markdown: str) -> bool:
    """Whether a document's front matter says `draft: true`, also below a licence or a pasted block of sign-offs."""
    rest = markdown.removeprefix("\ufeff")
    for _ in range(_MOST_BLOCKS):
        comments = _COMMENTS_AT_THE_TOP.match(rest)
        lines = lines_of(rest[comments.end() :] if comments else rest)
        length = hidden_front_matter(lines)
        if front_matter(lines).values().get("draft") is True or any(map(_DRAFT.match, lines[:length])):
            return True
        if not length:
            break
        rest = "\n".join(lines[length:]).removeprefix("\ufeff")
    return False


def files_of_drafts(pages: Sequence[DocPage], files: Iterable[str]) -> Iterator[str]:
    """The paths among these, under docs/, that a draft refers to and no other page does."""
    if not any(page.is_draft for page in pages):
        return
    texts = {page: unquote(text_of(page.path)) for page in pages}
    drafts = [page for page in pages if page.is_draft]
    for file in files:
        if any(_refers(page, texts[page], file) for page in drafts) and not any(
            _refers(page, text, file) for page, text in texts.items() if not page.is_draft
        ):
            yield file


def _refers(page: DocPage, text: str, file: str) -> bool:
    """Whether the text has the file's path: from the page's folder, from its URL as raw HTML needs, or from the top."""
    if posixpath.basename(file) not in text:
        return False
    paths = (posixpath.relpath(file, posixpath.dirname(start) or ".") for start in (page.source, unquote(page.url)))
    spellings = "|".join([*(rf"(?:\./)?{re.escape(path)}" for path in paths), rf"[\w./-]*/{re.escape(file)}"])
    return bool(re.search(rf"(?<![\w./:-])(?:{spellings})(?![\w-])", text))
