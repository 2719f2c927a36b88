"""Where excerpts stand in a repository: at the commit that their seed names, at a checkout's, or in its history."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from seedbook.base.core.identity import canonical
from seedbook.base.core.model import Excerpt, Seed
from seedbook.base.core.origin import Origin
from seedbook.base.git.checkout import Checkout, Version
from seedbook.base.git.line_index import LineIndex, Match
from seedbook.seeds.reading.stored import agrees, is_removal, stated_origin
from seedbook.tasks.locate.history_search import LastSeen, SearchedText, last_seen


class TextSearch:
    """Finds where excerpts stand in a repository, and reads no more of it than the questions need."""

    def __init__(
        self,
        excerpts: Sequence[Excerpt],
        checkout: Checkout,
        *,
        history: bool = False,
        since: str | None = None,
        recut: Iterable[Seed] = (),
    ) -> None:
        """Prepares a search for the lines of these excerpts, and of no others.

        With `history`, the commits after `since` are searched too, and the gaps of dumps in `recut` are tried as cuts.
        """
        self._excerpts = excerpts
        self._dumps = {seed.name: seed for seed in recut if seed.shape == "dump"}
        self._checkout = checkout
        self._history, self._since = history, since
        self._ages = {checkout.commit: 0}
        self._found: dict[tuple[str, ...], list[Match]] = {}
        self.until: dict[str, str] = {}
        """For each earlier commit that has a match, the next one, which does not."""

    def matches(self, excerpt: Excerpt) -> list[Match]:
        """Every place where it stands at one commit: the one that it names, else the newest that bears it out."""
        named = self.at_its_commit(excerpt)
        if named and named[0].commit != self._checkout.commit:
            return named
        lines = _searched_text(excerpt).lines
        if lines not in self._found:
            self._found[lines] = self.index.find(lines)
        found = self._found[lines]
        commits = {match.commit for match in agreeing(found, excerpt) or found}
        newest = min(commits, key=self._ages.__getitem__, default=None)
        return [match for match in found if match.commit == newest] or named

    def at_its_commit(self, excerpt: Excerpt) -> list[Match]:
        """Where it stands as its seed or notes say, if they name a commit or a tag that this repository has."""
        commit = self._named_commit(excerpt)
        found = self._named_index.find(_searched_text(excerpt).lines, commit=commit) if commit else []
        return agreeing(found, excerpt)

    @cached_property
    def index(self) -> LineIndex:
        """The checkout's files and, with history, the earlier versions that hold what those lack."""
        index = LineIndex(self._checkout, self._lines())
        index.add(self._checkout.versions, "Reading the checkout")
        if self._history:
            seen = sorted(self._last_seen(index), key=lambda last: last.age)
            for last in seen:
                self._ages.setdefault(last.versions[0].commit, last.age)
                self.until.setdefault(last.versions[0].commit, last.until)
            index.add(list(dict.fromkeys(version for last in seen for version in last.versions)))
        return index

    def _lines(self) -> Iterator[str]:
        """Every line of the excerpts that their files would have."""
        return (line for excerpt in self._excerpts for _, line in excerpt.in_file())

    def _last_seen(self, index: LineIndex) -> list[LastSeen]:
        """Where history last had each excerpt that the index lacks or, failing that, each of its parts."""

        def is_lacking(searched: SearchedText) -> bool:
            found = index.find(searched.lines, limit=None if searched.place else 1)
            return not any(not searched.place or agrees(searched.place, match.origin) for match in found)

        parts: dict[SearchedText, list[SearchedText]] = {}
        for excerpt in (each for each in self._excerpts if not self.at_its_commit(each)):
            whole, dump = _searched_text(excerpt), self._dumps.get(excerpt.seed)
            for each in filter(is_lacking, {whole, whole._replace(place=stated_origin(excerpt))}):
                parts[each] = list(filter(is_lacking, _parts(excerpt, dump))) if dump and not each.place else []
        found = last_seen(self._checkout, {*parts, *(part for some in parts.values() for part in some)}, self._since)
        wanted = (each for whole, some in parts.items() for each in ([whole] if whole in found else some))
        return [found[each] for each in wanted if each in found]

    def _named_commit(self, excerpt: Excerpt) -> str | None:
        """The commit at which an excerpt's seed or notes say that it stands, by a hash or a tag."""
        claim, repository = stated_origin(excerpt), self._checkout.repository
        if claim and claim.commit:
            return repository.commit_at(claim.commit + "^" * is_removal(excerpt))
        # Unlike a branch, a tag still means what it did.
        return repository.commit_at(f"refs/tags/{excerpt.revision}") if claim and excerpt.revision else None

    @cached_property
    def _named_index(self) -> LineIndex:
        """An index of the files that excerpts name, each at the commit which its excerpt names."""
        named = [(each, commit) for each in self._excerpts if (commit := self._named_commit(each))]
        paths: dict[str, set[str]] = defaultdict(set)
        for excerpt, commit in named:
            assert excerpt.origin
            paths[commit].add(excerpt.origin.path)
        index = LineIndex(self._checkout, self._lines())
        index.add(sorted({each for commit in paths for each in _versions(self._checkout.at(commit), paths[commit])}))
        return index


def agreeing(matches: Sequence[Match], excerpt: Excerpt) -> list[Match]:
    """The matches that bear out the origin that an excerpt's seed or notes state.

    A path that is given in full wins over one that only ends like it, as a copy under vendor/ does.
    """
    stated = excerpt.origin
    found = [match for match in matches if stated and agrees(stated, match.origin)]
    return [match for match in found if stated and match.path == stated.path.removeprefix("./")] or found


def _searched_text(excerpt: Excerpt) -> SearchedText:
    """An excerpt's lines as its file would have them, in the form that the search compares."""
    return SearchedText(tuple(canonical(line) for _, line in excerpt.in_file()))


def _parts(excerpt: Excerpt, seed: Seed) -> Iterator[SearchedText]:
    """What it may turn out to be made of, if the splitter missed a cut."""
    first, last = excerpt.seed_lines
    gaps = [gap.line for gap in seed.gaps if first < gap.line <= last]
    edges = [first, *gaps, last + 1]
    for start, stop in {*pairwise(edges), *((first, gap) for gap in gaps), *((gap, last + 1) for gap in gaps)}:
        if text := "\n".join(map(canonical, seed.lines[start - 1 : stop - 1])).strip("\n"):
            yield SearchedText(tuple(text.split("\n")))


def _versions(checkout: Checkout, paths: set[str]) -> Iterator[Version]:
    """The files that these paths may mean. Grep may have run in a folder above or below the repository's."""
    for path in paths:
        if blob := checkout.blob(path):
            yield Version(checkout.commit, path, blob)
        else:
            files = checkout.all_blobs.items()
            stated = Origin(path, (1, 1))
            yield from (Version(checkout.commit, *each) for each in files if agrees(stated, Origin(each[0], (1, 1))))
