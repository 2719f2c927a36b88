"""A running preview."""

import signal
import subprocess
from contextlib import contextmanager

from scripts.serving import free_address, wait_for


@contextmanager
def preview(program, root, *paths):
    """The URL that `program serve` listens at, and the file that its log goes to."""
    address = free_address()
    log = root.parent / "preview.log"
    with log.open("w") as stream:
        server = subprocess.Popen([program, "serve", *paths, "-a", address], cwd=root, stdout=stream, stderr=stream)
        try:
            wait_for(f"http://{address}/", "")
            yield f"http://{address}/", log
        finally:
            server.send_signal(signal.SIGTERM)
            server.wait()
    assert "Traceback" not in log.read_text()
