"""How far each line is indented for the eye. The text keeps its own white space."""

from seedbook.annotate.model import AnnotatedExcerpt
from seedbook.core.tokens import COMMENT, SPACE, SYMBOL

TAB = 4


def shown_indents(annotated: AnnotatedExcerpt) -> list[int]:
    """In columns, without what all lines share."""
    widths = [
        len(line[: len(line) - len(rest)].expandtabs(TAB)) if (rest := line.lstrip(" \t")) else None
        for line in annotated.excerpt.lines
    ]
    if annotated.first_indent_lost:
        widths[0] = _lost_indent(annotated, widths)
    shared = min((width for width in widths if width is not None), default=0)
    return [0 if width is None else width - shared for width in widths]


def _lost_indent(annotated: AnnotatedExcerpt, widths: list[int | None]) -> int:
    """What gofmt would have put before the first line, judging by the next."""
    below = next(((place, width) for place, width in enumerate(widths) if place and width is not None), None)
    if below is None or (annotated.outline.starts_in is None and annotated.tokens[0][0].kind != COMMENT):
        return 0
    place, width = below
    code = [token for token in annotated.tokens[0] if token.kind not in (SPACE, COMMENT)]
    opens = bool(code) and code[-1].kind == SYMBOL and code[-1].text in ("{", "(", "[", ":", "&&", "||", "+")
    closes = annotated.excerpt.lines[place].lstrip().startswith(("}", ")", "]", "case ", "default:"))
    return max(0, width + TAB * (closes - opens))
