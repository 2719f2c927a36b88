"""Puts many requests to one git process, which saves starting one for each."""

import subprocess
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from seedbook.base.git.command import start_git


class Dialogue:
    """One git command that reads requests line by line. It starts with the first, and ends with this object."""

    def __init__(self, folder: Path, *arguments: str) -> None:
        self._folder, self._arguments = folder, arguments

    def ask(self, request: str) -> IO[bytes]:
        """Sends a request, and returns the stream that its answer comes on. That is empty if git has given up."""
        assert self._process.stdin and self._process.stdout
        with suppress(BrokenPipeError):
            self._process.stdin.write(f"{request}\n".encode())
            self._process.stdin.flush()
        return self._process.stdout

    def restart(self) -> None:
        """Lets the next request start a new process."""
        del self._process

    @cached_property
    def _process(self) -> "subprocess.Popen[bytes]":
        process = start_git(self._folder, self._arguments, stderr=subprocess.DEVNULL)
        weakref.finalize(self, _end, process)
        return process


def _end(process: "subprocess.Popen[bytes]") -> None:
    """Kills a git process, and waits for it."""
    with suppress(BrokenPipeError), process:
        process.kill()


@contextmanager
def answers_to(requests: Iterable[str], folder: Path, arguments: Sequence[str]) -> Iterator[IO[bytes]]:
    """Runs a git command on many requests at once, and gives its output. Git works ahead while that is read."""
    with start_git(folder, arguments, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        # In a thread, since git stops reading while nobody takes its answers.
        asking = threading.Thread(target=_send, args=(requests, process.stdin))
        asking.start()
        try:
            yield process.stdout
        finally:
            process.kill()
            asking.join()


def _send(requests: Iterable[str], stream: IO[bytes]) -> None:
    """Writes each request as a line, and closes the stream."""
    with suppress(BrokenPipeError), stream:
        stream.write("".join(f"{request}\n" for request in requests).encode())
