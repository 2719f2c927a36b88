"""Reading text as people save it, and writing files that are never seen half-written."""

import os
import shutil
from pathlib import Path

import charset_normalizer


def decode(data: bytes) -> tuple[str, str] | None:
    """The text without its BOM, and the encoding's name; None if the bytes are not text."""
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best()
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
