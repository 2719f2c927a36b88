"""Reading text as people save it, and writing files that are never seen half-written."""

import math
import os
import shutil
from pathlib import Path

import charset_normalizer

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""In order of preference. UTF-16 needs its BOM."""


def decode(data: bytes) -> tuple[str, str] | None:
    """The text without its BOM, and the encoding's name; None if the bytes are not text."""
    # The library's own ranking judges by how much a reading looks like prose, and so turns a short `// ©` into `// Â©`.
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding), default=None)
    return None if match is None else (str(match), match.encoding)


def write_atomically(path: Path, data: bytes) -> None:
    target = path.resolve()
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(data)
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
