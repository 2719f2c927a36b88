"""How much it says about two excerpts that they share a line."""

import re

TELLING = 1.0
"""The weight of an ordinary line. Lighter ones never prove that two excerpts are the same code."""

_DECLARATION_WEIGHT = 3.0
_WIDESPREAD_WEIGHT = 0.5
_STOCK_WEIGHT = 0.2
_WIDESPREAD = 3
"""In how many of the book's excerpts."""

_BARE_WORDS = frozenset(
    {
        "break",
        "const",
        "continue",
        "default",
        "else",
        "for",
        "if",
        "import",
        "return",
        "select",
        "switch",
        "type",
        "var",
    }
    | {"defer", "func", "go", "err", "ok", "nil", "true", "false"}
)
_WORD = re.compile(r"\w+")
_STOCK = re.compile(
    r'^(?:import +)?(?:[\w.]+ +)?"[\w./~-]+" *(?://.*)?$'
    r"|^package \w+|^func (?:main|init)\(\)|^// ?(?:\+|go:)"
    r"|\b(?:Licensed?|LICENSE|Copyright|WARRANTIES|applicable law|is governed by)\b"
)
_DECLARATION = re.compile(r"(?:func|type) ")


def weight(line: str, holders: int) -> float:
    """Nothing for `}` or `return nil`, little for an import or a licence, most for the line that names the code."""
    line = line.strip()
    if _BARE_WORDS.issuperset(_WORD.findall(line)):
        return 0.0
    if _STOCK.search(line):
        return _STOCK_WEIGHT
    if holders >= _WIDESPREAD:
        return _WIDESPREAD_WEIGHT
    return _DECLARATION_WEIGHT if _DECLARATION.match(line) else TELLING
