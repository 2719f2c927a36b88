"""Whether a seed is a search, and for what."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from seedbook.base.core.model import Seed
from seedbook.base.golang.masking import KEYWORDS, blanked
from seedbook.seeds.annotate.model import Search
from seedbook.seeds.reading.grep.hits import is_separator
from seedbook.seeds.reading.terminal import COLOURED_MATCH, is_command, without_colours
from seedbook.seeds.splitting.term import chance_of_at_least, chance_of_sharing, search_term
from seedbook.seeds.splitting.vocabulary import COMMON_WORDS

_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+")
"""One word of a name such as `newHTTPServer`."""
_IN_A_NAME = ("", "_", ".", "-", "/")
_IN_A_PHRASE = (*_IN_A_NAME, " ")
_KEYWORD = re.compile(KEYWORDS)
_SHORTEST_TERM = 3
_LONGEST_TERM = 200
_NAME = re.compile(r"\b[^\W\d]\w{3,199}")
_MOST_COLUMNS = 1_000
_SAMPLED_LINES = 8
_SAMPLED_EXCERPTS = 40
_CHANCE_OF_A_MARGIN = 0.2
_UNLIKELY_MARGINS = 0.3
_COINCIDENCE = 5e-3
_SHARE_WITHOUT_MARGINS = 0.85
_LINES_WITH_HINTS = 50


class _Evidence(NamedTuple):
    """What a dump's excerpts say for a term."""

    share: float
    """Of those that hold it."""
    is_centred: bool
    """Whether they mostly have the same number of lines around it."""
    chance: float
    """How often unrelated excerpts would hold it so."""


def search_of(seed: Seed) -> Search | None:
    """The search that evidently made the seed. None if it is no search, or does not show what was looked for."""
    if seed.shape == "grep" and _was_collected(seed):
        return None
    if seed.shape == "grep" and any(each.matched for each in seed.excerpts):
        return _search_of_marked_lines(seed)
    if seed.shape in ("grep", "dump") and any(each.language == "go" for each in seed.excerpts):
        return _search_of_dump(seed)
    return None


def _was_collected(seed: Seed) -> bool:
    """Whether the seed is as `add` writes it. grep itself separates hunks only where it prints context."""
    marks_all = all(len(each.matched) == len(each.lines) for each in seed.excerpts)
    return marks_all and (len(seed.excerpts) == 1 or any(map(is_separator, seed.lines)))


def _search_of_dump(seed: Seed) -> Search | None:
    """The term that the excerpts are least likely to share by chance, and to have at their middles by chance."""
    texts = list(dict.fromkeys(each.text for each in seed.excerpts))
    texts = texts[:: math.ceil(len(texts) / _SAMPLED_EXCERPTS)]
    evidence = {search: _evidence_for(search, texts) for search in _shared_names(texts)}
    likely = [search for search, found in evidence.items() if found.is_centred and found.chance < _COINCIDENCE]
    # The splitter's term may be part of a name, or spelt in several ways. It needs no equal margins.
    if term := search_term([each.lines for each in seed.excerpts]):
        search = Search(term, ignores_case=any(term not in text and term.lower() in text.lower() for text in texts))
        evidence[search] = _evidence_for(search, texts)
        if evidence[search].is_centred or evidence[search].share >= _SHARE_WITHOUT_MARGINS:
            likely.append(search)
    hints = _hints(seed)
    likely = [search for search in likely if search.term.lower() in hints] or likely
    least = min((evidence[search].chance for search in likely), default=0)
    return _likeliest([search for search in likely if evidence[search].chance == least], texts)


def _shared_names(texts: Sequence[str]) -> Iterator[Search]:
    """A search for each name that at least half of the texts have."""
    counts = Counter(chain.from_iterable(set(_NAME.findall(text)) for text in texts))
    for name, count in counts.items():
        if count >= max(2, len(texts) / 2) and not _KEYWORD.fullmatch(name):
            yield Search(name)


def _evidence_for(search: Search, texts: Sequence[str]) -> _Evidence:
    """How the texts hold the term. A text's two margins are its lines above the first match and below the last."""
    term = search.term.lower() if search.ignores_case else search.term
    margins: Counter[int] = Counter()
    for text in map(str.lower, texts) if search.ignores_case else texts:
        if term in text:
            margins[text.partition(term)[0].count("\n")] += 1
            margins[text.rpartition(term)[2].count("\n")] += 1
    hits = margins.total() // 2
    # A search with context makes the margins equal, but for those that lost a blank line or met the end of a file.
    usual, equal = max(margins.items(), key=lambda each: (each[1], each[0]), default=(0, 0))
    wider = sum(count for margin, count in margins.items() if margin > usual)
    in_favour = max(equal - wider - 1, 0) if usual else 0
    of_margins = chance_of_at_least(in_favour, max(2 * hits - 1, 0), _CHANCE_OF_A_MARGIN)
    return _Evidence(
        share=hits / len(texts),
        is_centred=of_margins < _UNLIKELY_MARGINS,
        chance=of_margins * chance_of_sharing(term.lower(), hits, len(texts)),
    )


def _search_of_marked_lines(seed: Seed) -> Search | None:
    """The term that every line has which grep marked as a match, and no line of context."""
    matches: dict[str, None] = {}
    context = []
    for excerpt in seed.excerpts:
        matched = set(excerpt.matched)
        for number, line in enumerate(excerpt.lines, 1):
            if number in matched:
                matches[line.strip()] = None
            elif matched:  # a hunk with no match is a function's first line, from `git grep -p`, or a remark
                context.append(line)
    hints = _hints(seed)
    exact = list(_candidates(list(matches), "\n".join(context), ignores_case=False))
    spelt = {search.term.lower() for search in exact}
    in_any_case = _candidates(list(matches), "\n".join(context), ignores_case=True)
    found = exact + [search for search in in_any_case if search.term.lower() not in spelt]
    hinted = [search for search in found if search.term.lower() in hints]
    if hinted or len(matches) > 1:
        return _likeliest(hinted or found, list(matches))
    # Any word of a single line may have found it.
    return found[0] if context and len({search.term for search in found}) == 1 else None


def _hints(seed: Seed) -> set[str]:
    """The words of the seed's name, a pasted command and coloured matches, in lower case. One may be the term."""
    top = seed.lines[:_LINES_WITH_HINTS]
    commands = [line for line in top if is_command(line)]
    coloured = [without_colours(match) for line in top for match in COLOURED_MATCH.findall(line)]
    text = " ".join([seed.name.rpartition(".")[0], *commands, *coloured]).lower()
    return {*re.findall(r"\w+", text), *re.findall(r"[\w./-]+", text)}


def _candidates(matches: Sequence[str], context: str, *, ignores_case: bool) -> Iterator[Search]:
    """Each search that would find all the `matches`, and nothing in the `context`."""
    for term in dict.fromkeys(_shared_terms(matches, ignores_case=ignores_case)):
        search = Search(term, ignores_case)
        is_plausible = _SHORTEST_TERM <= len(term) <= _LONGEST_TERM and not _KEYWORD.fullmatch(term)
        if is_plausible and _tells_apart(search, matches, context):
            yield search


def _shared_terms(matches: Sequence[str], *, ignores_case: bool) -> Iterator[str]:
    """The names that all these lines have; or, for a word that stands only in comments and strings, its phrase."""
    lines = [line.lower() for line in matches] if ignores_case else matches
    # One line would do, but it may have the term only inside a word, as `errors` has `err`.
    for line in matches[:: math.ceil(len(matches) / _SAMPLED_LINES)]:
        sample = line[:_MOST_COLUMNS]
        for term in _shared_runs(sample, lines, _IN_A_NAME, ignores_case=ignores_case):
            if any(term in blanked([match])[0] for match in matches):
                yield term
            else:
                phrases = _shared_runs(sample, lines, _IN_A_PHRASE, ignores_case=ignores_case)
                yield next((phrase for phrase in phrases if term in phrase), term)


def _shared_runs(sample: str, lines: Sequence[str], joints: Sequence[str], *, ignores_case: bool) -> Iterator[str]:
    """The longest runs of the sample's words that all the lines have. Only `joints` may stand between two words."""
    parts = [part.span() for part in _PART.finditer(sample)]
    covered = 0
    for first, (start, _) in enumerate(parts):
        end = start
        for part_start, part_end in islice(parts, first, None):
            run = sample[start:part_end].lower() if ignores_case else sample[start:part_end]
            if sample[end:part_start] not in joints or not all(run in line for line in lines):
                break
            end = part_end
        if end > max(start, covered):
            covered = end
            yield sample[start:end]


def _tells_apart(search: Search, matches: Sequence[str], context: str) -> bool:
    """Whether the context lacks the term; or lacks it as a whole word, if all matches have it so, as with `grep -w`."""
    pattern = search.pattern
    if not pattern.search(context):
        return True
    whole_word = re.compile(rf"\b{pattern.pattern}\b", pattern.flags)
    return not whole_word.search(context) and all(map(whole_word.search, matches))


def _likeliest(searches: Sequence[Search], texts: Sequence[str]) -> Search | None:
    """Of searches that fit the texts equally well, the rarest. A package's name, before a dot, comes last."""

    def rank(search: Search) -> tuple[bool, float, Search]:
        is_qualifier = all(text.count(search.term) == text.count(f"{search.term}.") for text in texts)
        return not is_qualifier, _rarity(search), search

    return max(searches, key=rank, default=None)


def _rarity(search: Search) -> float:
    """How unlikely lines are to share the term by chance: the length of its words, of which common ones count less."""
    return sum(len(word) * (1 - COMMON_WORDS.get(word.lower(), 0)) ** 4 for word in _PART.findall(search.term))
