"""Explanations of idioms: seedbook's own, and those that a site adds."""

import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import yaml

from seedbook.base.core.files import decode
from seedbook.base.core.problems import SeedbookError, describe
from seedbook.base.core.tokens import COMMENT, STRING, TokenLine
from seedbook.seeds.annotate.model import Idiom

_PLACES = {"code": None, "comment": COMMENT, "string": STRING}
_REQUIRED = ("name", "pattern", "text")
_OPTIONAL = ("in", "kind", "basic")
_MOST_SECONDS = 2
"""Of processor time, for one pattern on one excerpt."""


@dataclass(frozen=True)
class GlossaryEntry:
    """An idiom, and how to recognise it."""

    name: str
    pattern: re.Pattern[str]
    text: str
    place: str
    """Where the match must start: in `code`, a `comment` or a `string`."""
    kind: str | None
    """The kind of every excerpt that it matches."""
    basic: bool = False
    """Whether it explains basic Go, which a page shows only on demand."""
    file: Path | None = None
    """The site's own glossary, if it is from there."""


Glossary = tuple[GlossaryEntry, ...]


def load_glossary(extension: Path | None = None) -> Glossary:
    """seedbook's entries and those of this file, which replace any of the same name. Raises SeedbookError."""
    entries = _read(Path(__file__).with_name("glossary.yml"))
    entries += tuple(replace(entry, file=extension) for entry in _read(extension)) if extension else ()
    return tuple({entry.name: entry for entry in entries}.values())


def _read(path: Path) -> Glossary:
    """The entries of a glossary's file. A faulty one is an error that names it by its number."""
    decoded = decode(path.read_bytes())
    try:
        records = yaml.load(decoded[0], yaml.BaseLoader) or [] if decoded else None
    except yaml.YAMLError as error:
        raise SeedbookError(describe(path, f"not valid YAML: {' '.join(str(error).split())}")) from error
    except RecursionError:
        records = None
    if not isinstance(records, list):
        raise SeedbookError(describe(path, "a glossary is a YAML list of entries, each with name, pattern and text"))
    entries = []
    for number, record in enumerate(records, 1):
        try:
            entries.append(_entry(record))
        except (ValueError, OverflowError, RecursionError, re.error) as error:
            cause = error if isinstance(error, ValueError) else f"its pattern is no regular expression: {error}"
            raise SeedbookError(describe(path, f"entry {number}: {cause}")) from error
    return tuple(entries)


def _entry(record: object) -> GlossaryEntry:
    """A glossary's entry, made of its YAML mapping. Raises ValueError with the cause if that is faulty."""
    if not isinstance(record, dict) or not all(isinstance(value, str) for value in record.values()):
        raise ValueError("expected name, pattern and text, each with a string")
    if unknown := [key for key in record if key not in _REQUIRED + _OPTIONAL]:
        raise ValueError(f"unknown key `{unknown[0]}`; the keys are {', '.join(_REQUIRED + _OPTIONAL)}")
    if missing := [key for key in _REQUIRED if key not in record]:
        raise ValueError(f"`{missing[0]}` is missing")
    if (place := record.get("in", "code")) not in _PLACES:
        raise ValueError(f"`in` is `{place}`; use one of {', '.join(_PLACES)}")
    if (basic := record.get("basic", "false")) not in ("true", "false"):
        raise ValueError(f"`basic` is `{basic}`; use true or false")
    pattern = re.compile(record["pattern"], re.MULTILINE)
    return GlossaryEntry(record["name"], pattern, record["text"], place, record.get("kind"), basic == "true")


def idioms_in(text: str, tokens: tuple[TokenLine, ...], glossary: Glossary) -> Iterator[Idiom]:
    """Each entry at its first use. Raises SeedbookError if a site's own pattern stalls."""
    kinds = ""
    for entry in glossary:
        if not (entry.text or entry.kind) or not (entry.file or entry.pattern.search(text)):
            continue
        with _time_limit(entry):
            matches = list(entry.pattern.finditer(text))
        for match in matches:
            kinds = kinds or "\n".join("".join([kind * len(part) for kind, part in line]) for line in tokens) + "\n"
            kind = kinds[match.start()]
            if _PLACES[entry.place] == (kind if kind in (COMMENT, STRING) else None):
                first = text.count("\n", 0, match.start()) + 1
                lines = first, first + match[0].rstrip().count("\n")
                yield Idiom(entry.name, entry.text, lines, entry.kind, entry.basic)
                break


@contextmanager
def _time_limit(entry: GlossaryEntry) -> Iterator[None]:
    """Stops a site's own pattern that takes too long. Only a signal can, which rules out Windows and other threads."""
    if not (entry.file and hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()):
        yield
        return

    def stop(*_: object) -> None:
        cause = f"its pattern takes over {_MOST_SECONDS} s on one excerpt; avoid nested repeats such as (a+)+"
        raise SeedbookError(describe(entry.file or "", f"entry “{entry.name}”: {cause}"))

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
