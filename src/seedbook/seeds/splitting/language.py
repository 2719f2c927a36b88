"""What an excerpt is written in."""

import re
from collections.abc import Sequence

from seedbook.base.golang.boilerplate import LICENCE
from seedbook.base.golang.opening import is_all_inside, is_go, likeliest_reading

_MARKDOWN = re.compile(
    r"""\#{1,6}\ \S | \|.*\|$ | \[[^][]++\]:\ \S | >\ \S | \ *+(?:```|~~~)[^`]*+$
    | (?!\ \*)\ *+(?:[-*+]|\d++\.)\ ++\S++\ \S++\ \S            # a list item, and no line of a starred comment
    | (?!\s*+//).*?(?:
        [\w`*]\]\((?:https?: | [./\#] | [\w/-]++\.\w++\)(?:\ [a-z]|\.$))   # a link
      | (?:^|[a-z]\ )`[^`]++`(?:[,.]?\ [a-z]{2}|\.$)            # code in a sentence
      | \*\*\w[^*]*+\*\*
    )""",
    re.VERBOSE,
)
_COMMAND = re.compile(
    r"""(?:go|make|git|cd)\ (?!func\b)[\w/-]++(?:\ |$) | \./\w
    | (?!(?:return|case|if|for|switch)\ )(?:\w[\w.:/=-]*+\ )++(?:--?[a-z]|\./)   # words, then a flag or a path
    """,
    re.VERBOSE,
)
_TRACE = re.compile(
    r"""\s++\S.*\.(?:go|s):\d++(?:\ \+0x[0-9a-f]++.*)?$                  # a frame's place
    | [\w./-]++(?:\(\*\w++(?:\[\.\.\.\])?\)[\w.-]++)?(?:\[\.\.\.\])?\((?:\.\.\.|\{*+0x.*)\)$  # its call
    | goroutine\ \d++\ .*\]:$ | \s*+panic:\ [^/] | fatal\ error:\  | created\ by\ [\w./]+\.
    | \[signal\ SIG | exit\ status\ \d | (?:main|runtime)\.[\w.]++\(\)$
    """,
    re.VERBOSE,
)
_TEST_RUN = re.compile(r"=== RUN +\w|--- (?:FAIL|PASS|SKIP): \w")


def is_markdown(line: str) -> bool:
    """Whether the line has a mark that Markdown uses and Go does not."""
    return bool(_MARKDOWN.match(line))


def language_of(lines: Sequence[str]) -> str:
    """What the lines seem to be written in: `go`, `markdown` or `text`."""
    lines = [line.rstrip() for line in lines if line.strip()]
    if lines and _is_output_of_go(lines):
        return "text"
    reading = likeliest_reading(lines)
    if is_all_inside(reading):
        return _without_code(lines)
    foreign = sum(not is_go(line) or bool(_COMMAND.match(line)) for line in reading.masked)
    has_fence = any(line.startswith("```") for line in lines)
    if (foreign or has_fence) and _is_marked_up(lines):
        return "markdown"
    return "text" if 2 * foreign > len(lines) else "go"


def _is_output_of_go(lines: Sequence[str]) -> bool:
    """Whether the lines are what `go test` printed, or mostly a stack trace."""
    if _TEST_RUN.match(lines[0]) and not any(line.startswith(("func ", "type ")) for line in lines):
        return True
    return 2 * sum(bool(_TRACE.match(line)) for line in lines) > len(lines)


def _is_marked_up(lines: Sequence[str]) -> bool:
    """Whether any line has a mark of Markdown, and none ends a block comment that could hold it."""
    return any(map(is_markdown, lines)) and not any(line.endswith("*/") for line in lines)


def _without_code(lines: Sequence[str]) -> str:
    """The language of lines that hold no code. They are Go only if they show that they are its comment or string."""
    if any('` + "' in line or '" + `' in line for line in lines):
        return "go"
    if any(map(is_markdown, lines)):
        return "markdown"
    licence = sum(bool(LICENCE.search(line)) for line in lines) >= min(2, len(lines))
    return "go" if licence or any(line.startswith(("\t", " *")) for line in lines) else "text"
