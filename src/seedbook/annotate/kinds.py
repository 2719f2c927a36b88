"""What sort of thing an excerpt is."""

import re

from seedbook.annotate.subjects import is_mostly_a_tail, subjects
from seedbook.core.model import Excerpt, Opening
from seedbook.golang.blocks import Block
from seedbook.golang.outline import Outline

GIT_SIGNATURE = re.compile(r"<[^<>\n]*> (\d{9,10}) ([-+]\d{4})\s*$")
LICENCE = re.compile(
    r"Copyright (?:\([cC]\)|©|\d)|(?:under|See) the License|SPDX-License|WARRANT(?:Y|IES)|LICENSE file"
)
TEST_CASE = re.compile(r'^[ \t]*\{?(?i:name|desc|description|title|testname): +"([^"\n]+)",', re.MULTILINE)

_GENERATED = re.compile(r"^// (?:Code generated .{0,200}DO NOT EDIT|\w+ is an auto-?generated )", re.MULTILINE)
_GENERATED_FILE = re.compile(r"zz_generated|\.pb\.go$|[_.]gen(?:erated)?\.go$")
_CHANGELOG_ENTRY = re.compile(r"^[ \t]*[-*+] .*?(?:#\d+|/pull/\d+)|^#+ \[?v?\d+\.\d+", re.MULTILINE)
_CHANGELOG_FILE = re.compile(r"change(?:log|s)|release.?notes", re.IGNORECASE)
_TEST_SIGNS = re.compile(r"^[ \t]*(?:want|expect|err)\w*: |testing\.T\b|\b(?:test|cases)|Test|Cases", re.MULTILINE)
_TEST_FUNCTION = re.compile(r"(?:Test|Benchmark|Fuzz|Example)(?![a-z])")
_TABLE = re.compile(r"(?:[Tt]ests|[Cc]ases) :?= (?:\[\]|map\[string\])struct")
_BY_BLOCK = {
    Block.FUNCTION: "statements",
    Block.LITERAL: "literal",
    Block.LIST: "literal",
    Block.STRUCT: "fields",
    Block.FIELDS: "fields",
    Block.INTERFACE: "methods",
}


def kind_of(excerpt: Excerpt, outline: Outline) -> str:
    text, path = excerpt.text, excerpt.origin.path if excerpt.origin else ""
    if excerpt.language != "go":
        return _kind_of_other(text, path, excerpt.language)
    if _GENERATED.search(text) or _GENERATED_FILE.search(path):
        return "generated code"
    if not outline.has_code:
        return "string" if outline.opening is Opening.RAW_STRING else "licence" if LICENCE.search(text) else "comment"
    if _TABLE.search(text) or _lists_test_cases(text):
        return "test table"
    if (declared := subjects(outline, len(excerpt.lines))) and not is_mostly_a_tail(outline, len(excerpt.lines)):
        return "test" if declared[0].keyword == "func" and _TEST_FUNCTION.match(declared[0].name) else "declaration"
    if outline.package:
        return "file header"
    if outline.imports:
        return "imports"
    enclosing = (excerpt.facts and excerpt.facts.enclosing) or ""
    unknown = "statements" if enclosing.startswith("func ") or "." in enclosing else "code"
    return _BY_BLOCK.get(outline.starts_in, unknown) if outline.starts_in else "declaration"


def _lists_test_cases(text: str) -> bool:
    """Any literal may have a name. A case's is a phrase, or stands beside what the test expects."""
    names = [match[1] for match in TEST_CASE.finditer(text) if match[0].lstrip(" \t{")[0].islower()]
    return any(" " in name for name in names) or bool(names and _TEST_SIGNS.search(text))


def _kind_of_other(text: str, path: str, language: str) -> str:
    if language not in ("markdown", "text"):
        return "code"
    if GIT_SIGNATURE.search(text):
        return "git author line"
    if _CHANGELOG_ENTRY.search(text) or _CHANGELOG_FILE.search(path):
        return "changelog"
    return "prose" if language == "markdown" else "text"
