"""A static host on loopback for search.py: it gzips, counts what it sends, and can be a slow line.

The slowing is done here, not in the browser, so that it holds for the engines' workers too.
"""

import gzip
import mimetypes
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

BYTES_PER_SECOND = 10_000_000 / 8
ROUND_TRIP = 0.040
PACKET = 8192


@cache
def encoded(path: Path) -> tuple[bytes, str]:
    plain = path.read_bytes()
    packed = gzip.compress(plain, 6)
    return (packed, "gzip") if len(packed) < len(plain) else (plain, "identity")


class Host(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, folder: Path) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.folder = folder
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.slow = False
        self.sent: list[tuple[str, int]] = []
        self._line = threading.Lock()
        self._free_at = 0.0

    def wait_for_line(self, size: int) -> None:
        """All connections share the one line."""
        with self._line:
            self._free_at = done = max(self._free_at, time.monotonic()) + size / BYTES_PER_SECOND
        time.sleep(max(0, done - time.monotonic()))


class Handler(BaseHTTPRequestHandler):
    server: Host
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):
            super().handle()

    def do_GET(self) -> None:
        name = urlsplit(self.path).path.lstrip("/")
        path = self.server.folder / name
        if not path.is_file():
            self.send_error(404)
            return
        body, encoding = encoded(path)
        self.server.sent.append((name, len(body)))
        if self.server.slow:
            time.sleep(ROUND_TRIP)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Encoding", encoding)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        # Only an isolated page may measure its memory.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        self.end_headers()
        for start in range(0, len(body), PACKET):
            packet = body[start : start + PACKET]
            if self.server.slow:
                self.server.wait_for_line(len(packet))
            self.wfile.write(packet)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def hosting(folder: Path) -> Iterator[Host]:
    with Host(folder) as host:
        threading.Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()
