"""Which package a name stands for, and where its documentation is."""

import re
from collections.abc import Iterable

from seedbook.base.golang.declarations import Import

_STANDARD_ROOTS = re.compile(
    "archive|bufio|bytes|cmp|compress|container|context|crypto|database|debug|embed|encoding|errors|expvar|flag|fmt"
    "|go|hash|html|image|index|io|iter|log|maps|math|mime|net|os|path|plugin|reflect|regexp|runtime|slices"
    "|sort|strconv|strings|structs|sync|syscall|testing|text|time|unicode|unique|unsafe|weak"
)
_IMPORT_PATH = re.compile(r"[a-z0-9][a-z0-9.-]*(?:/\w[\w.~+-]*)*", re.ASCII)
_CONVENTIONAL_NAME = re.compile(r"(?:go-)?(\w+)")
"""goimports' guess: `go-isatty` is isatty, and `kafka-go` and `yaml.v3` are kafka and yaml."""
_MAJOR_VERSION = re.compile(r"v(?:[2-9]|[1-9]\d+)")


def documentation_url(path: str) -> str | None:
    """The package's page on pkg.go.dev. None if that cannot know it, as with `C`, `./local` or `internal/store`."""
    root = path.partition("/")[0]
    known = _IMPORT_PATH.fullmatch(path) and ("." in root or _STANDARD_ROOTS.fullmatch(root))
    return f"https://pkg.go.dev/{path}" if known else None


def is_vendored(path: str) -> bool:
    """Whether a file is a copy from another module."""
    return "/vendor/" in f"/{path}"


def _default_names(path: str) -> list[str]:
    """What an import with no alias may be called. `klog/v2` is klog but `autoscaling/v2` is v2: only use tells."""
    *parents, last = path.split("/")
    elements = [parents[-1], last] if parents and _MAJOR_VERSION.fullmatch(last) else [last]
    return [match[1] for match in map(_CONVENTIONAL_NAME.match, elements) if match]


def shown_name(spec: Import) -> str:
    """What the importing file most likely calls the package."""
    if spec.alias and spec.alias not in ("_", "."):
        return spec.alias
    return next(iter(_default_names(spec.path)), spec.path.rpartition("/")[2])


def packages_by_name(imports: Iterable[Import]) -> dict[str, str]:
    """The path behind each qualifier. An alias settles it; a name that two imports may have settles nothing."""
    guessed: dict[str, set[str]] = {}
    aliased = {}
    for spec in imports:
        if spec.alias:
            aliased[spec.alias] = spec.path
        else:
            for name in _default_names(spec.path):
                guessed.setdefault(name, set()).add(spec.path)
    return {name: paths.pop() for name, paths in guessed.items() if len(paths) == 1} | aliased
