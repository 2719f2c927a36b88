"""Joins ES modules into one classic script, because a page opened from disk may load no modules."""

import posixpath
import re
from functools import cache
from importlib.resources import files

ASSETS = files("seedbook") / "assets"

_IMPORT = re.compile(r'^import (?:(\{[^}]*\}) from )?"(\.[^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:function\*?|const|class) (\w+))", re.MULTILINE)
_DOC_COMMENT = re.compile(r"^ */\*\*(?:(?!\*/)[\s\S])*\*/\n", re.MULTILINE)


@cache
def script(entry: str) -> str:
    """Bundle a module under assets/js. Only `import { a, b } from`, a bare `import` and `export NAME` are known."""
    wrapped: dict[str, str] = {}

    def include(name: str) -> None:
        def link(match: re.Match[str]) -> str:
            needed = posixpath.normpath(posixpath.join(posixpath.dirname(name), match[2]))
            if needed not in wrapped:
                include(needed)
            return f'const {match[1]} = modules["{needed}"];\n' if match[1] else ""

        source = _IMPORT.sub(link, _DOC_COMMENT.sub("", (ASSETS / "js" / name).read_text("utf-8")))
        exported = ", ".join(match[2] for match in _EXPORT.finditer(source))
        body = _EXPORT.sub(r"\1", source)
        wrapped[name] = f'modules["{name}"] = (() => {{\n{body}return {{ {exported} }};\n}})();\n'

    include(entry)
    return f'(() => {{\n"use strict";\nconst modules = {{}};\n{"".join(wrapped.values())}}})();\n'


@cache
def stylesheet() -> str:
    sheets = sorted((ASSETS / "css").iterdir(), key=lambda sheet: sheet.name)
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)
