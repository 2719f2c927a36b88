"""The pages of excerpts that have left the book. They say what happened, and a script takes the reader on."""

import json
from collections.abc import Iterator, Sequence

from seedbook.annotate.model import AnnotatedSeed
from seedbook.core.urls import Urls
from seedbook.links.fates import fates_of
from seedbook.render.page import Page, template
from seedbook.store.lock import Lock


def forwarding_pages(lock: Lock, seeds: Sequence[AnnotatedSeed], urls: Urls) -> Iterator[Page]:
    """The lock must be up to date with the seeds."""
    if not any(entry.former for entry in lock.entries):
        return
    seed_titles = {seed.seed.name: seed.title for seed in seeds}
    titles = {shown.excerpt.id: shown.title for seed in reversed(seeds) for shown in reversed(seed.excerpts)}
    for id_, fate in sorted(fates_of(lock).items()):
        if not fate.entry.former:
            continue
        if fate.successors:
            title, description = "This excerpt has changed", f"It is continued by {titles[fate.successors[0]]}."
        else:
            title, description = "This excerpt is gone", "It was removed from the book, and nothing took its place."
        route = {"id": id_, "length": len(fate.entry.hashes), "successors": fate.successors, "runs": fate.runs}
        body = template("forwarding.html").render(
            title=title,
            fate=fate,
            route=json.dumps(route, separators=(",", ":")),
            titles=titles,
            seed_title=seed_titles.get(fate.entry.seed),
            urls=urls,
        )
        yield Page(f"e/{id_}/", title, description, body)
