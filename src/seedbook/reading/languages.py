"""The language of an excerpt whose seed names it, by a file name or on a fence."""

import re
from functools import cache
from pathlib import PureWindowsPath

from pygments.lexers import find_lexer_class_for_filename

_USUAL_NAMES = {"golang": "go", "md": "markdown", "txt": "text", "plain": "text", "plaintext": "text"}


def language_of_path(path: str) -> str | None:
    file = PureWindowsPath(path.rpartition(":")[2])  # it takes either kind of slash
    if file.name in ("go.mod", "go.sum", "go.work"):
        return "text"
    if file.name in ("Makefile", "Dockerfile"):
        return _language_of_file(file.name)
    return _language_of_file(f"a{file.suffix.lower()}") if file.suffix else None


def language_of_fence(info: str) -> str | None:
    word = re.match(r"[\s{.]*([A-Za-z][\w+#-]*)", info, re.ASCII)
    return word and _USUAL_NAMES.get(word[1].lower(), word[1].lower())


@cache
def _language_of_file(name: str) -> str | None:
    lexer = find_lexer_class_for_filename(name)
    return lexer.aliases[0] if lexer and lexer.aliases else None
