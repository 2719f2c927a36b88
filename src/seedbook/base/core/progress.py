"""A progress bar for long work, on a terminal only."""

import sys
import time
from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

Item = TypeVar("Item")

_REDRAW_SECONDS = 0.1


def with_progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """The items, with a bar that says what is being done with them."""
    return _tracked(items, doing, total or length_hint(items) or None) if sys.stderr.isatty() else items


def _tracked(items: Iterable[Item], doing: str, total: int | None) -> Iterator[Item]:
    """Redraws without a thread, because workers are forked meanwhile."""
    # Imported late: loading Rich takes a noticeable part of a small build.
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False) as bar:
        task, drawn = bar.add_task(doing, total=total), time.monotonic()
        for done, item in enumerate(items):
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                bar.update(task, completed=done, refresh=True)
                drawn = time.monotonic()
            yield item
