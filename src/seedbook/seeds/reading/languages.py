"""The language of an excerpt whose seed names it, by a file name or on a fence."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PureWindowsPath

from pygments.lexers import find_lexer_class_by_name, get_all_lexers

from seedbook.base.golang.masking import KEYWORDS
from seedbook.seeds.splitting.language import language_of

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
_SIGN_OF_GO = re.compile(
    rf"""[(){{}}\[\]`"*&] | \ [-+:|]?=\  | \w(?:\+\+|--)$ | /[/*] | <- | \w\.[A-Z]
    | \b(?:{KEYWORDS}|string|u?int\d*|float\d\d|byte|rune|bool|error|any)\b""",
    re.VERBOSE | re.MULTILINE,
)
_GO_LINE = re.compile(r"\t|\s*+(?:(?:func|type|var|const|package|import|return) .*[{()\w\"]$|//|[})]|.*(?: :?= |\{$))")


def _lexers_by_pattern() -> dict[str, list[str]]:
    """The lexers that claim each pattern, such as `*.py`. Pygments' own search takes milliseconds for each name."""
    claims: dict[str, list[str]] = {}
    for _, aliases, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns if aliases else ():
            claims.setdefault(pattern, []).append(aliases[0])
    return claims


_LEXERS = _lexers_by_pattern()


def language_of_path(path: str) -> str | None:
    """The language that a file's name tells, if it does."""
    file = PureWindowsPath(path.rpartition(":")[2])  # it takes either kind of slash
    # Lines from a patch file are that file's own, and no hunk with two sides.
    if file.name in ("go.mod", "go.sum", "go.work") or file.suffix in (".diff", ".patch"):
        return "text"
    names = _LEXERS.get(file.name if file.name in ("Makefile", "Dockerfile") else f"*{file.suffix.lower()}", [])
    return max(names, key=_rank) if names[1:] else next(iter(names), None)


def _rank(name: str) -> tuple[float, str]:
    """What orders Pygments' lexers for one file name: their priority, then their name."""
    lexer = find_lexer_class_by_name(name)
    return lexer.priority, lexer.__name__


def language_of_fence(info: str) -> str | None:
    """The language that a fence names: by a word, by a class in braces, or by a file name, bare or as its title."""
    first = re.match(r"[\s{.]*+([\w+#./:\\-]*+)(=\S)?", info, re.ASCII)
    word = first[1] if first and not first[2] else ""
    name = re.fullmatch(r"([A-Za-z][\w+#-]*)(?::.*)?", word)
    if name:
        return "go" if name[1] in _GO_ON_THE_FENCE else _USUAL_NAMES.get(name[1].lower(), name[1].lower())
    titles = re.findall(r"""(?:title|file|filename|name|path)=["']?([^"'\s}]+)""", info)
    return next(filter(None, map(language_of_path, [word, *word.split(":"), *titles])), None)


def language_of_block(lines: Sequence[str]) -> str | None:
    """The language of a document's unnamed block if that is plainly not Go, where a dump would give Go the benefit."""
    text = "\n".join(lines)
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith(("{", "[")) and json.loads(text):
            return "json"
    return None if _SIGN_OF_GO.search(text) or language_of(lines) != "go" else "text"


def is_go_code(lines: Sequence[str]) -> bool:
    """Whether the lines are evidently Go, and not a few words that could also be read as such."""
    return any(map(_GO_LINE.match, lines)) and language_of(lines) == "go"
