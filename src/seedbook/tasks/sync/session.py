"""Brings the lock's origins and `seedbook.upstream/` up to date with checkouts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from seedbook.base.core.forges import same_address
from seedbook.base.core.model import Excerpt, FileFacts, Seed
from seedbook.base.core.phrases import counted
from seedbook.base.core.problems import Problems
from seedbook.base.core.progress import with_progress
from seedbook.base.core.project import Project
from seedbook.base.core.upstream import Context, OriginFacts, OriginKey, Stamp, UpstreamRecord
from seedbook.base.core.verdicts import Commit, Trail
from seedbook.base.git.checkout import Checkout
from seedbook.base.golang.names import GoUnavailable
from seedbook.base.golang.packages import is_vendored
from seedbook.history.track.branches import branch_work
from seedbook.history.track.judge import judge, text_of
from seedbook.history.track.ranges import PinnedLines
from seedbook.seeds.forward.lock_update import updated_lock
from seedbook.seeds.reading.stored import is_removal, key_of, record_of, stated_origin
from seedbook.seeds.store.located import Located, ResolvedLink
from seedbook.seeds.store.lock import read_lock, write_lock
from seedbook.seeds.store.upstream import read_searched, read_upstream, write_upstream
from seedbook.tasks.locate.clones import address_of, is_source_of, link_advice
from seedbook.tasks.locate.records import Found, with_matches
from seedbook.tasks.locate.text_search import TextSearch
from seedbook.tasks.sync.context import context_of, names_of
from seedbook.tasks.sync.results import Result
from seedbook.tasks.sync.revisions import default_part

Share = Mapping[OriginKey, Excerpt]
"""The excerpts that one repository answers for."""

_WITH_GO = "With Go 1.19 or later, names would show their signatures and lead to their declarations."


class SyncSession:
    """What a project has stored, while a command works on it. No cut and no stored origin changes."""

    def __init__(self, project: Project, problems: Problems) -> None:
        self._project, self._problems = project, problems
        self.lock = read_lock(project.lock_path)
        self.upstream = dict(read_upstream(project.upstream_dir))
        self._fixed = {each for records in self.lock.located.values() for each in records}
        self._searched: set[tuple[str, Commit]] = set()
        self._outdated: set[tuple[str, Commit]] = set()

    def locate(self, excerpts: Sequence[Excerpt], checkout: Checkout) -> None:
        """Gives an origin to each excerpt that lacks one, and that this repository has or had."""
        repository = checkout.repository
        lacking = [each for each in excerpts if not self._is_located(each, checkout)]
        unnamed = [each for each in lacking if not ((claim := stated_origin(each)) and claim.commit)]
        sought = set(map(_search_name, unnamed))
        searched = read_searched(self._project.upstream_dir, sought)
        commits = sorted({commit for _, commit in searched}, key=lambda commit: commit.age, reverse=True)
        done = (each.hash for each in commits if all((name, each) in searched for name in sought))
        search = TextSearch(lacking, checkout, history=True, since=next(filter(repository.commit_at, done), None))

        found = [Found(each, named, are_all=False) for each in lacking if (named := search.at_its_commit(each))]
        found += (Found(each, search.matches(each)) for each in unnamed)
        address = address_of(repository, self._project.forges)
        records = with_matches(self.lock.located, found, checkout, address, with_facts=True, fixed=self._fixed)
        located = {id_: each for id_, each in records.items() if each[0].path or id_ in self.lock.located}
        self.lock = replace(self.lock, located=located)
        if unnamed and not repository.is_shallow:
            self._searched.update((name, repository.commit(checkout.commit)) for name in sought)
            self._outdated.update(each for each in searched if repository.commit_at(each[1].hash))

    def shares(self, excerpts: Iterable[Excerpt], checkouts: Sequence[Checkout]) -> list[Share]:
        """The excerpts that each checkout answers for. Of two clones, that is the one with the origin's address."""
        shares: list[dict[OriginKey, Excerpt]] = [{} for _ in checkouts]
        addresses = [address_of(each.repository, self._project.forges) or "" for each in checkouts]
        for key, excerpt, record in self._keyed(excerpts):
            sources = [number for number, each in enumerate(checkouts) if is_source_of(record, each)]
            own = (at for at in sources if same_address(addresses[at], record.repo or ""))
            if sources:
                shares[next(own, sources[0])].setdefault(key, replace(excerpt, facts=record.facts))
        return list(shares)

    def judged(self, share: Share, checkout: Checkout) -> list[Result]:
        """The verdict on each of these excerpts, without its commits. Nothing is stored."""
        ranges = {key: self._pinned(key, excerpt, checkout) for key, excerpt in share.items()}
        trails = judge(list(ranges.values()), checkout, with_commits=False)
        return [_result(share[key], key, each, trails[each], None, checkout) for key, each in ranges.items()]

    def update(
        self, share: Share, checkout: Checkout, stamp: Stamp, *, may_go_back: bool = True, margin: int = 0
    ) -> list[Result]:
        """Judges these excerpts by the checkout's commit, and keeps the answers. `margin` is for `context_of`."""
        held = set() if may_go_back else self._judged_later(share, checkout)
        ranges = {key: self._pinned(key, excerpt, checkout) for key, excerpt in share.items()}
        asked = {key: each for key, each in ranges.items() if key not in held}
        at_origins, trails = self._at_origins(asked, checkout, margin), judge(list(asked.values()), checkout)
        for key, each in asked.items():
            earlier = self.upstream[key].trail if key in self.upstream else Trail()
            self.upstream[key] = UpstreamRecord(at_origins[key], _with_known_edits(trails[each], earlier), stamp)
        self._problems.notices += link_advice(checkout.repository, self._project.forges) if share else []
        if partial := sum(not trail.has_all_commits for trail in trails.values()):
            remedy = "run `git fetch --unshallow`" if checkout.repository.is_shallow else "pull, or fetch their commits"
            cause = f"lacks the history of {counted(partial, 'excerpt')}, so their commits are not all known; {remedy}"
            self._problems.notice(checkout.repository.folder, cause)
        return [_result(share[key], key, each, *self.upstream[key][1:], checkout) for key, each in ranges.items()]

    def keep_resolved(self, links: Iterable[tuple[str, ResolvedLink]]) -> None:
        """Stores what was worked out for some links, each under the ID of the excerpt that holds its lines."""
        resolved = dict(self.lock.resolved)
        for id_, link in links:
            resolved[id_] = tuple(dict.fromkeys([*resolved.get(id_, ()), link]))
        self.lock = replace(self.lock, resolved=resolved)

    def save(self, seeds: Sequence[Seed]) -> bool:
        """Writes the folder and the lock for these seeds, which are all. Says whether the folder changed."""
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        self.lock = updated_lock(self.lock, seeds)
        self.upstream = {key: self.upstream[key] for key, _, _ in self._keyed(excerpts) if key in self.upstream}
        sought = {_search_name(each) for each in excerpts if not self._record(each)}
        searched = {*read_searched(self._project.upstream_dir, sought)} - self._outdated
        searched.update(each for each in self._searched if each[0] in sought)
        has_changed = write_upstream(self._project.upstream_dir, self.upstream, searched)
        write_lock(self._project.lock_path, self.lock)
        return has_changed

    def _record(self, excerpt: Excerpt) -> Located | None:
        return record_of(excerpt, self.lock.located.get(excerpt.id, ()))

    def _keyed(self, excerpts: Iterable[Excerpt]) -> Iterator[tuple[OriginKey, Excerpt, Located]]:
        for excerpt in excerpts:
            if (record := self._record(excerpt)) and (key := key_of(excerpt, record)):
                yield key, excerpt, record

    def _is_located(self, excerpt: Excerpt, checkout: Checkout) -> bool:
        record, claim = self._record(excerpt), stated_origin(excerpt)
        if not (record and record.path and (key_of(excerpt, record) or is_removal(excerpt))):
            return False
        is_another_files = claim and claim.path != record.path and checkout.blob(claim.path)
        return not is_another_files and (record in self._fixed or not is_vendored(record.path))

    def _judged_later(self, share: Share, checkout: Checkout) -> set[OriginKey]:
        """Those that a sync of the default branch has judged by a later commit, and that a stale clone must leave."""
        repository = checkout.repository
        stamps = {
            key: stamp.commit
            for key in share
            if key in self.upstream and (stamp := self.upstream[key].stamp) and stamp.made_by == "default"
        }
        later = {commit for commit in set(stamps.values()) if repository.is_older(checkout.commit, commit)}
        later = {commit for commit in later if commit.hash not in repository.unpushed("HEAD")}
        held = {key for key, commit in stamps.items() if commit in later}
        if held:
            last = max(later, key=lambda commit: commit.age)
            kept = f"the verdicts on {counted(len(held), 'excerpt')} stay; pull, or give --rev to go back"
            self._problems.notice(
                repository.folder, f"is behind the last sync ({last.hash[:12]}, {last.date}), so {kept}"
            )
        return held

    def _pinned(self, key: OriginKey, excerpt: Excerpt, checkout: Checkout) -> PinnedLines:
        """An excerpt as the judge takes it, with all that is stored of its commit."""
        text = [line for _, line in excerpt.in_file()]
        if key not in self.upstream:
            return PinnedLines(*key[1:], text, opening=(excerpt.facts or FileFacts()).opening)
        stored, trail, stamp = self.upstream[key]
        # A shallow clone cannot see that work has landed, once it was undone.
        has_landed = checkout.repository.is_shallow and stamp and stamp.made_by == "default" and not trail.unmerged
        around = stored.context.above, stored.context.below, stored.context.opening
        return PinnedLines(*key[1:], stored.text or text, *around, stored.time, None if has_landed else stored.branch)

    def _at_origins(
        self, ranges: Mapping[OriginKey, PinnedLines], checkout: Checkout, margin: int
    ) -> dict[OriginKey, OriginFacts]:
        """What is stored already is kept, so that it does not depend on who syncs, and with which Go."""
        found = {
            key: self.upstream[key].at_origin if key in self.upstream else OriginFacts(key, Context()) for key in ranges
        }
        at_hand = [key for key in ranges if checkout.repository.commit_at(key.commit)]
        fresh = [key for key in at_hand if not found[key].time]
        commits = checkout.repository.commits({key.commit for key in fresh})
        works = branch_work([ranges[key] for key in fresh], default_part(checkout)) if fresh else {}
        for key in with_progress(fresh, "Reading context"):
            if file := ranges[key].committed_file(checkout):
                text = tuple(file.at(key.lines))
                exact = () if text == tuple(ranges[key].text) else text
                time, work = commits[key.commit].time, works.get(ranges[key])
                found[key] = OriginFacts(key, context_of(file, key.lines, margin), found[key].names, time, work, exact)
        try:
            for key, names in names_of([key for key in at_hand if found[key].names is None], checkout):
                found[key] = replace(found[key], names=names)
        except GoUnavailable as error:
            self._problems.notices.append(f"{error}. {_WITH_GO}")
        return found


def _result(
    excerpt: Excerpt, key: OriginKey, pinned: PinnedLines, trail: Trail, stamp: Stamp | None, checkout: Checkout
) -> Result:
    text = text_of(pinned, checkout)
    return Result(excerpt, key, text, trail.verdict(key.origin, text, stamp and stamp.commit))


def _with_known_edits(trail: Trail, earlier: Trail) -> Trail:
    """A clone that lacks the history keeps the commits that are known. They are still all, if nothing else differs."""
    if trail.has_all_commits:
        return trail
    is_as_before = bool(trail.passages) and replace(earlier, edits=(), has_all_commits=False) == trail
    return earlier if is_as_before else replace(trail, edits=earlier.edits)


def _search_name(excerpt: Excerpt) -> str:
    """What tells one search from another."""
    claim = stated_origin(excerpt)
    return f"{excerpt.id} {claim.path} {claim.lines}" if claim else excerpt.id
