"""Brings the lock's origins and `seedbook.upstream/` up to date with checkouts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from seedbook.core.forges import same_address
from seedbook.core.model import Excerpt, Seed
from seedbook.core.phrases import counted
from seedbook.core.problems import Problems
from seedbook.core.progress import with_progress
from seedbook.core.project import Project
from seedbook.core.upstream import STALE, Commit, Context, Stretch, Trail
from seedbook.forward.lock_update import updated
from seedbook.git.checkout import Checkout
from seedbook.golang.names import GoUnavailable
from seedbook.golang.packages import is_vendored
from seedbook.locate.clones import address_of, is_source_of, link_advice
from seedbook.locate.records import Found, pinned
from seedbook.locate.text_search import Finder
from seedbook.reading.stored import claim_of, is_removal, key_of, record_of
from seedbook.store.located import Located
from seedbook.store.lock import read_lock, write_lock
from seedbook.store.upstream import AtOrigin, Key, Tracked, read_searched, read_upstream, write_upstream
from seedbook.sync.context import context_of, names_of
from seedbook.track.history import edits_of
from seedbook.track.ranges import Subject, subjects_of, trace

_WITH_GO = "With Go 1.19 or later, names would show their signatures and lead to their declarations."


class Sync:
    """What a project has stored, while `sync` or `add` works on it. No cut and no stored origin changes."""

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
        lacking = [each for each in excerpts if not self._is_settled(each, checkout)]
        unnamed = [each for each in lacking if not ((claim := claim_of(each)) and claim.commit)]
        sought = set(map(_sought, unnamed))
        searched = read_searched(self._project.upstream_dir, sought)
        commits = sorted({commit for _, commit in searched}, key=lambda commit: commit.date, reverse=True)
        done = (each.hash for each in commits if all((name, each) in searched for name in sought))
        since = next(filter(repository.commit_at, done), None)
        finder = Finder(lacking, checkout, history=True, since=since)

        found = [Found(each, named, are_all=False) for each in lacking if (named := finder.at_its_commit(each))]
        found += (Found(each, finder.matches(each)) for each in unnamed)
        records = pinned(
            self.lock.located,
            found,
            checkout,
            address_of(repository, self._project.forges),
            with_facts=True,
            fixed=self._fixed,
        )
        located = {id_: each for id_, each in records.items() if each[0].path or id_ in self.lock.located}
        self.lock = replace(self.lock, located=located)
        if unnamed and not repository.is_shallow:
            [commit] = repository.commits([checkout.commit]).values()
            self._searched.update((name, commit) for name in sought)
            self._outdated.update(each for each in searched if repository.commit_at(each[1].hash))

    def shares(self, excerpts: Iterable[Excerpt], checkouts: Sequence[Checkout]) -> list[dict[Key, Excerpt]]:
        """The excerpts that each checkout answers for. Of two clones, that is the one with the origin's address."""
        shares: list[dict[Key, Excerpt]] = [{} for _ in checkouts]
        for key, excerpt, record in self._keyed(excerpts):
            sources = [number for number, each in enumerate(checkouts) if is_source_of(record, each)]
            own = (
                at
                for at in sources
                if same_address(address_of(checkouts[at].repository, self._project.forges) or "", record.repo or "")
            )
            if sources:
                shares[next(own, sources[0])].setdefault(key, excerpt)
        return [self._reachable(share, checkout) for share, checkout in zip(shares, checkouts, strict=True)]

    def update(self, excerpts: Mapping[Key, Excerpt], checkout: Checkout) -> list[Subject]:
        """Works out how these excerpts stand at the checkout's commit. Returns their lines as their files had them."""
        repository, subjects = checkout.repository, subjects_of(excerpts, checkout)
        at_origins = self._at_origins([subject.key for subject in subjects], checkout)
        traced = with_progress(trace(subjects, checkout), "Following lines", len(subjects))
        trails = {subject: found.trail() for subject, found in traced}
        stale = {
            each: {part.path for part in trail.stretches} for each, trail in trails.items() if _is_stale(each, trail)
        }
        edits = edits_of(stale, checkout)
        # Code that no commit has changed, and that is not there all the same, has not been merged yet.
        unexplained = {each.key.commit for each in stale if not edits[each]}
        ahead = {commit for commit in unexplained if repository.merge_base(commit, checkout.commit) != commit}
        commits = repository.commits({checkout.commit, *ahead})
        for subject, trail in trails.items():
            key, as_of = subject.key, commits[checkout.commit]
            trail = replace(trail, edits=edits.get(subject, ()))
            if subject in stale and not trail.edits and key.commit in ahead:
                as_it_was = Trail((Stretch("kept", key.lines, key.path, key.lines),)), commits[key.commit]
                trail, as_of = self.upstream[key][1:] if key in self.upstream else as_it_was
            self.upstream[key] = Tracked(at_origins[key], trail, as_of)
        for commit in sorted(ahead)[:1]:
            cause = f"{checkout.commit[:12]} does not contain {commit[:12]}, so code from there cannot be judged by it"
            self._problems.notice(repository.folder, cause)
        self._problems.notices += link_advice(repository, self._project.forges) if excerpts else []
        return subjects

    def save(self, seeds: Sequence[Seed]) -> bool:
        """Writes the lock and the folder for these seeds, which are all. Says whether the folder changed."""
        excerpts = [excerpt for seed in seeds for excerpt in seed.excerpts]
        self.lock = updated(self.lock, seeds)
        self.upstream = {key: self.upstream[key] for key, _, _ in self._keyed(excerpts) if key in self.upstream}
        sought = {_sought(each) for each in excerpts if not self._record(each)}
        searched = {*read_searched(self._project.upstream_dir, sought)} - self._outdated
        searched.update(each for each in self._searched if each[0] in sought)
        write_lock(self._project.lock_path, self.lock)
        return write_upstream(self._project.upstream_dir, self.upstream, searched)

    def _record(self, excerpt: Excerpt) -> Located | None:
        return record_of(excerpt, self.lock.located.get(excerpt.id, ()))

    def _keyed(self, excerpts: Iterable[Excerpt]) -> Iterator[tuple[Key, Excerpt, Located]]:
        for excerpt in excerpts:
            if (record := self._record(excerpt)) and (key := key_of(excerpt, record)):
                yield key, excerpt, record

    def _is_settled(self, excerpt: Excerpt, checkout: Checkout) -> bool:
        record, claim = self._record(excerpt), claim_of(excerpt)
        if not (record and record.path and (key_of(excerpt, record) or is_removal(excerpt))):
            return False
        is_another_files = claim and claim.path != record.path and checkout.blob(claim.path)
        return not is_another_files and (record in self._fixed or not is_vendored(record.path))

    def _reachable(self, excerpts: dict[Key, Excerpt], checkout: Checkout) -> dict[Key, Excerpt]:
        repository = checkout.repository
        if lacking := [key for key in excerpts if not repository.commit_at(key.commit)]:
            remedy = "run `git fetch --unshallow`" if repository.is_shallow else "fetch it"
            missed = f"{counted(len(lacking), 'excerpt')} could not be synced"
            self._problems.warn(repository.folder, f"lacks the commit {lacking[0].commit[:12]}, so {missed}; {remedy}")
        return {key: excerpt for key, excerpt in excerpts.items() if repository.commit_at(key.commit)}

    def _at_origins(self, keys: Sequence[Key], checkout: Checkout) -> dict[Key, AtOrigin]:
        """What is stored already is kept, so that it does not depend on who syncs, and with which Go."""
        found = {key: self.upstream[key].at_origin for key in keys if key in self.upstream}
        for key in with_progress([key for key in keys if key not in found], "Reading context"):
            file = checkout.at(key.commit).file(key.path)
            found[key] = AtOrigin(key, context_of(file, key.lines) if file else Context(), None)
        try:
            for key, names in names_of([key for key in keys if found[key].names is None], checkout):
                found[key] = replace(found[key], names=names)
        except GoUnavailable as error:
            self._problems.notices.append(f"{error}. {_WITH_GO}")
        return found


def _sought(excerpt: Excerpt) -> str:
    """What tells one search from another."""
    claim = claim_of(excerpt)
    return f"{excerpt.id} {claim.path} {claim.lines}" if claim else excerpt.id


def _is_stale(subject: Subject, trail: Trail) -> bool:
    return trail.outcome(subject.key.path, subject.key.lines, subject.text).status in STALE
