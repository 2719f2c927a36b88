"""An excerpt's indentation and blocks, in a form that the lock can keep without the text.

A *layout* has a letter for each line: `a` for the least indented, `b` for the next level, and so on. It is a capital
if the line ends in an opening bracket.
"""

from collections.abc import Sequence
from string import ascii_lowercase

_OPENINGS = ("{", "(", "[")


def indentation_levels(lines: Sequence[str]) -> list[int | None]:
    """For each line, the rank of its indentation among those of all the lines, or None if it is blank."""
    expanded = [line.expandtabs(4) for line in lines]
    indents = [len(line) - len(line.lstrip()) if line.strip() else None for line in expanded]
    ranks = {indent: rank for rank, indent in enumerate(sorted({each for each in indents if each is not None}))}
    return [None if indent is None else ranks[indent] for indent in indents]


def layout_of(lines: Sequence[str]) -> str:
    """The layout of some lines. A blank one counts as not indented."""
    letters = []
    for line, level in zip(lines, indentation_levels(lines), strict=True):
        letter = ascii_lowercase[min(level or 0, len(ascii_lowercase) - 1)]
        letters.append(letter.upper() if line.rstrip().endswith(_OPENINGS) else letter)
    return "".join(letters)


def laid_out(texts: Sequence[str], layout: str) -> list[str]:
    """Texts, one for each line, indented as a layout says, and ending in a bracket where it opens a block."""
    lines = []
    for text, letter in zip(map(str.strip, texts), layout, strict=True):
        opening = " {" if letter.isupper() and not text.endswith(_OPENINGS) else ""
        lines.append("\t" * ascii_lowercase.index(letter.lower()) + text + opening)
    return lines
