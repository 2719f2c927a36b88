"""What the whole file tells about a located excerpt."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from seedbook.golang.outline import Import
from seedbook.golang.packages import packages_by_name
from seedbook.golang.wholefile import GoFile, read_go_file
from seedbook.model import FileFacts, LineRange
from seedbook.origins.checkout import Checkout
from seedbook.origins.index import Match
from seedbook.progress import with_progress

_QUALIFIER = re.compile(r"(?<![\w.])(\w+)\.\w|\.\.\.(\w+)\.\w")


def facts_of(matches: Iterable[Match], checkout: Checkout) -> dict[Match, FileFacts]:
    """For those of the matches that are in Go files."""
    by_path = defaultdict(list)
    for match in matches:
        if match.path.endswith(".go"):
            by_path[match.path].append(match)
    facts: dict[Match, FileFacts] = {}
    files = zip(by_path.values(), checkout.texts(by_path), strict=True)
    for held, text in with_progress(files, "Reading declarations", len(by_path)):
        file, lines = read_go_file(text), text.split("\n")
        facts |= {match: _facts(file, lines, match.lines) for match in held}
    return facts


def _facts(file: GoFile, lines: Sequence[str], place: LineRange) -> FileFacts:
    first, last = place
    packages = packages_by_name(Import(path, 0, alias) for alias, path in file.imports)
    used = {plain or variadic for plain, variadic in _QUALIFIER.findall("\n".join(lines[first - 1 : last]))}
    imports = tuple((name, packages[name]) for name in sorted(used & packages.keys()))
    return FileFacts(file.opening_at(first), file.enclosing(first), imports)
