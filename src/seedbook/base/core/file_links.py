"""Reads a link to a file on GitHub, GitLab, Gitea or Bitbucket, by its shape and not its host; or a relative one."""

import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from seedbook.base.core.origin import LineRange

RefKind = Literal["commit", "branch", "tag"]

_KINDS: dict[str, RefKind] = {
    "commit": "commit",
    "branch": "branch",
    "refs/heads": "branch",
    "tag": "tag",
    "refs/tags": "tag",
}
_FILE_URLS = (
    re.compile(r"(?P<repo>/.+?)/-/(?:blob|blame|tree)/(?:(?P<kind>refs/heads|refs/tags)/)?(?P<tail>[^/]+/.+)"),
    re.compile(
        r"(?P<repo>(?:/[^/]+){2,}?)/(?:blob|blame|tree|annotate|src)/"
        r"(?:(?:(?<=/src/)|(?<=/blame/)|(?=refs/))(?P<kind>commit|branch|tag|refs/heads|refs/tags)/)?(?P<tail>[^/]+/.+)"
    ),
)
_BITBUCKET_SERVER = re.compile(r"(?P<repo>.*?/(?:projects|users)/[^/]+/repos/[^/]+)/browse/(?P<path>.+)")
_REF = re.compile(r"(?:(refs/heads|refs/tags)/)?(.+)", re.DOTALL)
_NUMBERS = r"(\d{1,9})(?:C\d+)?(?:[-:]L?(\d{1,9})(?:C\d+)?)?"
_HASH = re.compile(r"[0-9a-f]{4,64}")


class FileLink(NamedTuple):
    """What a link says of a file."""

    repo: str | None
    """None for a relative path."""
    tail: str
    """The revision and the path, or that relative path. Only a repository can tell where a branch's name ends."""
    lines: LineRange | None
    kind: RefKind | None = None
    """What the revision is, where the link says."""

    def readings(self) -> Iterator[tuple[str, str]]:
        """Each revision and path that it may mean, from the shortest revision."""
        parts = self.tail.split("/")
        return (("/".join(parts[:cut]), "/".join(parts[cut:])) for cut in range(1, len(parts)))

    @property
    def hash(self) -> str | None:
        """Its revision, if that may be a commit's hash."""
        revision = self.tail.partition("/")[0].lower()
        return revision if self.repo and self.kind in (None, "commit") and _HASH.fullmatch(revision) else None


def parse_file_link(address: str) -> FileLink | None:
    """What an address says, if it has the form of a link to a file."""
    if url := split_url(f"https://{address}" if address.startswith("www.") else address):
        return _on_a_forge(url) if url.scheme in ("http", "https") else None
    path, _, fragment = address.partition("#")
    path = unquote(path.partition("?")[0])
    is_relative = path and not re.match(r"[a-zA-Z][\w+.-]*:|//", address) and not path.endswith("/")
    return FileLink(None, path, lines_in(fragment)) if is_relative else None


def pinned_address(address: str, branch: str, commit: str) -> str:
    """A link to a file on a branch, with the commit in that branch's place. All else keeps its spelling."""
    start = re.match(r"(?:[^/]*//)?[^/]*", address)
    assert start
    path = re.split("[?#]", address[start.end() :])[0]
    if _BITBUCKET_SERVER.fullmatch(path):
        pinned, count = re.subn(r"(?<=[?&;]at=)[^&#]*", commit, address, count=1)
        return (
            pinned
            if count
            else re.sub(r"\?|(?=#)", lambda mark: f"?at={commit}{'&' * bool(mark[0])}", address, count=1)
        )
    file = next(filter(None, (form.fullmatch(path) for form in _FILE_URLS)))
    parts = file["tail"].split("/")
    cut = next((cut for cut in range(1, len(parts)) if unquote("/".join(parts[:cut])) == branch), branch.count("/") + 1)
    head = path[: file.start("kind" if file["kind"] else "tail")] + "commit/" * (file["kind"] == "branch")
    return address.replace(path, "/".join([head + commit, *parts[cut:]]), 1)


def split_url(text: str) -> SplitResult | None:
    """The parts of a URL that has a host, less its user and password."""
    try:
        url = urlsplit(text)
        host, _ = url.hostname, url.port
    except ValueError:
        return None
    return url._replace(netloc=url.netloc.rpartition("@")[2].lower()) if host else None


def lines_in(fragment: str, prefix: str = "L{1,2}|lines-") -> LineRange | None:
    """The lines that a URL's fragment names."""
    match = re.fullmatch(f"(?:{prefix}){_NUMBERS}", fragment)
    return match and line_range(*match.groups())


def line_range(first: str, last: str | None) -> LineRange | None:
    """The lines between two numbers, in either order. None if one is 0."""
    low, high = sorted((int(first), int(last or first)))
    return (low, high) if low else None


def _on_a_forge(url: SplitResult) -> FileLink | None:
    host = f"{url.scheme}://{url.netloc}"
    if file := _BITBUCKET_SERVER.fullmatch(url.path):
        ref = _REF.fullmatch(parse_qs(url.query).get("at", ["HEAD"])[0])
        assert ref
        tail = f"{ref[2]}/{unquote(file['path'])}"
        return FileLink(host + file["repo"], tail, lines_in(url.fragment, ""), _KINDS.get(ref[1]))
    if file := next(filter(None, (form.fullmatch(url.path) for form in _FILE_URLS)), None):
        # Bitbucket once put the file's name before its lines.
        by_name = lines_in(url.fragment, f"{re.escape(posixpath.basename(url.path))}-")
        tail = re.sub("/+", "/", unquote(file["tail"]))
        return FileLink(host + file["repo"], tail, lines_in(url.fragment) or by_name, _KINDS.get(file["kind"]))
    return None
