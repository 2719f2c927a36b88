"""Runs a Python program for a benchmark, and says what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes


def environment_for(source: Path | None) -> dict[str, str] | None:
    """What makes Python take seedbook from this src/ folder."""
    return os.environ | {"PYTHONPATH": str(source)} if source else None


def measure(
    *arguments: object, cwd: Path | None = None, statuses: tuple[int, ...] = (0,), source: Path | None = None
) -> Cost:
    """Runs Python with these arguments. Any other exit status ends the benchmark."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        process = subprocess.Popen(command, cwd=cwd, env=environment_for(source), stdout=output, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in statuses:
            log.seek(0)
            sys.exit(f"{' '.join(map(str, arguments))} failed:\n{log.read().decode()}")
        output.seek(0)
        return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _RSS_UNIT / 1e6, output.read())
