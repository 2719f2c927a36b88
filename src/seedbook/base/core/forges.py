"""The addresses of repositories on forges, and links into them: permalinks, commits and pull requests."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import SplitResult, quote, unquote

from seedbook.base.core.file_links import line_range, lines_in, link_on_a_forge, split_url
from seedbook.base.core.origin import Origin
from seedbook.base.core.verdicts import Commit


@dataclass(frozen=True)
class Forge:
    """How one kind of forge spells its URLs."""

    file: str
    """What follows the repository's URL."""
    rendered_file: str
    """What follows the repository's URL for a file that the forge would render, without its lines."""
    line: str
    lines: str
    commit: str = "/commit/{}"
    pull_request: str = "/pull/{}"
    pull_request_sign: str = "#"
    """What it writes before a pull request's number."""
    not_a_pull_request: str = "(!{})"
    """How a subject ends whose number means something else on this forge, such as an issue."""


class PullRequestLink(NamedTuple):
    """A pull request as its forge names it, such as `#12` or `!12`, and its page."""

    name: str
    url: str


_GITEA = Forge(
    "/src/commit/{commit}/{path}",
    "/src/commit/{commit}/{path}?display=source",
    "#L{}",
    "#L{}-L{}",
    pull_request="/pulls/{}",
)
_FORGES = {
    "github": Forge("/blob/{commit}/{path}", "/blob/{commit}/{path}?plain=1", "#L{}", "#L{}-L{}"),
    "gitlab": Forge(
        "/-/blob/{commit}/{path}",
        "/-/blob/{commit}/{path}?plain=1",
        "#L{}",
        "#L{}-{}",
        "/-/commit/{}",
        "/-/merge_requests/{}",
        pull_request_sign="!",
        not_a_pull_request="(#{})",
    ),
    "gitea": _GITEA,
    "forgejo": _GITEA,
    "bitbucket": Forge(
        "/src/{commit}/{path}",
        "/annotate/{commit}/{path}",
        "#lines-{}",
        "#lines-{}:{}",
        "/commits/{}",
        "/pull-requests/{}",
        not_a_pull_request="(#{})",
    ),
}
_BITBUCKET_SERVER = Forge(
    "/browse/{path}?at={commit}",
    "/browse/{path}?at={commit}",
    "#{}",
    "#{}-{}",
    "/commits/{}",
    "/pull-requests/{}",
    not_a_pull_request="(#{})",
)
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

_PATH_AND_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
COMMIT = re.compile(r"[0-9a-f]{7,64}")
_SCP_LIKE = re.compile(r"(?:[^/]*@)?([^/:@]{2,}):(?!//|:)/?(.+)")
_MERGE_REQUEST_LINE = re.compile(r"^See merge request [\w./-]*!(\d{1,9})\s*$", re.MULTILINE)
_PULL_REQUEST_IN_SUBJECT = re.compile(
    r"^(?:Merge pull|Pull) request #(\d{1,9})\b|\((?:pull request )?[#!](\d{1,9})\)(?:$| from )"
)
_ESCAPED_BYTE = re.compile(r"%5Cx([89a-f][0-9a-f])")


def parse_origin(text: str, forges: Mapping[str, str]) -> Origin:
    """What follows `Origin:` in notes: a URL, `path` or `path:10-20`."""
    text = text.strip().strip("<>`")
    url = split_url(text)
    if url is None or url.scheme not in ("http", "https"):
        text = re.sub(r"(?<=://).*@", "", text)
        place = _PATH_AND_LINES.fullmatch(text)
        return Origin(place[1], line_range(place[2], place[3])) if place else Origin(text)

    if link := link_on_a_forge(url):
        commit = link.hash if COMMIT.fullmatch(link.hash or "") else None
        if commit or _forge_at(url, forges):
            return Origin(link.tail.partition("/")[2], link.lines, commit, link.repo, url.geturl())
    return Origin(unquote(url.netloc + url.path).rstrip("/"), lines_in(url.fragment), url=url.geturl())


def permalink(origin: Origin, forges: Mapping[str, str]) -> str | None:
    """The link that a person wrote, or else one pinned to the commit if the forge is known."""
    url = split_url(origin.url or origin.repo or "")
    if url is None or url.scheme not in ("http", "https"):
        return None
    if origin.url:
        return url.geturl()
    forge = _forge_at(url, forges)
    if forge is None or origin.commit is None:
        return None
    form = forge.rendered_file if origin.path.lower().endswith(_RENDERED) else forge.file
    # A byte of a path that is not UTF-8 is spelt \xe9.
    link = _home(url, forge) + form.format(
        commit=quote(origin.commit), path=_ESCAPED_BYTE.sub(r"%\1", quote(origin.path))
    )
    if origin.lines is None:
        return link
    first, last = origin.lines
    return link + (forge.line if first == last else forge.lines).format(first, last)


def branch_url(repo: str, branch: str, path: str, forges: Mapping[str, str], *, as_source: bool) -> str | None:
    """The page of a file or a folder on a branch, if the forge is known. `as_source` asks for Markdown's own lines."""
    url = split_url(repo)
    if url is None or (forge := _forge_at(url, forges)) is None:
        return None
    form = forge.rendered_file if as_source and path.lower().endswith(_RENDERED) else forge.file
    return _home(url, forge) + form.replace("/src/commit/", "/src/branch/").format(
        commit=quote(branch), path=quote(path)
    )


def commit_url(origin: Origin, commit: str, forges: Mapping[str, str]) -> str | None:
    """The page of a commit in the origin's repository, if its forge is known."""
    url, forge = _web_repository(origin, forges)
    return url + forge.commit.format(quote(commit)) if forge else None


def pull_request_link(origin: Origin, commit: Commit, forges: Mapping[str, str]) -> PullRequestLink | None:
    """The name and page of the pull request that brought a commit in, if it has one and the forge is known."""
    url, forge = _web_repository(origin, forges)
    number = commit.pull_request
    if not (forge and number) or commit.subject.endswith(forge.not_a_pull_request.format(number)):
        return None
    return PullRequestLink(f"{forge.pull_request_sign}{number}", url + forge.pull_request.format(number))


def pull_request_of(message: str) -> int | None:
    """The number of the pull request that a forge has named in the message of a merge or a squash."""
    subject = message.strip().partition("\n")[0].strip()
    # On GitLab a number in the subject is an issue's, so its own line goes first.
    found = _MERGE_REQUEST_LINE.search(message) or _PULL_REQUEST_IN_SUBJECT.search(subject)
    return int(found[found.lastindex or 0]) if found else None


def web_address(remote: str) -> str | None:
    """Where a git remote is on the web, without credentials. None for a remote on this machine."""
    scp_like = None if "://" in remote else _SCP_LIKE.fullmatch(remote)
    url = split_url(f"ssh://{scp_like[1]}/{scp_like[2]}" if scp_like else remote)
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
    return (url := split_url(address)) is not None and _forge_at(url, forges) is not None


def same_address(one: str, other: str) -> bool:
    """Whether two web addresses are one repository's."""
    return address_key(one) == address_key(other)


def address_key(address: str) -> str:
    """A repository's web address without what may differ: scheme, case, `www.`, and the way into Bitbucket Server."""
    key = address.partition("://")[2].lower().removeprefix("www.").removesuffix(".git")
    key = re.sub(r"/users/([^/]+)/repos(?=/[^/]+$)", r"/~\1", key)
    return re.sub(r"/(?:projects/([^/]+)/repos|scm/([^/]+))(?=/[^/]+$)", r"/\1\2", key)


def _web_repository(origin: Origin, forges: Mapping[str, str]) -> tuple[str, Forge | None]:
    """The web address of an origin's repository and its forge; or "" and None if the host is unknown."""
    url = split_url(origin.repo or "")
    forge = _forge_at(url, forges) if url and url.scheme in ("http", "https") else None
    return (_home(url, forge), forge) if url and forge else ("", None)


def _home(url: SplitResult, forge: Forge) -> str:
    """A repository's page, which on Bitbucket Server is not at the address of its remote."""
    if forge is not _BITBUCKET_SERVER or re.search(r"/(?:projects|users)/[^/]+/repos/", url.path):
        return url.geturl()
    *above, owner, name = ["", *url.path.split("/")]
    place = f"users/{owner[1:]}" if owner.startswith("~") else f"projects/{owner.upper()}"
    return url._replace(path=f"{'/'.join(above[1:]).removesuffix('/scm')}/{place}/repos/{name}").geturl()


def _forge_at(url: SplitResult, forges: Mapping[str, str]) -> Forge | None:
    """The kind of forge at a URL's host, among the public ones and those of the `forges` option."""
    kinds = _PUBLIC_HOSTS | {host.lower(): kind for host, kind in forges.items()}
    host = (url.hostname or "").removeprefix("www.")
    kind = kinds.get(url.netloc) or kinds.get(host, "")
    return _BITBUCKET_SERVER if kind == "bitbucket" and host != "bitbucket.org" else _FORGES.get(kind)
