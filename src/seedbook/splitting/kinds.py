"""What a line is. Each kind is worded to stand in the reason for a cut."""

import re
from enum import StrEnum
from functools import lru_cache


class Kind(StrEnum):
    COMMENT = "a comment"
    TEXT = "text"
    PACKAGE = "a package clause"
    IMPORT = "an import declaration"
    IMPORT_PATH = "an import path"
    TEST = "a test function"
    METHOD = "a method"
    FUNCTION = "a function"
    TYPE = "a type declaration"
    VARIABLE = "a var or const"
    CASE = "a case"
    ELSE = "an else"
    END_OF_ELEMENT = "the end of an element"
    END_OF_BLOCK = "a closing brace"
    END_OF_GROUP = "a closing parenthesis"
    RETURN = "a return or jump"
    IF = "an if"
    LOOP = "a loop"
    SWITCH = "a switch"
    DEFER = "a defer"
    DEFINITION = "a new variable"
    KEYED = "a keyed element"
    LABEL = "a label"
    ELEMENT = "a list element"
    ASSIGNMENT = "an assignment"
    CONSTANT = "a constant"
    SIGNATURE = "a method signature"
    CALL = "a call"
    FIELD = "a field"
    OTHER = "part of an expression"


_PATTERNS = {
    Kind.COMMENT: r"$",
    Kind.PACKAGE: r"package \w+$",
    Kind.IMPORT: r"import\b",
    Kind.IMPORT_PATH: r'(?:(?!return)[\w.]++ )?""$',
    Kind.TEST: r"func (?:Test|Benchmark|Example|Fuzz)",
    Kind.METHOD: r"func \(",
    Kind.FUNCTION: r"func \w",
    Kind.TYPE: r"type\b",
    Kind.VARIABLE: r"(?:var|const)\b",
    Kind.CASE: r"case\b|default:$",
    Kind.ELSE: r"\} else\b",
    Kind.END_OF_ELEMENT: r"[})].*,$|\}, \{$",
    Kind.END_OF_BLOCK: r"\}",
    Kind.END_OF_GROUP: r"\)",
    Kind.RETURN: r"(?:return|break|continue|goto|panic|fallthrough)\b",
    Kind.IF: r"if\b",
    Kind.LOOP: r"for\b",
    Kind.SWITCH: r"(?:switch|select)\b",
    Kind.DEFER: r"defer\b",
    Kind.DEFINITION: r"[\w, ]++:=",
    Kind.KEYED: r'[\w."]++:\s',
    Kind.LABEL: r"\w++:$",
    Kind.CONSTANT: r"\w++\s++[\w.]++\s++=|[A-Z]\w*+\s++=",
    Kind.ASSIGNMENT: r"[^=({]++=|.*(?:\+\+|--)$",
    Kind.ELEMENT: r"\{|(?![\w.]++\().*,$",
    Kind.SIGNATURE: r"\w++\((?:[^()]*+\) [\w(*\[]|\w++ [\w*\[.])",
    Kind.CALL: r"go |[\w.]++\(|.*<-",
    Kind.FIELD: r"[\w.*]++(?:, \w++)*+(?:$|\s++[\w*\[\"])",
}
_ANY = re.compile("|".join(f"(?P<{kind.name}>{pattern})" for kind, pattern in _PATTERNS.items()))

_NAME = re.compile(r"(?:func(?: \([^()]*+\))? |type |var |const )?(\w+)")

DECLARATIONS = frozenset({Kind.TEST, Kind.METHOD, Kind.FUNCTION, Kind.TYPE, Kind.VARIABLE})
CLOSERS = frozenset({Kind.ELSE, Kind.END_OF_ELEMENT, Kind.END_OF_BLOCK, Kind.END_OF_GROUP})


@lru_cache(maxsize=1 << 14)
def kind_of(code: str) -> Kind:
    """For a stripped line without its comments and the contents of its strings."""
    match = _ANY.match(code)
    return Kind[match.lastgroup] if match and match.lastgroup else Kind.OTHER


def declared_name(code: str) -> str:
    """The name that a declaration or a field begins with."""
    match = _NAME.match(code)
    return match[1] if match else ""
