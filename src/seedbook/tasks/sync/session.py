"""Brings a site's origins and verdicts up to date with checkouts, in memory until they are saved."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Self

from seedbook.base.core.forges import same_address
from seedbook.base.core.model import Excerpt, FileFacts, Seed
from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import Project
from seedbook.base.core.trails import Trail
from seedbook.base.core.upstream import Context, Name, OriginFacts, OriginKey, Stamp, UpstreamRecord
from seedbook.base.core.verdicts import Commit
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.base.golang.names import GoUnavailable
from seedbook.base.golang.packages import is_vendored
from seedbook.history.track.branches import branch_work
from seedbook.history.track.judge import judge, text_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.reading.stored import SeedLoader, is_removal, key_of, record_of, stated_origin
from seedbook.seeds.store.located import Located, ResolvedLink
from seedbook.seeds.store.lock import Lock, read_lock, write_lock
from seedbook.seeds.store.upstream import Searched, Upstream, read_searched, read_upstream, write_upstream
from seedbook.tasks.locate.clones import address_of, is_source_of, link_advice
from seedbook.tasks.locate.records import Found, with_matches
from seedbook.tasks.locate.revisions import PublicHistory
from seedbook.tasks.locate.text_search import TextSearch
from seedbook.tasks.sync.context import context_of, names_of
from seedbook.tasks.sync.results import Result

Share = Mapping[OriginKey, Excerpt]
"""The excerpts that one repository answers for."""

_WITH_GO = "With Go 1.19 or later, names would show their signatures and lead to their declarations."


class SyncSession:
    """A site's origins and verdicts, while they are worked on. No cut and no stored origin changes."""

    def __init__(self, project: Project, lock: Lock, upstream: Upstream, problems: Problems) -> None:
        self._project, self._problems = project, problems
        self.lock = lock
        self.upstream = dict(upstream)
        self.names: dict[OriginKey, tuple[Name, ...] | None] = {}
        """What Go has said of each place. It is slow to ask and never changes, so a later session may take it over."""
        self._fixed = {each for records in lock.located.values() for each in records}
        self._searched: set[tuple[str, Commit]] = set()
        self._outdated: set[tuple[str, Commit]] = set()

    @classmethod
    def of_stored(cls, project: Project, problems: Problems) -> Self:
        """A session that starts from the lock and `seedbook.upstream/`."""
        return cls(project, read_lock(project.lock_path), read_upstream(project.upstream_dir), problems)

    def completed(self, seeds: Iterable[Seed]) -> list[Seed]:
        """Seeds that are only cut, with the origins and verdicts that the session has by now."""
        loader = SeedLoader(self.lock, self._project.forges, self.upstream)
        return [loader.completed(seed) for seed in seeds]

    def locate(self, excerpts: Sequence[Excerpt], checkout: Checkout, *, with_search: bool = True) -> None:
        """Gives an origin to each excerpt that lacks one, and that this repository has or had.

        Without `with_search`, only those get one whose seed or notes name a commit or a tag.
        """
        lacking = [each for each in excerpts if not self._is_located(each, checkout)]
        unnamed = [each for each in lacking if with_search and not _names_a_commit(each)]
        sought = set(map(_search_name, unnamed))
        searched = read_searched(self._project.upstream_dir, sought) if sought else set()
        repository = checkout.repository
        search = TextSearch(lacking, checkout, history=True, since=_last_searched(sought, searched, repository))

        found = [Found(each, named, are_all=False) for each in lacking if (named := search.at_its_commit(each))]
        found += (Found(each, search.matches(each)) for each in unnamed)
        address = address_of(repository, self._project.forges)
        records = with_matches(self.lock.located, found, checkout, address, with_facts=True, fixed=self._fixed)
        # A record with no path only settles cuts, and a sync changes none.
        located = {id_: some for id_, some in records.items() if some[0].path or id_ in self.lock.located}
        self.lock = replace(self.lock, located=located)

        if sought and not repository.is_shallow:
            tip = repository.commit(checkout.commit)
            self._searched.update((name, tip) for name in sought)
            self._outdated.update((name, commit) for name, commit in searched if repository.commit_at(commit.hash))

    def shares(self, excerpts: Iterable[Excerpt], checkouts: Sequence[Checkout]) -> list[Share]:
        """The excerpts that each checkout answers for. Of two clones, that is the one with the origin's address."""
        shares: list[dict[OriginKey, Excerpt]] = [{} for _ in checkouts]
        addresses = [address_of(each.repository, self._project.forges) or "" for each in checkouts]
        for key, excerpt, record in self._keyed(excerpts):
            sources = [index for index, each in enumerate(checkouts) if is_source_of(record, each)]
            at_its_address = [index for index in sources if same_address(addresses[index], record.repo or "")]
            if candidates := at_its_address or sources:
                shares[candidates[0]].setdefault(key, replace(excerpt, facts=record.facts))
        return list(shares)

    def judged(self, share: Share, checkout: Checkout) -> list[Result]:
        """The verdict on each of these excerpts, without its commits. The session keeps nothing of it."""
        ranges = {key: self._pinned(key, excerpt, checkout) for key, excerpt in share.items()}
        trails = judge(list(ranges.values()), checkout, with_patches=False)
        return [_result(share[key], key, each, trails[each], None, checkout) for key, each in ranges.items()]

    def update(
        self, share: Share, checkout: Checkout, stamp: Stamp, *, may_go_back: bool = True, margin: int = 0
    ) -> list[Result]:
        """Judges these excerpts by the checkout's commit, and keeps the answers. `margin` is for `context_of`."""
        held = set() if may_go_back else self._judged_later(share, checkout)
        ranges = {key: self._pinned(key, excerpt, checkout) for key, excerpt in share.items()}
        asked = {key: each for key, each in ranges.items() if key not in held}
        at_origins = self._origin_facts(asked, checkout, margin)
        trails = judge(list(asked.values()), checkout)
        for key, each in asked.items():
            earlier = self.upstream[key].trail if key in self.upstream else Trail()
            self.upstream[key] = UpstreamRecord(at_origins[key], trails[each].with_steps_of(earlier), stamp)
        if share:
            self._problems.notices += link_advice(checkout.repository, self._project.forges)
        self._note_missing_history(asked, checkout.repository)
        return [
            _result(share[key], key, each, self.upstream[key].trail, self.upstream[key].stamp, checkout)
            for key, each in ranges.items()
        ]

    def keep_resolved(self, links: Iterable[tuple[str, ResolvedLink]]) -> None:
        """Keeps what was worked out for some links, each under the ID of the excerpt that holds its lines."""
        resolved = dict(self.lock.resolved)
        for id_, link in links:
            resolved[id_] = tuple(dict.fromkeys([*resolved.get(id_, ()), link]))
        self.lock = replace(self.lock, resolved=resolved)

    def save(self, seeds: Sequence[Seed]) -> bool:
        """Writes `seedbook.upstream/` and the lock for all of a site's seeds. Returns whether that folder changed."""
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        self.lock = updated_lock(self.lock, seeds)
        self.upstream = {key: self.upstream[key] for key, _, _ in self._keyed(excerpts) if key in self.upstream}
        sought = {_search_name(each) for each in excerpts if not self._record(each)}
        searched = set(read_searched(self._project.upstream_dir, sought)) - self._outdated
        searched.update((name, commit) for name, commit in self._searched if name in sought)
        has_changed = write_upstream(self._project.upstream_dir, self.upstream, searched)
        if self.lock.entries or self._project.lock_path.exists():
            write_lock(self._project.lock_path, self.lock)
        return has_changed

    def _record(self, excerpt: Excerpt) -> Located | None:
        """The lock's record of where an excerpt is from, if it has one."""
        return record_of(excerpt, self.lock.located.get(excerpt.id, ()))

    def _keyed(self, excerpts: Iterable[Excerpt]) -> Iterator[tuple[OriginKey, Excerpt, Located]]:
        """The excerpts that can be judged, each with its key and the record of its origin."""
        for excerpt in excerpts:
            if (record := self._record(excerpt)) and (key := key_of(excerpt, record)):
                yield key, excerpt, record

    def _is_located(self, excerpt: Excerpt, checkout: Checkout) -> bool:
        """Whether an excerpt has an origin that this repository could not improve on."""
        record, claim = self._record(excerpt), stated_origin(excerpt)
        if not (record and record.path and (key_of(excerpt, record) or is_removal(excerpt))):
            return False
        if claim and claim.path != record.path and checkout.blob(claim.path):
            return False  # the record is of another file, whose path ends the same
        return record in self._fixed or not is_vendored(record.path)

    def _judged_later(self, share: Share, checkout: Checkout) -> set[OriginKey]:
        """The keys of the excerpts that an earlier sync judged by a later commit, which a stale clone must leave."""
        repository = checkout.repository
        judged_by = {}
        for key in share.keys() & self.upstream.keys():
            stamp = self.upstream[key].stamp
            if stamp and stamp.made_by == "default":
                judged_by[key] = stamp.commit
        later = {commit for commit in set(judged_by.values()) if repository.is_older(checkout.commit, commit)}
        later = {commit for commit in later if commit.hash not in repository.unpushed("HEAD")}
        held = {key for key, commit in judged_by.items() if commit in later}
        if held:
            last = max(later, key=lambda commit: commit.age)
            behind = f"is behind the last sync ({last.hash[:12]}, {last.date})"
            kept = f"the verdicts on {counted(len(held), 'excerpt')} stay; pull, or give --rev to go back"
            self._problems.notice(repository.folder, f"{behind}, so {kept}")
        return held

    def _pinned(self, key: OriginKey, excerpt: Excerpt, checkout: Checkout) -> PinnedLines:
        """An excerpt as the judge takes it, with all that is stored of its commit."""
        text = [line for _, line in excerpt.in_file()]
        if key not in self.upstream:
            return PinnedLines(key.commit, key.path, key.lines, text, opening=(excerpt.facts or FileFacts()).opening)
        stored, trail, stamp = self.upstream[key]
        # A shallow clone cannot see that work has landed, once it was undone.
        has_landed = checkout.repository.is_shallow and stamp and stamp.made_by == "default" and not trail.unmerged
        around = stored.context.above, stored.context.below, stored.context.opening
        branch = None if has_landed else stored.branch
        return PinnedLines(key.commit, key.path, key.lines, stored.text or text, *around, stored.time, branch)

    def _origin_facts(
        self, ranges: Mapping[OriginKey, PinnedLines], checkout: Checkout, margin: int
    ) -> dict[OriginKey, OriginFacts]:
        """What each range's own commit tells. What is stored stays, so that it does not depend on who syncs."""
        facts = {key: OriginFacts(key, Context()) for key in ranges}
        facts |= {key: self.upstream[key].at_origin for key in ranges if key in self.upstream}
        at_hand = [key for key in ranges if checkout.repository.commit_at(key.commit)]
        if unread := {key: ranges[key] for key in at_hand if not facts[key].time}:
            default_branch = PublicHistory(checkout.repository, self._project.forges).default_part(checkout)
            for read in _read_origins(unread, default_branch, margin):
                facts[read.key] = replace(read, names=facts[read.key].names)
        nameless = [key for key in at_hand if facts[key].names is None]
        self._resolve_names(nameless, checkout)
        return facts | {key: replace(facts[key], names=self.names.get(key)) for key in nameless}

    def _resolve_names(self, keys: Sequence[OriginKey], checkout: Checkout) -> None:
        """Asks Go about those places that `names` lacks. Without Go, there is only a notice."""
        try:
            self.names.update(names_of([key for key in keys if key not in self.names], checkout))
        except GoUnavailable as error:
            self._problems.notices.append(f"{error}. {_WITH_GO}")

    def _note_missing_history(self, keys: Iterable[OriginKey], repository: Repository) -> None:
        """Adds a notice if the clone lacks some history of these excerpts, with the remedy."""
        if partial := [key for key in keys if not self.upstream[key].trail.has_all_commits]:
            remedy = "run `git fetch --unshallow`" if repository.is_shallow else "pull, or fetch their commits"
            lack = f"lacks the history of {counted(len(partial), 'excerpt')}"
            self._problems.notice(repository.folder, f"{lack}, so their commits are not all known; {remedy}")


def _read_origins(
    ranges: Mapping[OriginKey, PinnedLines], default_branch: Checkout, margin: int
) -> Iterator[OriginFacts]:
    """Reads each range's context, its commit's date, and what its branch did to it. Names are left out."""
    commits = default_branch.repository.commits({key.commit for key in ranges})
    works = branch_work(list(ranges.values()), default_branch)
    for key, pinned in with_progress(ranges.items(), "Reading context", len(ranges)):
        if file := pinned.committed_file(default_branch):
            text = tuple(file.at(key.lines))
            yield OriginFacts(
                key,
                context_of(file, key.lines, margin),
                time=commits[key.commit].time,
                branch=works.get(pinned),
                text=() if text == tuple(pinned.text) else text,
            )


def _result(
    excerpt: Excerpt, key: OriginKey, pinned: PinnedLines, trail: Trail, stamp: Stamp | None, checkout: Checkout
) -> Result:
    """What `sync` and `drift` report of an excerpt: its text as cited, and its verdict."""
    text = text_of(pinned, checkout)
    return Result(excerpt, key, text, trail.verdict(key.origin, stamp.commit if stamp else None))


def _names_a_commit(excerpt: Excerpt) -> bool:
    """Whether an excerpt's seed or notes state its commit."""
    claim = stated_origin(excerpt)
    return bool(claim and claim.commit)


def _last_searched(sought: Collection[str], searched: Searched, repository: Repository) -> str | None:
    """The newest commit of this repository whose history was searched in vain for all that is sought."""
    for commit in sorted({commit for _, commit in searched}, key=lambda commit: commit.age, reverse=True):
        if all((name, commit) in searched for name in sought) and repository.commit_at(commit.hash):
            return commit.hash
    return None


def _search_name(excerpt: Excerpt) -> str:
    """The name under which a search for an excerpt is recorded: its ID, and the place that it states."""
    claim = stated_origin(excerpt)
    return f"{excerpt.id} {claim.path} {claim.lines}" if claim else excerpt.id
