"""When a Go file is built, by its `//go:build` or `// +build` lines and by the platform in its name."""

import ast
import re
from functools import lru_cache
from itertools import product
from typing import NamedTuple

_SYSTEMS = (
    "aix|android|darwin|dragonfly|freebsd|hurd|illumos|ios|js|linux|netbsd|openbsd|plan9|solaris|wasip1|windows|zos"
)
_PROCESSORS = "386|amd64|arm|arm64|loong64|mips|mipsle|mips64|mips64le|ppc64|ppc64le|riscv64|s390x|wasm"
_PLATFORM = re.compile(rf"[^/](?:_({_SYSTEMS}))?(?:_({_PROCESSORS}))?(?:_test)?\.go$")
_PACKAGE_CLAUSE = re.compile(r"^package\b", re.MULTILINE)
_CONSTRAINT_LINE = re.compile(r"^//(?:go:build|\s*\+build)\s.*", re.MULTILINE)
_TAG = re.compile(r"[\w.]+")
_MOST_TAGS = 12
"""With more tags than these, a constraint is compared as it is spelt."""


class Constraint(NamedTuple):
    """A file's build constraint."""

    meaning: str = ""
    """Equal for two constraints exactly if they select the same builds. Empty for a file that is always built."""
    lines: tuple[str, ...] = ()
    """The comments that state it."""


def constraint_of(path: str, text: str) -> Constraint:
    """The build constraint of the Go file with this path and text."""
    clause = _PACKAGE_CLAUSE.search(text)
    lines = tuple(_CONSTRAINT_LINE.findall(text, 0, clause.start() if clause else 0))
    platform = _PLATFORM.search(path)
    conditions = [*_stated_conditions(lines), *filter(None, platform.groups() if platform else ())]
    return Constraint(_meaning(" && ".join(f"({each})" for each in conditions)), lines)


def _stated_conditions(lines: tuple[str, ...]) -> list[str]:
    """The conditions that all must hold, in the syntax of `//go:build`. Such a line overrules any `// +build`."""
    modern = [line.removeprefix("//go:build") for line in lines if line.startswith("//go:build")]
    return modern or [" || ".join(line.partition("+build")[2].split()).replace(",", " && ") for line in lines]


@lru_cache(maxsize=1024)
def _meaning(expression: str) -> str:
    """Each choice of tags for which an expression is true, among the tags that matter to it."""
    tags = sorted(set(_TAG.findall(expression)))
    if len(tags) > _MOST_TAGS or not expression:
        return "".join(expression.split())
    numbered = _TAG.sub(lambda tag: str(tags.index(tag[0])), expression)
    try:
        tree = ast.parse(numbered.replace("&&", " and ").replace("||", " or ").replace("!", " not "), mode="eval")
        choices = [choice for choice in product((False, True), repeat=len(tags)) if _holds(tree.body, choice)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return "".join(expression.split())
    true = set(choices)
    telling = [at for at in range(len(tags)) if any(_flipped(each, at) not in true for each in true)]
    terms = {",".join(tags[at] if choice[at] else f"!{tags[at]}" for at in telling) for choice in choices}
    return " ".join(sorted(terms)) if choices else "never"


def _flipped(choice: tuple[bool, ...], at: int) -> tuple[bool, ...]:
    """The truth values with the one at this index negated."""
    return *choice[:at], not choice[at], *choice[at + 1 :]


def _holds(node: ast.expr, choice: tuple[bool, ...]) -> bool:
    """Whether an expression is true, given the value of each numbered tag. Raises ValueError if it is none."""
    match node:
        case ast.Constant(int(number)):
            return choice[number]
        case ast.UnaryOp(ast.Not(), operand):
            return not _holds(operand, choice)
        case ast.BoolOp(ast.And(), values):
            return all(_holds(each, choice) for each in values)
        case ast.BoolOp(ast.Or(), values):
            return any(_holds(each, choice) for each in values)
    raise ValueError(node)
