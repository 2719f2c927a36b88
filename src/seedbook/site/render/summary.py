"""How a review's citations stand, in a few words: in the line at its top, and in the table of reviews."""

from markupsafe import Markup

from seedbook.base.core.phrases import counted
from seedbook.base.core.verdicts import Commit
from seedbook.site.book.reviews import Review, State
from seedbook.site.render.templating import render_template

_IN_DOUBT = {
    State.BROKEN: ("no longer matches the book", "no longer match the book"),
    State.MISTYPED: ("has the file’s line numbers", "have the file’s line numbers"),
    State.UNMERGED: ("is from an unmerged branch", "are from unmerged branches"),
    State.NOT_JUDGED: ("is not judged", "are not judged"),
}
"""The states that say neither that lines stand nor that they have changed, worded for one citation and for several."""


def summary_html(review: Review) -> Markup:
    """The line under a review's title. It has none unless it cites code that has been synced."""
    if not review.is_synced:
        return Markup()
    return render_template(
        "summary.html",
        as_of=commits_judged_by(review),
        has_changed=bool(review.having(State.CHANGED)),
        changes=_changes(review),
        doubts=_doubts(review),
    )


def commits_judged_by(review: Review) -> list[Commit]:
    """The commits that a review's verdicts are true of, oldest first. Each repository has its own."""
    verdicts = (each.citation.verdict for each in review.distinct)
    commits = {verdict.as_of for verdict in verdicts if verdict.status and verdict.as_of}
    return sorted(commits, key=lambda commit: (commit.age, commit.hash))


def _changes(review: Review) -> str:
    """Says how many citations have changed. Empty if that is known of none."""
    total = len(review.distinct)
    if changed := review.having(State.CHANGED):
        return _have_changed(len(changed), total)

    settled = [each for each in review.having(State.COMMENTS_ONLY, State.SIGNED_OFF) if each.citation.verdict.is_stale]
    if settled:
        states = {each.state for each in settled}
        if State.SIGNED_OFF not in states:
            return f"{_have_changed(len(settled), total)}, in comments only"
        if State.COMMENTS_ONLY not in states:
            return f"{_have_changed(len(settled), total)}, and that is signed off"
        return f"{_have_changed(len(settled), total)}, in comments only or as signed off"

    standing = total - len(review.having(*_IN_DOUBT))
    if standing == 0:
        return ""
    if standing < total:
        return f"{standing} of {counted(total, 'citation')} {'stands' if standing == 1 else 'stand'}"
    return "the one citation has not changed" if total == 1 else f"none of the {total} citations has changed"


def _have_changed(number: int, total: int) -> str:
    return f"{number} of {counted(total, 'citation')} {'has' if number == 1 else 'have'} changed"


def _doubts(review: Review) -> list[str]:
    """A clause for each kind of citation that is not known to stand or to have changed."""
    clauses = []
    for state, (for_one, for_several) in _IN_DOUBT.items():
        if number := len(review.having(state)):
            clauses.append(f"{counted(number, 'citation')} {for_one if number == 1 else for_several}")
    if number := len(review.distinct_uncollected):
        clauses.append(f"{counted(number, 'other link')} {'is' if number == 1 else 'are'} not judged")
    return clauses


def flags_of(review: Review) -> list[tuple[str, str]]:
    """For the table of reviews, each way in which some citations are out of date, with the anchor to follow."""
    total = len(review.distinct)
    flags = []
    if changed := review.having(State.CHANGED):
        flags.append((f"{len(changed)} of {total} changed", changed[0].anchor))
    for state in (State.BROKEN, State.MISTYPED):
        if found := review.having(state):
            for_one, for_several = _IN_DOUBT[state]
            words = for_one if len(found) == 1 else for_several
            flags.append((f"{len(found)} of {total} {words}", found[0].links[0].anchor))
    return flags


def tally_of(review: Review) -> list[str]:
    """For the table of reviews, how the citations stand that no flag counts. Beside a flag, only what is in doubt."""
    not_judged = len(review.distinct_uncollected)
    parts = []
    if review.is_synced:
        not_judged += len(review.having(State.NOT_JUDGED))
        quiet = (State.UNCHANGED, State.STANDING, State.NEARBY, State.COMMENTS_ONLY, State.SIGNED_OFF)
        for state in (State.UNMERGED,) if flags_of(review) else (*quiet, State.UNMERGED):
            if found := review.having(state):
                parts.append(f"{len(found)} {state}")
    elif review.distinct and not flags_of(review):
        parts.append(counted(len(review.distinct), "citation"))
    if not_judged:
        parts.append(f"{not_judged} not judged")
    return parts
