"""A site in a scratch folder, driven as a user would drive it."""

import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from fork_server import run_forked

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def run(*command, cwd=None, status=0):
    """Run a program of this environment, and check its exit status unless that is None.

    `"seedbook"` runs in a fork, which is quick. `BIN / "seedbook"` starts a process of its own.
    """
    program, *arguments = map(str, command)
    if program == "seedbook" and "PYTHONIOENCODING" not in os.environ:  # Python reads that only as it starts
        done = run_forked(arguments, Path(cwd or ".").absolute())
    else:
        done = subprocess.run([BIN / program, *arguments], cwd=cwd, capture_output=True, encoding="utf-8", check=False)
    assert "Traceback" not in done.stderr, done.stderr
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


class Site:
    def __init__(self, root):
        self.root = root

    def write(self, files):
        """Write text or bytes to paths under the root; None deletes."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        return self

    def seedbook(self, *arguments, status=0):
        return run("seedbook", *arguments, cwd=self.root, status=status)

    def build(self, *flags):
        self.seedbook("build", *flags)
        return self

    def excerpts(self):
        return json.loads((self.root / "site/book/excerpts.json").read_text("utf-8"))


def new_site(root, seeds=None):
    run("seedbook", "init", root)
    return Site(root).write({f"seeds/{name}": content for name, content in (seeds or {}).items()})


class StaticHost(SimpleHTTPRequestHandler):
    """Serves a folder under a prefix, and its 404.html for anything else, as GitHub Pages does."""

    def __init__(self, *arguments, prefix, **options):
        self.prefix = prefix
        super().__init__(*arguments, **options)

    def translate_path(self, path):
        inside = path.startswith(self.prefix)
        return super().translate_path("/" + path.removeprefix(self.prefix) if inside else "/outside-the-site")

    def send_error(self, code, message=None, explain=None):
        body = (Path(self.directory) / "404.html").read_bytes()
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def hosted(folder, prefix="/"):
    """The URL, with its closing slash, at which a folder is served on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=str(folder), prefix=prefix)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            server.shutdown()
