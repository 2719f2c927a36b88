"""Works ahead on other cores, while this process uses the results in order."""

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

_FEWEST_BATCHES = 4
_WORKERS = 2  # more would wait for this process, and each takes memory
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


@contextmanager
def mapped_ahead(work: Callable[[Item], Result], items: Sequence[Item], batch: int) -> Iterator[Iterator[Result]]:
    """Like `map`. Workers are forked, so that they start at once, which is safe only on Linux and with one thread."""
    cores = os.cpu_count() or 1
    if sys.platform != "linux" or threading.active_count() > 1 or cores == 1 or len(items) < _FEWEST_BATCHES * batch:
        yield map(work, items)
        return
    with multiprocessing.get_context("fork").Pool(_WORKERS, _start_worker, (work, items)) as pool:
        yield pool.imap(_work_on, range(len(items)), chunksize=batch)


def _start_worker(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = work, items
    # An interrupt is the parent's to handle, and if the parent is killed there is no one to tell.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def _work_on(index: int) -> Any:  # noqa: ANN401
    work, items = _inherited
    return work(items[index])
