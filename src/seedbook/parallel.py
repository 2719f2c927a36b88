"""Works ahead on spare cores, while this process uses the results in order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_ITEMS = 16
_MOST_WORKERS = 2
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


@contextmanager
def mapped_ahead(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Iterator[Result]]:
    """Like `map`. Workers are forked, so that they start at once, which is safe only on Linux and with one thread."""
    workers = min((os.cpu_count() or 1) - 1, _MOST_WORKERS)
    if sys.platform != "linux" or threading.active_count() > 1 or not workers or len(items) < _FEWEST_ITEMS:
        yield map(work, items)
        return
    with multiprocessing.get_context("fork").Pool(workers, _start_worker, (work, items)) as pool:
        yield pool.imap(_work_on, range(len(items)), chunksize=4)


def _start_worker(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = work, items
    # An interrupt is the parent's to handle, and if the parent is killed there is no one to tell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def _work_on(index: int) -> Any:  # noqa: ANN401
    work, items = _inherited
    return work(items[index])
