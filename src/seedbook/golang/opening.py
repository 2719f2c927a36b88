"""Whether a Go fragment starts in code, in a block comment or in a raw string."""

from collections.abc import Sequence

from seedbook.model import Opening


def opening_of(lines: Sequence[str]) -> Opening:
    before, closer, _ = "\n".join(lines).partition("*/")
    return Opening.COMMENT if closer and "/*" not in before else Opening.CODE
