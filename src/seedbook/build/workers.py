"""Works ahead on other cores, while this process uses the results in order."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_BATCHES = 4
_WORKERS = 2  # more would wait for this process, and each takes memory
_ITEMS_PER_FORK = 4000  # a worker copies the memory that it touches, so a fresh one now and then keeps the total down
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def mapped_ahead(work: Callable[[Item], Result], items: Sequence[Item], batch: int) -> Iterator[Result]:
    """Like `map`. Workers are forked, so that they start at once, which is safe only on Linux and with one thread."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and (os.cpu_count() or 1) > 1
    if not can_fork or len(items) < _FEWEST_BATCHES * batch:
        yield from map(work, items)
        return
    for start in range(0, len(items), _ITEMS_PER_FORK):
        with multiprocessing.get_context("fork").Pool(_WORKERS, _start_worker, (work, items)) as pool:
            yield from pool.imap(_work_on, range(len(items))[start : start + _ITEMS_PER_FORK], chunksize=batch)


def _start_worker(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = work, items
    # An interrupt is the parent's to handle, and if the parent is killed there is no one to tell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def _work_on(index: int) -> Any:  # noqa: ANN401
    work, items = _inherited
    return work(items[index])
