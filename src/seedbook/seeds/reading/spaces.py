"""Code that was copied from a web page or a word processor, which put no-break spaces for its spaces."""

import re
from collections.abc import Sequence

from seedbook.base.golang.masking import KEYWORDS, blanked

_ODD = "\xa0\u2002-\u200a\u202f"
ODD_SPACE = re.compile(f"[{_ODD}]")
_IN_CODE = re.compile(rf"^[+-]?[ \t]*[{_ODD}]|[{_ODD}](?::?=|\{{)|:?=[{_ODD}]|^\s*(?:{KEYWORDS})[{_ODD}]\S*(?:$|[(.=])")


def with_plain_spaces(lines: Sequence[str]) -> Sequence[str]:
    """The lines with plain spaces, if odd ones stand where Go allows none.

    One in a comment or a string is meant, and stays, where the rest of its line has plain ones.
    """
    if not any(ODD_SPACE.search(line) for line in lines if not line.isascii()):
        return lines
    code = blanked(lines)
    if not any(map(_IN_CODE.search, code)):
        return lines
    return tuple(
        ODD_SPACE.sub(" ", line) if ODD_SPACE.search(masked) or " " not in line.strip() else line
        for line, masked in zip(lines, code, strict=True)
    )
