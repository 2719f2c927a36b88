"""Works ahead on other cores, while this process uses the results in order."""

import multiprocessing
import os
import pickle
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import ExitStack, suppress
from typing import TypeVar

from seedbook.base.core.problems import SeedbookError

Item = TypeVar("Item")
Result = TypeVar("Result")

_FEWEST_BATCHES = 4
_WORKERS = 2  # more would wait for this process, and each takes memory
_BATCHES_PER_FORK = 64  # a worker copies the memory that it touches, so a fresh one now and then keeps the total down
_job: Callable[[int], bool]
"""In a worker, what it was forked to do with each batch's number."""


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item], batch: int) -> Iterator[Result]:
    """Like `map`. Workers are forked, so that they start at once, which is safe only on Linux and with one thread."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1 and (os.cpu_count() or 1) > 1
    if not can_fork or len(items) < _FEWEST_BATCHES * batch:
        yield from map(work, items)
        return
    batches = [items[start : start + batch] for start in range(0, len(items), batch)]
    try:
        for start in range(0, len(batches), _BATCHES_PER_FORK):
            yield from _forked(work, batches[start : start + _BATCHES_PER_FORK])
    except BrokenExecutor:
        raise SeedbookError("a worker of the build was killed, perhaps for lack of memory; build again") from None


def _forked(work: Callable[[Item], Result], batches: Sequence[Sequence[Item]]) -> Iterator[Result]:
    """Results come back in nameless files: the pool would wait for ever for the rest of a killed worker's message."""
    with ExitStack() as stack:
        files = [stack.enter_context(tempfile.TemporaryFile(buffering=0)) for _ in batches]

        def job(number: int) -> bool:
            results = pickle.dumps(list(map(work, batches[number])))
            with suppress(OSError):
                return files[number].write(results) == len(results)
            return False

        pool = ProcessPoolExecutor(_WORKERS, multiprocessing.get_context("fork"), _start_worker, (job,))
        stack.callback(pool.shutdown, cancel_futures=True)
        for batch, file, had_room in zip(batches, files, pool.map(_do_job, range(len(batches))), strict=True):
            with file:
                file.seek(0)
                yield from pickle.loads(file.read()) if had_room else map(work, batch)


def _start_worker(job: Callable[[int], bool]) -> None:
    """Readies a forked process to run this job, and to end with its parent."""
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # an interrupt is the parent's to handle
    os.nice(5)  # the parent has the longest way to go, so it gets a core to itself
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Waits until the parent process has gone, and then ends this one."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _do_job(number: int) -> bool:
    """In a worker, does the batch with this number. False if its results could not all be written."""
    return _job(number)
