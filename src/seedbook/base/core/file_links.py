"""Reads and rewrites a link to a file: a relative one, or one to a forge or code browser, known by its shape."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import SplitResult, parse_qs, quote, unquote, urlsplit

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
_GITILES = re.compile(r"(?P<repo>/.+?)/\+(?:show|blame)?/(?:(?P<kind>refs/heads|refs/tags)/)?(?P<tail>[^/]+/.+)")
_CODE_SEARCH = re.compile(
    r"(?P<repo>/.+?)/\+/(?:(?P<kind>refs/heads|refs/tags)/)?(?P<revision>[^:;]+):(?P<path>[^;]+)(?P<settings>.*)"
)
_GO_SITE = re.compile(r"(?:www\.|tip\.)?(?:go\.dev|golang\.org)")
_REF = re.compile(r"(?:(refs/heads|refs/tags)/)?(.+)", re.DOTALL)
_NUMBERS = r"(\d{1,9})(?:C\d+)?(?:[-:]L?(\d{1,9})(?:C\d+)?)?"
_HASH = re.compile(r"[0-9a-f]{4,64}")


class FileLink(NamedTuple):
    """What a link says of a file."""

    repo: str | None
    """The repository's web address, or None for a relative path."""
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
        if url.scheme not in ("http", "https"):
            return None
        return _on_a_code_browser(url) or link_on_a_forge(url)
    path, _, fragment = address.partition("#")
    path = unquote(path.partition("?")[0])
    is_relative = path and not re.match(r"[a-zA-Z][\w+.-]*:|//", address) and not path.endswith("/")
    return FileLink(None, path, lines_in(fragment)) if is_relative else None


def link_on_a_forge(url: SplitResult) -> FileLink | None:
    """What a URL says, if it has the form of a file's page on GitHub, GitLab, Gitea or Bitbucket."""
    host = f"{url.scheme}://{url.netloc}"
    if file := _BITBUCKET_SERVER.fullmatch(url.path):
        ref = _REF.fullmatch(parse_qs(url.query).get("at", ["HEAD"])[0])
        assert ref
        tail = f"{ref[2]}/{unquote(file['path'])}"
        return FileLink(host + file["repo"], tail, lines_in(url.fragment, ""), _KINDS.get(ref[1]))
    if file := _first_match(_FILE_URLS, url.path):
        # Bitbucket once put the file's name before its lines.
        by_name = lines_in(url.fragment, f"{re.escape(posixpath.basename(url.path))}-")
        tail = re.sub("/+", "/", unquote(file["tail"]))
        return FileLink(host + file["repo"], tail, lines_in(url.fragment) or by_name, _KINDS.get(file["kind"]))
    return None


def pinned_address(address: str, branch: str, commit: str) -> str:
    """A link to a file on a branch, with the commit in that branch's place. All else keeps its spelling."""
    path = _url_path(address)
    if _BITBUCKET_SERVER.fullmatch(path):
        return _pinned_on_bitbucket_server(address, commit)
    file = _first_match((_GITILES, *_FILE_URLS), path)
    assert file
    before = path[: file.start("kind" if file["kind"] else "tail")]
    if file["kind"] == "branch":
        before += "commit/"
    parts = file["tail"].split("/")
    # A slash in the branch's name may be written as %2F.
    cuts = (cut for cut in range(1, len(parts)) if unquote("/".join(parts[:cut])) == branch)
    cut = next(cuts, branch.count("/") + 1)
    return address.replace(path, "/".join([before + commit, *parts[cut:]]), 1)


def with_path(address: str, old: str, new: str) -> str:
    """A forge's link to the file `old`, made to name the file `new`."""
    if old == new:
        return address
    path = _url_path(address)
    before = path.rsplit("/", old.count("/") + 1)[0]
    return address.replace(path, f"{before}/{quote(new)}", 1)


def with_lines(address: str, lines: LineRange) -> str:
    """A link to lines, made to name other lines in the same forge's spelling."""
    page, _, fragment = address.partition("#")
    if fragment.startswith("L"):
        prefix, separator = "L", "-L"
    elif fragment[:1].isdigit():
        prefix, separator = "", "-"
    else:
        prefix, separator = "lines-", ":"
    first, last = lines
    return f"{page}#{prefix}{first}" + (f"{separator}{last}" if last != first else "")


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


def _on_a_code_browser(url: SplitResult) -> FileLink | None:
    """What a URL says, if it has the form of a file's page on Gitiles, on Google's Code Search or on go.dev."""
    host = f"{url.scheme}://{url.netloc}"
    if file := _CODE_SEARCH.fullmatch(url.path):
        settings = dict(re.findall(r";(\w+)=([^;]*)", file["settings"]))
        lines = lines_in(settings.get("l", ""), "")
        if "drc" in settings:  # the commit that the page showed
            return FileLink(host + file["repo"], f"{settings['drc']}/{unquote(file['path'])}", lines)
        tail = unquote(f"{file['revision']}/{file['path']}")
        return FileLink(host + file["repo"], tail, lines, _KINDS.get(file["kind"]))
    if file := _GITILES.fullmatch(url.path):
        return FileLink(
            host + file["repo"], unquote(file["tail"]), lines_in(url.fragment, ""), _KINDS.get(file["kind"])
        )
    if _GO_SITE.fullmatch(url.netloc) and url.path.startswith("/src/"):
        # It shows whichever release is the latest, so no clone can say what the link meant.
        return FileLink(f"{host}/src", f"HEAD{unquote(url.path)}", lines_in(url.fragment))
    return None


def _pinned_on_bitbucket_server(address: str, commit: str) -> str:
    """The address with its `at=` parameter set to a commit."""
    if re.search(r"[?&;]at=", address):
        return re.sub(r"(?<=[?&;]at=)[^&#]*", commit, address, count=1)
    if "?" in address:
        return address.replace("?", f"?at={commit}&", 1)
    return address.replace("#", f"?at={commit}#", 1)


def _url_path(address: str) -> str:
    """What stands between an address's host and its query or fragment, as it is spelt."""
    parts = re.match(r"(?:[^/]*//)?[^/]*([^?#]*)", address)
    assert parts
    return parts[1]


def _first_match(forms: Iterable[re.Pattern[str]], path: str) -> re.Match[str] | None:
    return next(filter(None, (form.fullmatch(path) for form in forms)), None)
