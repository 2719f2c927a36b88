"""Says in words where an excerpt was cut off."""

from collections.abc import Iterator

from seedbook.core.model import Excerpt, Opening
from seedbook.core.tokens import COMMENT, STRING, TokenLine
from seedbook.golang.outline import Outline

_TEXT_BLOCKS = {Opening.COMMENT: "block comment", Opening.RAW_STRING: "raw string"}


def cut_offs(excerpt: Excerpt, tokens: tuple[TokenLine, ...], outline: Outline) -> Iterator[str]:
    start = _TEXT_BLOCKS.get(outline.opening) or outline.starts_in
    unclosed = (_unclosed_text(tokens, outline.opening) if excerpt.language == "go" else None) or outline.unclosed
    stays_inside = start is not None and start == outline.ends_in and unclosed in (None, start)
    if start:
        yield f"starts {'and ends ' if stays_inside else ''}inside {_a(start)}"
    if unclosed and not stays_inside:
        yield f"{unclosed} not closed"
    elif outline.has_code and not outline.ends_in and excerpt.lines[-1].startswith("//"):
        yield "ends at a comment"
    elif excerpt.language == "go" and not outline.has_code and not start:
        yield "a comment without its code"
    if excerpt.language != "go" and excerpt.lines[-1].rstrip().endswith("..."):
        yield "last line may be cut short"


def _a(noun: str) -> str:
    return f"an {noun}" if noun[0] in "aeiou" else f"a {noun}"


def _unclosed_text(tokens: tuple[TokenLine, ...], state: Opening) -> str | None:
    for kind, text in (token for line in tokens for token in line if token.kind in (COMMENT, STRING)):
        if state is Opening.CODE and text.startswith(("/*", "`")):
            state, text = (Opening.COMMENT, text[2:]) if kind == COMMENT else (Opening.RAW_STRING, text[1:])
        if text.endswith("*/" if state is Opening.COMMENT else "`"):
            state = Opening.CODE
    return _TEXT_BLOCKS.get(state)
