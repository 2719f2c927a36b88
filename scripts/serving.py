"""Finds a local server a port, and waits for its pages."""

import socket
import sys
import time
from urllib.error import URLError
from urllib.request import urlopen

PATIENCE = 120
"""Seconds."""


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def wait_for(url: str, text: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            with urlopen(url, timeout=PATIENCE) as response:
                if text in response.read().decode():
                    return
        except URLError:
            pass
        time.sleep(0.05)
    sys.exit(f"{url} never showed {text!r}")
