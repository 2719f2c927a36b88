"""The URLs of code forges: reading what a person or a remote gives, and writing permalinks."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import SplitResult, quote, unquote, urlsplit

from seedbook.core.origin import LineRange, Origin


@dataclass(frozen=True)
class Forge:
    """How one kind of forge spells its URLs."""

    file: str
    """What follows the repository's URL."""
    rendered_file: str
    """The same for a file that the forge would show rendered, without its lines."""
    line: str
    lines: str
    commit: str = "/commit/{}"


_GITEA = Forge("/src/commit/{commit}/{path}", "/src/commit/{commit}/{path}?display=source", "#L{}", "#L{}-L{}")
_FORGES = {
    "github": Forge("/blob/{commit}/{path}", "/blob/{commit}/{path}?plain=1", "#L{}", "#L{}-L{}"),
    "gitlab": Forge("/-/blob/{commit}/{path}", "/-/blob/{commit}/{path}?plain=1", "#L{}", "#L{}-{}", "/-/commit/{}"),
    "gitea": _GITEA,
    "forgejo": _GITEA,
    "bitbucket": Forge("/src/{commit}/{path}", "/annotate/{commit}/{path}", "#lines-{}", "#lines-{}:{}", "/commits/{}"),
}
FORGE_KINDS = tuple(_FORGES)

_PUBLIC_HOSTS = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "gitea.com": "gitea",
    "codeberg.org": "forgejo",
    "bitbucket.org": "bitbucket",
}
_SSH_HOSTS = {
    "ssh.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
    "altssh.bitbucket.org": "bitbucket.org",
}
_RENDERED = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org")

_FILE_URLS = (
    re.compile(r"(?P<repo>/.+?)/-/(?:blob|blame)/(?P<revision>[^/]+)/(?P<path>.+)"),
    re.compile(
        r"(?P<repo>(?:/[^/]+){2,}?)/(?:blob|blame|annotate|src)(?:/commit|/branch|/tag|/refs/heads|/refs/tags)?"
        r"/(?P<revision>[^/]+)/(?P<path>.+)"
    ),
)
_LINES_IN_FRAGMENT = re.compile(r"(?:L|lines-)(\d{1,9})(?:C\d+)?(?:[-:]L?(\d{1,9})(?:C\d+)?)?")
_PATH_AND_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
COMMIT = re.compile(r"[0-9a-f]{7,64}")
_SCP_LIKE = re.compile(r"(?:[^/]*@)?([^/:@]{2,}):(?!//|:)/?(.+)")
_ESCAPED_BYTE = re.compile(r"%5Cx([89a-f][0-9a-f])")


def parse_origin(text: str, forges: Mapping[str, str]) -> Origin:
    """What follows `Origin:` in notes: a URL, `path` or `path:10-20`."""
    text = text.strip().strip("<>`")
    url = _split(text)
    if url is None or url.scheme not in ("http", "https"):
        text = re.sub(r"(?<=://).*@", "", text)
        place = _PATH_AND_LINES.fullmatch(text)
        return Origin(place[1], _line_range(place[2], place[3])) if place else Origin(text)

    fragment = _LINES_IN_FRAGMENT.fullmatch(url.fragment)
    lines = _line_range(*fragment.groups()) if fragment else None
    for form in _FILE_URLS:
        file = form.fullmatch(url.path)
        commit = file["revision"] if file and COMMIT.fullmatch(file["revision"]) else None
        if file and (commit or _forge_at(url, forges)):
            repo = f"{url.scheme}://{url.netloc}{file['repo']}"
            return Origin(unquote(file["path"]), lines, commit, repo, url.geturl())
    return Origin(unquote(url.netloc + url.path).rstrip("/"), lines, url=url.geturl())


def parse_permalink(url: str, forges: Mapping[str, str]) -> Origin | None:
    """What a link to a file names, if it is pinned to a commit. The hash may be abbreviated."""
    origin = parse_origin(url, forges)
    return origin if origin.commit else None


def permalink(origin: Origin, forges: Mapping[str, str]) -> str | None:
    """The link that a person wrote, or else one pinned to the commit if the forge is known."""
    url = _split(origin.url or origin.repo or "")
    if url is None or url.scheme not in ("http", "https"):
        return None
    if origin.url:
        return url.geturl()
    forge = _forge_at(url, forges)
    if forge is None or origin.commit is None:
        return None
    form = forge.rendered_file if origin.path.lower().endswith(_RENDERED) else forge.file
    # A byte of a path that is not UTF-8 is spelt \xe9.
    link = url.geturl() + form.format(commit=quote(origin.commit), path=_ESCAPED_BYTE.sub(r"%\1", quote(origin.path)))
    if origin.lines is None:
        return link
    first, last = origin.lines
    return link + (forge.line if first == last else forge.lines).format(first, last)


def branch_url(repo: str, branch: str, path: str, forges: Mapping[str, str], *, as_source: bool) -> str | None:
    """The page of a file or a folder on a branch, if the forge is known. `as_source` asks for Markdown's own lines."""
    url = _split(repo)
    if url is None or (forge := _forge_at(url, forges)) is None:
        return None
    form = forge.rendered_file if as_source and path.lower().endswith(_RENDERED) else forge.file
    return url.geturl() + form.replace("/src/commit/", "/src/branch/").format(commit=quote(branch), path=quote(path))


def commit_url(origin: Origin, commit: str, forges: Mapping[str, str]) -> str | None:
    """The page of a commit in the origin's repository, if its forge is known."""
    url = _split(origin.repo or "")
    forge = _forge_at(url, forges) if url and url.scheme in ("http", "https") else None
    return url.geturl() + forge.commit.format(quote(commit)) if url and forge else None


def web_address(remote: str) -> str | None:
    """Where a git remote is on the web, without credentials. None for a remote on this machine."""
    scp_like = None if "://" in remote else _SCP_LIKE.fullmatch(remote)
    url = _split(f"ssh://{scp_like[1]}/{scp_like[2]}" if scp_like else remote)
    # An @ in the path is the end of a password that holds a slash.
    if url is None or url.scheme == "file" or "@" in url.path:
        return None
    path = url.path.rstrip("/").removesuffix(".git")
    if url.scheme in ("http", "https"):
        return f"{url.scheme}://{url.netloc}{path}" if path else None
    host = url.hostname or ""
    return None if host in ("localhost", "127.0.0.1", "::1") else f"https://{_SSH_HOSTS.get(host, host)}{path}"


def is_on_a_forge(address: str, forges: Mapping[str, str]) -> bool:
    """Whether permalinks can be made for a repository at this address."""
    return (url := _split(address)) is not None and _forge_at(url, forges) is not None


def same_address(one: str, other: str) -> bool:
    """Whether two web addresses differ at most in scheme and case."""
    return one.partition("://")[2].lower() == other.partition("://")[2].lower()


def _split(text: str) -> SplitResult | None:
    """The parts of a URL that has a host, less its user and password."""
    try:
        url = urlsplit(text)
        host, _ = url.hostname, url.port
    except ValueError:
        return None
    return url._replace(netloc=url.netloc.rpartition("@")[2].lower()) if host else None


def _forge_at(url: SplitResult, forges: Mapping[str, str]) -> Forge | None:
    kinds = _PUBLIC_HOSTS | {host.lower(): kind for host, kind in forges.items()}
    return _FORGES.get(kinds.get(url.netloc) or kinds.get((url.hostname or "").removeprefix("www."), ""))


def _line_range(first: str, last: str | None) -> LineRange | None:
    low, high = sorted((int(first), int(last or first)))
    return (low, high) if low else None
