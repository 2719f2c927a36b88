"""What `check` prints of a site's links: a line for each, what clears each failure, and one line of counts."""

from collections import Counter
from collections.abc import Iterator, Sequence

from seedbook.base.core.phrases import counted, not_collected
from seedbook.tasks.check.against_book import SiteFinding, Survey
from seedbook.tasks.check.findings import grouped, tally
from seedbook.tasks.check.sign_offs import sign_off_lines

_LINK_STATUSES = ("ok", "moved", "changed", "gone", "unknown")
_CITE_ANEW = "A link that is changed, gone or unknown needs a new address: copy one from the book, or remove the link."


def book_report(findings: Sequence[SiteFinding], *, fix: bool) -> Iterator[str]:
    """How each link to the book stands there."""
    yield from map(_link_line, findings)
    yield from _advice_on_broken(findings)
    if findings:
        yield f"{_by_status(findings)}.{_about_fix(findings, fix=fix)}"
    else:
        yield "No links to the book were found."


def upstream_report(survey: Survey, *, fix: bool) -> Iterator[str]:
    """How each citation stands in the book and upstream. The commits stand once for each distinct citation."""
    for own in grouped(survey.findings, lambda each: each.file):
        for alike in grouped(own, lambda each: (each.citation.key, each.citation.lines)):
            yield from (_link_line(each) + _upstream_part(each) for each in alike)
            if alike[0].needs_reading:
                yield from (f"    {line}" for line in alike[0].commit_lines())
        if unread := [each for each in own if each.needs_reading]:
            yield from sign_off_lines(unread)
            yield ""
    yield from _advice_on_broken(survey.findings)
    if survey.uncollected:
        yield not_collected(survey.uncollected)
    yield _closing_line(survey.findings, fix=fix)


def _link_line(finding: SiteFinding) -> str:
    """The line that gives a link's place and status, and its new address if it has moved."""
    line = f"{finding.file}:{finding.link.line}: {finding.citation.status} {finding.link.written}"
    return f"{line} -> {finding.new_url}" if finding.new_url else line


def _upstream_part(finding: SiteFinding) -> str:
    """What a link's line says of upstream."""
    if finding.citation.is_broken:
        return ""
    said = f" upstream: {finding.state}"
    if finding.verdict.reason:
        return f"{said}: {finding.verdict.reason}"
    if finding.state in ("changed nearby", "comments only"):
        return said + finding.latest_commit()
    return said


def _advice_on_broken(findings: Sequence[SiteFinding]) -> Iterator[str]:
    """What to do about links that `--fix` cannot mend, if there are any."""
    if any(each.citation.is_broken and not each.new_url for each in findings):
        yield _CITE_ANEW


def _closing_line(findings: Sequence[SiteFinding], *, fix: bool) -> str:
    """How many citations are in each state upstream, and how many the book no longer holds."""
    if not findings:
        return "No links to the book were found."
    parts = []
    if held := [each for each in findings if not each.citation.is_broken]:
        parts.append(f"{tally(held)} upstream")
    if broken := [each for each in findings if each.citation.is_broken]:
        parts.append(f"{_by_status(broken)} in the book")
    return f"{counted(len(findings), 'link')}: {'; '.join(parts)}.{_about_fix(findings, fix=fix)}"


def _by_status(findings: Sequence[SiteFinding]) -> str:
    """How many links have each status, as in `2 ok, 1 moved`."""
    counts = Counter[str](each.citation.status for each in findings)
    return ", ".join(f"{counts[status]} {status}" for status in _LINK_STATUSES if counts[status])


def _about_fix(findings: Sequence[SiteFinding], *, fix: bool) -> str:
    """A sentence, behind a space, on the links that `--fix` rewrites. Empty if there are none."""
    statuses = {each.citation.status for each in findings if each.new_url}
    if not statuses:
        return ""
    kind = "moved links" if statuses == {"moved"} else "links with an arrow"
    return f" The {kind} were rewritten." if fix else f" --fix rewrites the {kind}."
