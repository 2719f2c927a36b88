"""Runs `seedbook` in forks of one process that has already built a site, since starting costs more than a small build.

A fork has its own folder, environment, output and exit status. It shares imported modules and compiled templates.
"""

import atexit
import gc
import json
import os
import subprocess
import sys
import tempfile
import threading
import traceback
from contextlib import ExitStack
from functools import cache
from pathlib import Path

_one_at_a_time = threading.Lock()


def run_forked(arguments, cwd):
    """As `subprocess.run` with captured text."""
    with _one_at_a_time, tempfile.TemporaryDirectory() as scratch:
        outputs = [f"{scratch}/stdout", f"{scratch}/stderr"]
        server = _server()
        try:
            print(json.dumps([arguments, str(cwd), dict(os.environ), outputs]), file=server.stdin, flush=True)
            status = int(server.stdout.readline())
        except BaseException:
            _server.cache_clear()  # its next answer would be to this request
            raise
        return subprocess.CompletedProcess(arguments, status, *(Path(path).read_text("utf-8") for path in outputs))


@cache
def _server():
    stack = ExitStack()
    atexit.register(stack.close)
    environment = {"PATH": os.defpath, "PYTHONUTF8": "1", "PYTHONPATH": str(Path(__file__).parents[2] / "src")}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return stack.enter_context(subprocess.Popen([sys.executable, "-P", __file__], env=environment, **pipes))


def _share_the_themes_work():
    """Compiles each template once, and lists an installed theme once, without the icons that MkDocs passes over."""
    import jinja2

    compile_anew, list_anew, known = jinja2.Environment.compile, jinja2.FileSystemLoader.list_templates, {}

    def compile_once(environment, source, *rest, **options):
        key = (source, *rest, *options.items(), *environment.extensions, *environment.filters)
        if key not in known:
            known[key] = compile_anew(environment, source, *rest, **options)
        return known[key]

    def list_once(loader):
        if (key := tuple(loader.searchpath)) not in known:
            known[key] = [name for name in list_anew(loader) if not name.startswith(".icons/")]
        return known[key]

    jinja2.Environment.compile, jinja2.FileSystemLoader.list_templates = compile_once, list_once


def _warm_up():
    from click.testing import CliRunner

    from seedbook.cli import main

    _share_the_themes_work()
    with tempfile.TemporaryDirectory() as root:
        CliRunner().invoke(main, ["--help"])  # loads every command
        CliRunner().invoke(main, ["init", root])
        Path(root, "seeds/a.txt").write_text("func warm() {\n\tup()\n}\n")
        Path(root, "seeds/a.txt.notes.md").write_text("## Warm\n\n> up()\n\nA note.\n")
        CliRunner().invoke(main, ["build", "-f", f"{root}/mkdocs.yml"])
    gc.freeze()
    return main


def _be_the_command(main, arguments, cwd, environment, outputs):
    status = 1
    try:
        for descriptor, path in enumerate([os.devnull, *outputs]):
            os.dup2(os.open(path, os.O_RDWR | os.O_CREAT), descriptor)
        os.chdir(cwd)
        os.environ.clear()
        os.environ.update(environment)
        main(arguments, prog_name="seedbook")
    except SystemExit as done:
        status = done.code
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    command = _warm_up()
    for request in sys.stdin:
        if not (child := os.fork()):
            _be_the_command(command, *json.loads(request))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
