"""The one parser of the first line of a Go declaration, for fragments and whole files alike."""

import re
from dataclasses import dataclass

from seedbook.base.core.origin import LineRange
from seedbook.base.golang.masking import KEYWORDS

FUNCTION = re.compile(
    rf"""func\b\ *+
    (?: \( (?:\s*+(?P<receiver>\w++)[\s*]++(?=[\w(]))? [\s*(]*+ (?P<owner>\w++) [^()\n]*+ \)++\ *+ )?
    (?!(?:{KEYWORDS})\b) (?P<name>\w++)
    (?= \ *+ (?: \( | \[ (?:[^][\n]|\[[^][\n]*+\])*+ (?:\]\ *+\(|\[|$) ) )   # parameters, perhaps after type parameters
    """,
    re.VERBOSE | re.MULTILINE,
)
"""A function or method up to its name. A literal such as `func(a T) List[T] {` does not match."""

_NAMES = r"\s*+(\w++(?:\s*+,\s*+\w++)*+)"
_SPEC = re.compile(_NAMES)
_TYPE_OR_VALUE = re.compile(rf"(type|var|const)\b{_NAMES}")
_EMBEDDED_FIELD = re.compile(r'[\s*]*+(?:\w++\s*+\.\s*+)?(\w++)\s*+(?:\[.*\]\s*+)?(?:["`].*)?')
_INTERFACE_METHOD = re.compile(r"\s*+(?!func\b)(\w++)\s*+\(")
_ONE_LINE_BODY = re.compile(r"[^{}]*?\b(struct|interface)\s*+\{(.+)\}\s*+")


@dataclass(frozen=True, slots=True)
class Declaration:
    """A name, and where it is declared."""

    keyword: str
    """`func`, `method`, `type`, `var`, `const`, `field` or `interface method`.

    It is `value` for a const or var whose keyword was cut off.
    """
    name: str
    line: int
    owner: str | None = None
    """A method's receiver, or the type that holds a member, where the text shows it."""
    extent: LineRange | None = None
    """From its doc comment to its last line. Only a whole file tells."""

    @property
    def is_member(self) -> bool:
        """Whether it is a struct's field or an interface's method."""
        return self.keyword in ("field", "interface method")

    @property
    def full_name(self) -> str:
        """`Parse` or `Budget.Take`."""
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def label(self) -> str:
        """`func Parse` or `Budget.Take`."""
        return f"{self.keyword} {self.name}" if self.keyword in ("func", "type", "var", "const") else self.full_name


@dataclass(frozen=True, slots=True)
class Import:
    """One imported package."""

    path: str
    line: int
    alias: str | None = None


def parse_declaration(code: str, line: int = 0) -> list[Declaration]:
    """What the code declares if it starts with `func`, `type`, `var` or `const`. A group's bracket declares nothing."""
    if match := FUNCTION.match(code):
        return [Declaration("method" if match["owner"] else "func", match["name"], line, match["owner"])]
    match = _TYPE_OR_VALUE.match(code)
    return parse_spec(match[1], match[2], line) if match else []


def parse_spec(keyword: str, code: str, line: int, owner: str | None = None) -> list[Declaration]:
    """The names that a line of a group starts with, as `A, B` in `A, B = 1, 2`."""
    match = _SPEC.match(code)
    return [Declaration(keyword, name.strip(), line, owner) for name in match[1].split(",")] if match else []


def parse_member(body: str, code: str, line: int, owner: str | None) -> list[Declaration]:
    """The fields or the method on a line of a type. `body` is `struct` or `interface`."""
    if body == "interface":
        method = _INTERFACE_METHOD.match(code)
        return [Declaration("interface method", method[1], line, owner)] if method else []
    embedded = _EMBEDDED_FIELD.fullmatch(code)
    return parse_spec("field", embedded[1] if embedded else code, line, owner)


def one_line_members(code: str, line: int, owner: str | None) -> list[Declaration]:
    """The members of a type that is written on one line, as in `type Point struct{ X, Y int }`."""
    match = _ONE_LINE_BODY.fullmatch(code)
    return [each for part in match[2].split(";") for each in parse_member(match[1], part, line, owner)] if match else []
