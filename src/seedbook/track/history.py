"""Finds the commit that first changed each of some lines, by following them through the commits that touch their files.

A commit is to blame for what is broken after it and was not before it. So a change that came in through a merge goes to
the commit that made it, even on a branch that began before the origin, unless the merge threw it away.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from seedbook.core.origin import LineRange
from seedbook.core.progress import with_progress
from seedbook.core.upstream import Edit
from seedbook.git.checkout import Checkout, SourceFile
from seedbook.git.repository import main_line
from seedbook.track.line_map import LineMap
from seedbook.track.ranges import Subject, trace


class _Case:
    """One subject, on its way through history."""

    def __init__(self, subject: Subject, paths: Iterable[str]) -> None:
        self.subject = subject
        self.paths = {subject.key.path, *filter(None, paths)}
        """The files that it has been seen in."""
        self.blamed: dict[LineRange, str] = {}
        self.breaks: dict[frozenset[object], set[LineRange]] = {}
        """By the versions of those files."""
        self.last_form: tuple[Mapping[str, str], set[LineRange]] = {}, set()
        """The text that it was last found in, by path, and what was broken there."""

    def state(self, checkout: Checkout) -> frozenset[object]:
        return frozenset((path, blob) for path in self.paths if (blob := checkout.blob(path)))

    def is_known_at(self, checkout: Checkout) -> bool:
        """Whether `breaks` has this commit. Most commits change some other part of its file, and need no tracing."""
        state, (texts, breaks) = self.state(checkout), self.last_form
        if state not in self.breaks and texts and all(_has_as_code(checkout.file(p), texts[p]) for p in texts):
            self.breaks[state] = breaks
        return state in self.breaks

    @property
    def is_closed(self) -> bool:
        first, last = self.subject.key.lines
        return all((number, number) in self.blamed for number in range(first, last + 1))


def edits_of(subjects: Mapping[Subject, Iterable[str]], checkout: Checkout) -> dict[Subject, tuple[Edit, ...]]:
    """The commits up to the checkout's that changed each subject. Each comes with its files by then."""
    repository = checkout.repository
    cases = [_Case(subject, paths) for subject, paths in subjects.items()]
    origins = {subject.key.commit for subject in subjects}
    parents = repository.parents(checkout.commit, since=origins) if origins else {}
    earlier = {origin: _ancestors(origin, parents) for origin in origins}
    arrivals = _arrivals(checkout.commit, parents)
    steps = [(child, parents[child][0]) for child in reversed(parents) if parents[child]]
    by_path: dict[str, list[_Case]] = defaultdict(list)
    for case in cases:
        case.breaks[case.state(checkout.at(case.subject.key.commit))] = set()
        for path in case.paths:
            by_path[path].append(case)

    walk = with_progress(zip(steps, repository.changes(steps), strict=True), "Reading commits", len(steps))
    for (child, parent), changes in walk:
        touched = dict.fromkeys(case for change in changes for case in by_path.get(change.path, ()))
        open_ = [case for case in touched if child not in earlier[case.subject.key.commit] and not case.is_closed]
        after = checkout.at(child)
        before = _breaks(open_, checkout.at(parent))
        broken = _breaks(open_, after)
        # Where much went missing, it may have gone to another of the files that this commit changed.
        if missing := [case for case in open_ if 2 * len(broken[case] - before[case]) > len(case.subject.text)]:
            changed = {change.path for change in changes if not checkout.is_in_a_site(change.path)}
            broken |= _breaks(missing, after, changed)
            for case in missing:
                for path in case.paths:
                    by_path[path] += [case] * (case not in by_path[path])
        fresh = {case: new for case in open_ if (new := broken[case] - before[case] - case.blamed.keys())}
        merged = _breaks(list(fresh), checkout.at(arrivals[child]))
        for case in fresh:
            case.blamed |= dict.fromkeys(sorted(fresh[case] & merged[case]), child)

    commits = repository.commits({commit for case in cases for commit in case.blamed.values()})
    return {
        case.subject: tuple(
            Edit(commits[commit], _joined(list(lines)))
            for commit, lines in groupby(case.blamed, case.blamed.__getitem__)
        )
        for case in cases
    }


def _breaks(cases: Sequence[_Case], checkout: Checkout, also: Iterable[str] = ()) -> dict[_Case, set[LineRange]]:
    """What is broken of each at this commit. With `also`, those files are searched too, and are watched if need be."""
    unknown = {case.subject: case for case in cases if also or not case.is_known_at(checkout)}
    among = {*also, *(path for case in unknown.values() for path in case.paths)}
    for subject, found in trace(list(unknown), checkout, tuple(sorted(among))):
        case = unknown[subject]
        if also:
            case.paths.update(line.file.path for line in (*found.kept.values(), *found.edited.values()))
        case.last_form = _texts_around(found), found.breaks()
        case.breaks[case.state(checkout)] = case.last_form[1]
    return {case: case.breaks[case.state(checkout)] for case in cases}


def _has_as_code(file: SourceFile | None, text: str) -> bool:
    """Whether the file has the text, with no comment or raw string left open above it. It errs only toward no."""
    if not file or (at := file.text.find(text)) < 0:
        return False
    return file.text.rfind("/*", 0, at) <= file.text.rfind("*/", 0, at) and not file.text.count("`", 0, at) % 2


def _texts_around(found: LineMap) -> dict[str, str]:
    """The whole declarations that a subject's lines stand in. Nothing if it starts or ends outside one."""
    numbers = defaultdict(list)
    for file, number in (*found.kept.values(), *found.edited.values()):
        numbers[file].append(number)
    texts = {}
    for file, some in numbers.items():
        top, bottom = file.go.extent_at(min(some)), file.go.extent_at(max(some))
        if not (top and bottom):
            return {}
        texts[file.path] = "\n".join(["", *file.at((top[0], bottom[1])), ""])
    return texts


def _ancestors(commit: str, parents: Mapping[str, Sequence[str]]) -> set[str]:
    """The commit and those before it, as far as `parents` has them."""
    found = {commit}
    for child, its_parents in parents.items():
        if child in found:
            found.update(its_parents)
    return found


def _arrivals(tip: str, parents: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """For each commit, the first of the main line that contains it."""
    arrivals: dict[str, str] = {}
    for commit in reversed(main_line(tip, parents)):
        pending = [commit]
        while pending:
            if (each := pending.pop()) not in arrivals:
                arrivals[each] = commit
                pending += parents.get(each, ())
    return arrivals


def _joined(breaks: Sequence[LineRange]) -> tuple[LineRange, ...]:
    joined: list[LineRange] = []
    for first, last in breaks:
        if first == last and joined and joined[-1][0] <= joined[-1][1] == first - 1:
            first = joined.pop()[0]
        joined.append((first, last))
    return tuple(joined)
