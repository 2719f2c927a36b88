"""What sort of thing an excerpt is, what it is about, and where it was cut off."""

import re
from collections.abc import Iterator

from seedbook.base.core.model import Excerpt
from seedbook.base.core.origin import Opening
from seedbook.base.golang.blocks import Block
from seedbook.base.golang.boilerplate import is_licence
from seedbook.base.golang.declarations import Declaration
from seedbook.base.golang.holders import Holders
from seedbook.base.golang.masking import openings
from seedbook.base.golang.outline import Outline

GIT_SIGNATURE = re.compile(r"<[^<>\n]*> (\d{9,10}) ([-+]\d{4})\s*$")

_GENERATED = re.compile(r"^// (?:Code generated .{0,200}DO NOT EDIT|\w+ is an auto-?generated )", re.MULTILINE)
_GENERATED_FILE = re.compile(r"zz_generated|\.pb\.go$|[_.]gen(?:erated)?\.go$")
_CHANGELOG_ENTRY = re.compile(r"^[ \t]*[-*+] .*?(?:#\d+|/pull/\d+)|^#+ \[?v?\d+\.\d+", re.MULTILINE)
_CHANGELOG_FILE = re.compile(r"change(?:log|s)|release.?notes", re.IGNORECASE)
_TEST_CASE = re.compile(r'^[ \t]*\{?(?:name|desc|description|title|test[nN]ame): +"([^"\n]+)",', re.MULTILINE)
_TEST_SIGNS = re.compile(r"^[ \t]*(?:want|expect|err)\w*: |testing\.T\b|\b(?:test|cases)|Test|Cases", re.MULTILINE)
_TEST_FUNCTION = re.compile(r"(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
_TEST_FILE = re.compile(r"_test\.go$|(?:^|/)(?:tests?|testdata|e2e)/")
_TEST_HOLDER = re.compile(rf"func {_TEST_FUNCTION.pattern}|[\w.]+ “")
_TEST_CALL = re.compile(r"\tt\.(?:Errorf?|Fatalf?|Run|Helper)\(|\t(?:assert|require)\.\w+\(t, ")
_TABLE = re.compile(r"(?:[Tt]ests|[Cc]ases) :?= (?:\[\]|map\[string\])struct")
_BY_BLOCK = {
    Block.FUNCTION: "statements",
    Block.LITERAL: "literal",
    Block.STRUCT: "fields",
    Block.FIELDS: "fields",
    Block.INTERFACE: "methods",
}
_TEXT_BLOCKS = {Opening.COMMENT: "block comment", Opening.RAW_STRING: "raw string"}
_LAST_LINES = 2
"""A declaration that starts within so many lines of an excerpt's end titles it only if no other does."""


def subjects(outline: Outline, length: int) -> list[Declaration]:
    """The declarations that an excerpt is about. A search's window often ends a line or two into the next one."""
    declared = [each for each in outline.declarations if not each.is_member]
    found = [each for each in declared if each.keyword in ("func", "method", "type")] or declared
    return found[:1] + [each for each in found[1:] if each.line <= length - _LAST_LINES or not outline.unclosed]


def is_mostly_a_tail(outline: Outline, length: int) -> bool:
    """Whether two thirds of it are the end of a body that began above it."""
    first = subjects(outline, length)[:1]
    in_body = outline.starts_in not in (None, Block.IMPORTS, Block.VALUES)
    return in_body and bool(first) and 3 * (first[0].line - 1) > 2 * length


def kind_of(excerpt: Excerpt, outline: Outline) -> str:
    """What sort of thing an excerpt is, such as `imports` or `test table`. The reference lists all kinds."""
    text, path = excerpt.text, excerpt.origin.path if excerpt.origin else ""
    if excerpt.language != "go":
        return _kind_of_other(text, path, excerpt.language)
    if _GENERATED.search(text) or _GENERATED_FILE.search(path):
        return "generated code"
    if outline.has_code:
        return _kind_of_code(excerpt, outline)
    if outline.opening is Opening.RAW_STRING:
        return "string"
    return "licence" if is_licence(text) else "comment"


def _kind_of_code(excerpt: Excerpt, outline: Outline) -> str:
    """The kind of an excerpt that holds Go code which a person wrote."""
    if _TABLE.search(excerpt.text) or _lists_test_cases(excerpt.text):
        return "test table"
    if (declared := subjects(outline, len(excerpt.lines))) and not is_mostly_a_tail(outline, len(excerpt.lines)):
        return "test" if declared[0].keyword == "func" and _TEST_FUNCTION.match(declared[0].name) else "declaration"
    if outline.package:
        return "file header"
    if outline.imports:
        return "imports"
    if not outline.starts_in:
        return "declaration"
    return _BY_BLOCK.get(outline.starts_in) or ("statements" if _is_in_a_function(excerpt) else "code")


def _is_in_a_function(excerpt: Excerpt) -> bool:
    """Whether a checkout has shown that the excerpt starts inside a function or a method."""
    enclosing = (excerpt.facts and excerpt.facts.enclosing) or ""
    return enclosing.startswith("func ") or "." in enclosing


def is_test(excerpt: Excerpt, kind: str, holders: Holders) -> bool:
    """Whether a line with these holders is part of a test: by its file's path, or without one by its code."""
    if excerpt.origin:
        return _TEST_FILE.search(excerpt.origin.path) is not None
    if holders:
        return _TEST_HOLDER.match(holders[0].label) is not None
    return kind in ("test", "test table") or _TEST_CALL.search(excerpt.text) is not None


def case_names(text: str) -> list[str]:
    """What may be the names of a table's test cases. An exported `Name` is rather that of a fixture."""
    return _TEST_CASE.findall(text)


def _lists_test_cases(text: str) -> bool:
    """Any literal may have a name. A case's is a phrase, or stands beside what the test expects."""
    names = case_names(text)
    return any(" " in name for name in names) or bool(names and _TEST_SIGNS.search(text))


def _kind_of_other(text: str, path: str, language: str) -> str:
    """The kind of an excerpt that is not Go."""
    if language not in ("markdown", "text"):
        return "code"
    if GIT_SIGNATURE.search(text):
        return "git author line"
    if _CHANGELOG_ENTRY.search(text) or _CHANGELOG_FILE.search(path):
        return "changelog"
    return "prose" if language == "markdown" else "text"


def cut_offs(excerpt: Excerpt, outline: Outline) -> Iterator[str]:
    """Says in words where the excerpt was cut off."""
    is_go = excerpt.language == "go"
    start = _TEXT_BLOCKS.get(outline.opening) or outline.starts_in
    unclosed = _left_open(excerpt, outline)
    stays_inside = start is not None and start == outline.ends_in and unclosed in (None, start)
    if start:
        yield f"starts {'and ends ' if stays_inside else ''}inside {_a(start)}"
    if unclosed and not stays_inside:
        yield f"{unclosed} not closed"
    elif outline.has_code:
        if not outline.ends_in and excerpt.lines[-1].startswith("//"):
            yield "ends at a comment"
    elif is_go and not start:
        yield "a comment without its code"
    if not is_go and excerpt.lines[-1].rstrip().endswith("..."):
        yield "last line may be cut short"


def _left_open(excerpt: Excerpt, outline: Outline) -> str | None:
    """The name of the comment, string or block that is still open after an excerpt's last line."""
    if excerpt.language == "go" and (after := openings(excerpt.lines, outline.opening).get(len(excerpt.lines) + 1)):
        return _TEXT_BLOCKS[after]
    return outline.unclosed


def _a(noun: str) -> str:
    """The noun behind “a” or “an”."""
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"
