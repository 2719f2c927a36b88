"""The language of an excerpt whose seed names it, by a file name or on a fence."""

import re
from functools import cache
from pathlib import PureWindowsPath

from pygments.lexers import find_lexer_class_for_filename

_USUAL_NAMES = {
    "golang": "go",
    "md": "markdown",
    "txt": "text",
    "plain": "text",
    "plaintext": "text",
    "patch": "diff",
    "udiff": "diff",
    "diff-go": "diff",
}
_GO_ON_THE_FENCE = ("package", "import", "func", "type", "var", "const")


def language_of_path(path: str) -> str | None:
    file = PureWindowsPath(path.rpartition(":")[2])  # it takes either kind of slash
    if file.name in ("go.mod", "go.sum", "go.work"):
        return "text"
    if file.name in ("Makefile", "Dockerfile"):
        return _language_of_file(file.name)
    return _language_of_file(f"a{file.suffix.lower()}") if file.suffix else None


def language_of_fence(info: str) -> str | None:
    """The language that a fence names: by a word, by a class in braces, or by a file name, bare or as its title."""
    first = re.match(r"[\s{.]*+([\w+#./:\\-]*+)(=\S)?", info, re.ASCII)
    word = first[1] if first and not first[2] else ""
    name = re.fullmatch(r"([A-Za-z][\w+#-]*)(?::.*)?", word)
    if name:
        return "go" if name[1] in _GO_ON_THE_FENCE else _USUAL_NAMES.get(name[1].lower(), name[1].lower())
    titles = re.findall(r"""(?:title|file|filename|name|path)=["']?([^"'\s}]+)""", info)
    return next(filter(None, map(language_of_path, [word, *word.split(":"), *titles])), None)


@cache
def _language_of_file(name: str) -> str | None:
    lexer = find_lexer_class_for_filename(name)
    language = lexer.aliases[0] if lexer and lexer.aliases else None
    # Lines from a patch file are that file's own, and no hunk with two sides.
    return "text" if language == "diff" else language
