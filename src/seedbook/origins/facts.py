"""What the whole file tells about a located excerpt."""

from collections import defaultdict
from collections.abc import Iterable

from seedbook.core.model import FileFacts, LineRange
from seedbook.core.progress import with_progress
from seedbook.golang.packages import packages_by_name
from seedbook.golang.scope import references
from seedbook.golang.wholefile import GoFile
from seedbook.origins.checkout import Checkout
from seedbook.origins.index import Match


def facts_of(matches: Iterable[Match], checkout: Checkout) -> dict[Match, FileFacts]:
    """For those of the matches that are in Go files."""
    by_path = defaultdict(list)
    for match in matches:
        if match.path.endswith(".go"):
            by_path[match.path].append(match)
    facts: dict[Match, FileFacts] = {}
    files = zip(by_path.values(), checkout.texts(by_path), strict=True)
    for held, text in with_progress(files, "Reading declarations", len(by_path)):
        file = GoFile(text.split("\n"))
        facts |= {match: _facts(file, match.lines) for match in held}
    return facts


def _facts(file: GoFile, place: LineRange) -> FileFacts:
    first, last = place
    packages = packages_by_name(file.imports)
    # Read from the start of the declaration, whose variables may hide a package.
    skipped = (file.extent_at(first) or place)[0] - 1
    found = references(file.code[skipped:last], {name: name for name in packages})
    names = {each.package for each in found if each.package and skipped + each.line >= first}
    around = file.declaration_at(first)
    enclosing = around.label if around and around.line < first else None
    return FileFacts(file.opening_at(first), enclosing, tuple((name, packages[name]) for name in sorted(names)))
