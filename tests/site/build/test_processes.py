"""Builds that are killed, or that run at the same time."""

import os
import signal
import subprocess
import sys

import pytest

from seedbook.base.core.files import sole_writer_of

SLOW_WORK = """
import os, time
from seedbook.site.build.workers import parallel_map
from seedbook.base.core.problems import SeedbookError
os.cpu_count = lambda: 2
def work(item):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60)
try:
    list(parallel_map(work, range(8), batch=1))
except SeedbookError as error:
    print(error)
"""
IMPATIENT = """
import runpy, sys
from seedbook.base.core import files
files._PATIENT_SECONDS = 0
sys.argv[1:] = ["generate"]
runpy.run_module("seedbook", run_name="__main__")
"""


@pytest.mark.parametrize("victim", ["worker", "parent"])
def test_no_process_stays_when_one_is_killed(victim):
    with subprocess.Popen([sys.executable, "-c", SLOW_WORK], stdout=subprocess.PIPE, text=True) as parent:
        workers = [int(parent.stdout.readline()) for _ in range(2)]
        os.kill(workers[0] if victim == "worker" else parent.pid, signal.SIGKILL)
        said, _ = parent.communicate(timeout=20)  # this ends only when no process holds the pipe
    assert ("a worker of the build was killed" in said) == (victim == "worker")


def test_a_writer_waits_for_the_other_and_clears_what_a_killed_one_left(site):
    lock = site.write({"seeds/a.txt": "var a int\n"}).root / "seedbook.lock"
    with sole_writer_of(lock):
        site.write({".seedbook.lock.99999.tmp": "half", ".mine.99999.tmp": "whole"})
        build = subprocess.Popen([sys.executable, "-c", IMPATIENT], cwd=site.root, stderr=subprocess.PIPE, text=True)
        assert "waiting for another seedbook" in build.stderr.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            build.wait(timeout=2)
        assert not lock.exists()
    build.communicate()
    assert build.returncode == 0
    assert lock.exists()
    assert [path.name for path in site.root.glob(".*.tmp")] == [".mine.99999.tmp"]


@pytest.mark.parametrize("name", ["seedbook.lock", "docs/review.md", "seedbook.upstream"])
def test_a_link_to_itself_gets_one_line(site, name):
    (site.write({"seeds/a.txt": "var a int\n"}).root / name).symlink_to(name.rpartition("/")[2])
    for command in (["build"], ["check", "--upstream"]):
        [line] = site.seedbook(*command, status=1).stderr.splitlines()
        assert name in line


def test_a_name_that_the_terminal_cannot_show(site, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "\\u65e5" in site.seedbook("init", "日本").stdout
