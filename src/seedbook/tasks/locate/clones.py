"""How a site sees a clone of a repository: its address on the web, and which stored origins are its own."""

import os
from collections.abc import Mapping
from pathlib import Path

from seedbook.base.core.forges import is_on_a_forge, same_address, web_address
from seedbook.base.core.project import Project
from seedbook.base.git.checkout import Checkout, SiteFolders, open_checkout
from seedbook.base.git.repository import Repository
from seedbook.seeds.store.located import Located


def checkout_for(project: Project, repository: Repository, revision: str) -> Checkout:
    """The repository at a revision, less the copies of code that this site keeps in it."""
    kept = (project.seeds_dir, project.book_dir, project.upstream_dir)
    names = [Path(os.path.relpath(folder, project.root)).as_posix() for folder in kept]
    return open_checkout(repository, revision, SiteFolders(names, project.root))


def address_of(repository: Repository, forges: Mapping[str, str]) -> str | None:
    """A repository's web address: its first remote's on a known forge, or else the first that is no alias."""

    def rank(address: str) -> tuple[bool, bool]:
        return is_on_a_forge(address, forges), "." in address.split("/")[2]

    return max(repository.addresses, key=rank, default=None)


def name_of(repository: Repository, forges: Mapping[str, str]) -> str:
    """What a repository is called: the last part of its address on the web, or else of its folder. It may be empty."""
    top = repository.work_tree or repository.folder.absolute()
    address = address_of(repository, forges) or top.name
    return address.rpartition("/")[2].removesuffix(".git").strip(".")


def permalink_remote(repository: Repository, forges: Mapping[str, str]) -> str | None:
    """The name of the remote that has the repository's address on the web, or else of its first remote."""
    address = address_of(repository, forges)
    named = (name for name, urls in repository.remotes.items() if address is None or address in map(web_address, urls))
    return next(named, None)


def link_advice(repository: Repository, forges: Mapping[str, str]) -> list[str]:
    """Lines that say why a repository's origins get no permalink. There are none if they get one."""
    address = address_of(repository, forges)
    if address is None:
        return ["The checkout has no remote on the web, so its origins get no link."]
    if is_on_a_forge(address, forges):
        return []
    return [
        f"{address} is on no forge that seedbook knows; for links, name its kind in the `forges` option.",
        "If that is not its address on the web, add a remote that is, and locate again.",
    ]


def is_source_of(located: Located, checkout: Checkout) -> bool:
    """Whether an excerpt was located in this repository, in this clone or another."""
    return (
        any(same_address(located.repo or "", address) for address in checkout.repository.addresses)
        or checkout.repository.commit_at(located.commit) is not None
        or (located.root is not None and located.root == checkout.root)
    )
