"""Names the links that `add --cited` passes over because they lead to a whole file, and to no lines of it."""

import os
import re
from collections.abc import Iterable
from html import unescape

from seedbook.base.core.file_links import parse_file_link
from seedbook.base.core.files import is_markdown
from seedbook.base.core.problems import Problems
from seedbook.base.core.project import DocPage
from seedbook.base.git.checkout import Checkout
from seedbook.history.citations.gfm import gfm_html
from seedbook.history.citations.resolver import Resolver, Target
from seedbook.site.publish.folders import text_of

_HREF = re.compile(r'<a\s[^>]*?\bhref="([^"]*)"')


def note_whole_files(pages: Iterable[DocPage], checkout: Checkout, problems: Problems) -> None:
    """Adds a notice for each link to a whole text file of this repository, other than a document."""
    resolver = Resolver([checkout])
    for page in pages:
        # The site's own Markdown differs from GitHub's in little that makes a link.
        addresses = map(unescape, _HREF.findall(gfm_html(text_of(page.path))))
        for address in dict.fromkeys(addresses):
            link = parse_file_link(address)
            if not link or link.lines or is_markdown(link.tail):
                continue
            target = resolver.resolve(link, page.path)
            if isinstance(target, Target) and _is_text(target):
                cause = f"left out {address}: it leads to a whole file; to cite it, add its lines, as in #L1-L20"
                problems.notice(os.path.relpath(page.path), cause)


def _is_text(target: Target) -> bool:
    """Whether the file that a link names exists, and is text other than an image."""
    file = target.checkout.at(target.commit).file(target.path)
    return bool(file and file.text) and not target.path.endswith(".svg")
