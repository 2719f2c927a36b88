"""Whether a Go fragment starts in code, in a block comment or in a raw string.

The fragment is read all three ways, and the reading that leaves the least nonsense wins.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from seedbook.base.core.origin import Opening
from seedbook.base.golang.boilerplate import LICENCE
from seedbook.base.golang.masking import DELIMITERS, LITERAL

CARRIED = "\0"
"""Starts a masked line that begins inside a block comment or a raw string."""

RARITY = {Opening.CODE: 0.0, Opening.COMMENT: 3.0, Opening.RAW_STRING: 3.0}
"""Like every cost here, roughly a negative log-likelihood."""

_KEYWORD = r"(?:var|const|type|func|chan|map|struct|interface|range|if|else|for|switch|case|go|defer|return|import)\b"
_WORD = rf"(?!{_KEYWORD})[^\W\d]\w*+"
# These are apart because each can then be ruled out quickly, and every line of every dump meets them.
_FOREIGN_CHARACTER = re.compile(r"[#$@?\\'\u2010-\u27ff]")
_FOREIGN_PAIR = re.compile(r'""(?:\w|(?<=\w""))|\{\{(?:-? |\.[A-Z])')
"""A word that touches a string, or a template."""
_WORD_AFTER_WORD = re.compile(r" (?<=\w )\w++(?: \w|[.:]$)")
_SENTENCE = re.compile(rf"\b{_WORD} (?:{_WORD} {_WORD}|\w++[.:]$)")
_FOREIGN_START = re.compile(
    rf"""https?:\ //
    | [-*+>|]\ | <[\w/!] | --\ ?\w | \d++\.\  | == | \[[^]]*+\]:     # markup
    | (?!{_KEYWORD})[\w"./-]++:\ .*[\w"\]]$                         # YAML, JSON
    | \[++[\w.]++\]++$ | \w++-[\w-]++\ ?=                           # TOML
    """,
    re.VERBOSE,
)
_PLAINLY_GO = re.compile(
    r"""^[\t ]*+(?:
      // | \*/ | func\  | return\b | package\  | import\  | [})],?$
    | [\w.]++:\ .*,$                  # a keyed element
    | (?:\w++\ )?"[\w./-]++"$         # an import path
    | [\w.]++\(.*\),?$                # a call
    | .*?(?: :=\  | [\w)]\ ?\{$)
    )""",
    re.MULTILINE | re.VERBOSE,
)
_COMMONEST = frozenset({"", "}", "},", ")", "//", f"{CARRIED} //", f'{CARRIED}""+', "if err != nil {"})
_PACKAGE = re.compile(r"\s*package \w")
_TOP_LEVEL = re.compile(r"^(?://|func |package \w+$|import [(\"]|(?:type|var|const) .*[{(]$|[})]$)", re.MULTILINE)
_PROSE = re.compile(r"\b[A-Za-z]++,? [a-z]++,? [a-z]++,? [a-z]+|\b[A-Z]++ [A-Z]++ [A-Z]+")
_BEFORE_STRING = re.compile(r"(?:[(\[{]|[=,:+] |return |\n\t+)\Z")
_AFTER_STRING = re.compile(r"(?:\[1:\])?[,)}\]]*+(?:\n|\Z| //| ?\+)|[,)}]++[ .]")


class Reading(NamedTuple):
    """Some lines, read as if they started in `opening`."""

    opening: Opening
    closing: Opening
    masked: list[str]
    """Each line, stripped, with every string as `""` and every comment as `//`."""
    cost: float


@lru_cache(maxsize=2000)  # splitting asks about each line, and then finding its language asks again
def is_go(masked_line: str) -> bool:
    """False where the line could not be Go; true proves little."""
    return masked_line in _COMMONEST or not (
        _FOREIGN_CHARACTER.search(masked_line)
        or _FOREIGN_START.match(masked_line)
        or masked_line.endswith("[")
        or (('""' in masked_line or "{{" in masked_line) and _FOREIGN_PAIR.search(masked_line))
        or (_WORD_AFTER_WORD.search(masked_line) and _SENTENCE.search(masked_line))
    )


def read_as(opening: Opening, lines: Sequence[str]) -> Reading:
    """Reads the lines one way, and adds up what speaks against it."""
    text = DELIMITERS[opening] + "\n".join(line.rstrip() for line in lines)
    closing = Opening.CODE
    cost = 0.0

    def mask(match: re.Match[str]) -> str:
        nonlocal closing, cost
        literal = match[0]
        if literal[0] in "\"'":
            return '""' if len(literal) > 1 and literal[-1] == literal[0] else "?"
        if literal.startswith("//"):
            return " //"
        raw = literal[0] == "`"
        closed = literal.endswith("`", 1) if raw else literal.endswith("*/", 2)
        if not closed:
            closing = Opening.RAW_STRING if raw else Opening.COMMENT
        if "\n" in literal or not closed:
            assumed = opening is not Opening.CODE and match.start() == 0
            cost += _raw_string_cost(match, assumed, closed) if raw else _comment_cost(match, assumed, closed)
        if raw:
            return f'""+\n{CARRIED}' * literal.count("\n") + ('""' if closed else '""+')
        return " //" + f"\n{CARRIED} //" * literal.count("\n")

    masked = LITERAL.sub(mask, text).split("\n")[opening is not Opening.CODE :]
    cost += sum(map(_line_cost, masked))
    return Reading(opening, closing, [line.strip() for line in masked], cost)


def _line_cost(masked_line: str) -> float:
    """How unlikely it is that a line is Go, once its comments and strings are masked."""
    if "*/" in masked_line:
        return 8
    return 0 if is_go(masked_line.strip()) else 3 if masked_line[0].isspace() else 7.5


def _raw_string_cost(match: re.Match[str], assumed: bool, closed: bool) -> float:
    """A backtick's neighbours tell whether it opens a string or closes one. An assumed string began further up."""
    text, (start, end) = match.string, match.span()
    cost = 0.4 + _hidden_code_cost(match[0]) + 2 * (assumed and not closed and bool(LICENCE.search(match[0])))
    if not assumed:
        cost += 4 * (not _BEFORE_STRING.search(text, max(0, start - 12), start))
        cost += 2 * bool(_AFTER_STRING.match(text, start + 1) and text[start + 1 : start + 2].strip())
    if closed:
        cost += -1.5 * assumed if _AFTER_STRING.match(text, end) else 4
        cost += 4 * text.endswith(("(", "= ", ", ", ": ", "+ ", "return "), 0, end - 1)
    return cost


def _comment_cost(match: re.Match[str], assumed: bool, closed: bool) -> float:
    """How unlikely it is that this text is a block comment. With `assumed`, its start is not in sight."""
    # Code quoted in a comment is indented.
    cost = _hidden_code_cost(match[0]) + 2 * len(_TOP_LEVEL.findall(match[0]))
    if assumed and LICENCE.search(match[0]) and "//" not in match[0].replace("://", ""):
        cost -= 2
    if "\n/*" in match[0] or (assumed and closed and "/*" in match[0][2:]):
        return cost + 6
    if assumed and closed:
        return cost - 3
    if assumed:
        # With neither end in sight, sentences suggest a comment and anything else a string.
        lines = [line for line in match[0].split("\n")[1:] if line]
        return cost + (2 * sum(bool(_PROSE.search(line)) for line in lines) < len(lines))
    return cost


def _hidden_code_cost(literal: str) -> float:
    """How unlikely it is that a comment or a string holds as much plain Go as this one."""
    return 0.5 * len(_PLAINLY_GO.findall(literal))


def is_whole_file(lines: Sequence[str]) -> bool:
    """Whether the lines start with their only package clause, and close all that they open."""
    if not any(map(_PACKAGE.match, lines)):
        return False
    reading = read_as(Opening.CODE, lines)
    code = [text for line in reading.masked if (text := line.replace("//", "").strip(f" {CARRIED}"))]
    if [index for index, text in enumerate(code) if _PACKAGE.match(text)] != [0]:
        return False
    depths = list(accumulate(sum(map(text.count, "({[")) - sum(map(text.count, ")}]")) for text in code))
    foreign = sum(not is_go(text) for text in code)
    return reading.closing is Opening.CODE and min(depths) == depths[-1] == 0 and foreign <= len(code) / 100


def opening_of(lines: Sequence[str]) -> Opening:
    """What the lines most likely start in."""
    return likeliest_reading(lines).opening


def likeliest_reading(lines: Sequence[str]) -> Reading:
    """The reading that leaves the least nonsense."""
    as_code = read_as(Opening.CODE, lines)
    if as_code.cost == 0:
        return as_code
    readings = [as_code, read_as(Opening.COMMENT, lines), read_as(Opening.RAW_STRING, lines)]
    if sum(not is_go(line) for line in as_code.masked) <= len(_PLAINLY_GO.findall("\n".join(lines))):
        # A few flaws in code do not show a comment or a string of which neither end is in sight.
        readings = [reading for reading in readings if not is_all_inside(reading)]
    return min(readings, key=lambda reading: reading.cost + RARITY[reading.opening])


def is_all_inside(reading: Reading) -> bool:
    """Whether the lines start inside a comment or a string, and stay there."""
    return reading.closing is not Opening.CODE and all(line.startswith(CARRIED) for line in reading.masked)
