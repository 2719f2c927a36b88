"""Compares the text around links, to tell whether one in a later version of a document is the same link."""

import re
from typing import NamedTuple

_BLANK_LINE = re.compile(r"\n\s*\n")
_BEFORE_A_HEADING = re.compile(r"^(?=#{1,6}\s)", re.MULTILINE)
_ADDRESS = re.compile(r"\]\([^)\s]{0,2000}\)|https?://\S+")
_FEWEST_WORDS_OF_A_PARAGRAPH = 8
"""A shorter one, such as "See the code", may stand in any document."""


def likeness(old_text: str, old_offset: int, new_text: str, new_offset: int) -> float:
    """The share of words in common, from 0 to 1, around two links: in paragraph, section or document, at best."""
    old_paragraph = _words(_part_at(old_text, old_offset, _BLANK_LINE))
    new_paragraph = _words(_part_at(new_text, new_offset, _BLANK_LINE))
    old_section = _words(_part_at(old_text, old_offset, _BEFORE_A_HEADING))
    new_section = _words(_part_at(new_text, new_offset, _BEFORE_A_HEADING))
    shares = [_share_in_common(old_section, new_section), _share_in_common(_words(old_text), _words(new_text))]
    if len(old_paragraph) >= _FEWEST_WORDS_OF_A_PARAGRAPH:
        shares.append(_share_in_common(old_paragraph, new_paragraph))
    return max(shares)


def paragraph_likeness(old_text: str, old_offset: int, new_text: str, new_offset: int) -> float:
    """The share of words in common, from 0 to 1, between the paragraphs of two links."""
    old, new = _part_at(old_text, old_offset, _BLANK_LINE), _part_at(new_text, new_offset, _BLANK_LINE)
    return _share_in_common(_words(old), _words(new))


class Setting(NamedTuple):
    """The letters around a link, which renumbering links does not change."""

    before: str
    """What stands before it on its line."""
    line: str
    above: str
    """The nearest line above that has any."""


def setting_of(text: str, offset: int) -> Setting:
    """The letters around the link at an offset."""
    start = text.rfind("\n", 0, offset) + 1
    before, rest = text[start:offset], text[offset:].partition("\n")[0]
    above = next(filter(None, map(_letters, reversed(text[:start].split("\n")))), "")
    return Setting(_letters(before), _letters(before + rest), above)


def _letters(text: str) -> str:
    """A text without its addresses, numbers, spaces and punctuation."""
    return re.sub(r"L?\d+|\W", "", _ADDRESS.sub(" ", text))


def _part_at(text: str, offset: int, boundary: re.Pattern[str]) -> str:
    """The text between the two boundaries around an offset."""
    start = 0
    for match in boundary.finditer(text):
        if match.start() > offset:
            return text[start : match.start()]
        start = match.end()
    return text[start:]


def _words(text: str) -> set[str]:
    """The words of a text in lower case, less its addresses."""
    return set(re.findall(r"\w+", _ADDRESS.sub(" ", text).lower()))


def _share_in_common(one: set[str], other: set[str]) -> float:
    if one == other:
        return 1
    return 2 * len(one & other) / (len(one) + len(other))
