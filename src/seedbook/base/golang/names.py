"""What each name in some lines of Go stands for, as the compiler's own type checker sees it.

The work is done by the Go program in resolver/, which asks for the files that it needs as it goes. It only reads them:
none of their code runs, and nothing is downloaded.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Protocol

import msgspec

from seedbook.base.core.origin import LineRange
from seedbook.base.core.upstream import Name
from seedbook.base.golang.masking import LITERAL

_RESOLVER = Path(__file__).with_name("resolver")
_SETTINGS = {
    "GOTOOLCHAIN": "local",
    "GOPROXY": "off",
    "GOENV": "off",
    "GOWORK": "off",
    "GO111MODULE": "on",
    "CGO_ENABLED": "0",
    "GOFLAGS": "-buildvcs=false",
    "GOOS": "",
    "GOARCH": "",
}
_COMPILING = "Compiling the program that resolves names in Go code. This happens once, and can take a minute."
_BYTES = re.compile(r"(?<=\])(byte|uint8|rune)\{[^{}]+\}?")
_QUOTE_TO_END = re.compile(r'["`].*')

FileLines = tuple[str, LineRange]
"""A file's path, and lines of it."""


class GoUnavailable(Exception):
    """Go is missing or failed. The argument says which."""


class Files(Protocol):
    """The repository that holds the code."""

    name: str
    """Such as `github.com/acme/retry`, for commits that have no go.mod to say it."""

    def listing(self, commit: str, folder: str) -> Mapping[str, str]:
        """The blob of each file in a folder, by its name."""

    def modules(self, commit: str) -> Mapping[str, str]:
        """The blob of each go.mod, by its path."""

    def text(self, blob: str) -> str:
        """A blob's text."""


class _Message(msgspec.Struct):
    """What the resolver says: it asks for a folder's listing or for blobs, or it gives one commit's names."""

    folder: str | None = None
    blobs: list[str] | None = None
    names: list[tuple[Name, ...] | None] = []


def without_values(signature: str) -> str:
    """The signature with `"…"` for each string and struct tag, and without listed bytes: any may be a secret."""

    def emptied(literal: re.Match[str]) -> str:
        if literal[0].startswith("//"):
            # A signature's lines were joined, so nothing tells where this comment ended.
            return _QUOTE_TO_END.sub("…", literal[0])
        return '"…"' if literal[0][0] in '"`' else literal[0]

    return _BYTES.sub(r"\1{…}", LITERAL.sub(emptied, signature))


def resolve_names(places: Mapping[str, Sequence[FileLines]], files: Files) -> Iterator[list[tuple[Name, ...] | None]]:
    """For each commit, the names in each of its places; None for a place that could not be checked."""
    if not (go := shutil.which("go")):
        raise GoUnavailable("Go is not on the PATH")
    environment = os.environ | _SETTINGS
    plan = subprocess.run([go, "run", "-n", "."], cwd=_RESOLVER, env=environment, capture_output=True, check=False)
    if b" -p main " in plan.stderr:
        print(_COMPILING, file=sys.stderr)
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            [go, "run", "."], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, cwd=_RESOLVER, env=environment
        )
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError, msgspec.DecodeError), process:
            for commit, wanted in places.items():
                yield _resolve_commit(process.stdin, process.stdout, commit, wanted, files)
            return
        log.seek(0)
        raise GoUnavailable(f"Go failed ({' '.join(log.read(200).decode(errors='replace').split())})")


def _resolve_commit(
    requests: IO[bytes], answers: IO[bytes], commit: str, places: Sequence[FileLines], files: Files
) -> list[tuple[Name, ...] | None]:
    """Asks the running Go helper for the names in some places, and gives it the files that it asks for."""
    excerpts = [{"path": path, "first": first, "last": last} for path, (first, last) in places]
    reply: object = {"repository": files.name, "modules": files.modules(commit), "excerpts": excerpts}
    while True:
        requests.write(json.dumps(reply).encode() + b"\n")
        requests.flush()
        message = msgspec.json.decode(answers.readline(), type=_Message)
        if message.folder is not None:
            reply = files.listing(commit, message.folder)
        elif message.blobs is not None:
            reply = list(map(files.text, message.blobs))
        else:
            return [
                names and tuple(replace(each, signature=without_values(each.signature)) for each in names)
                for names in message.names
            ]
