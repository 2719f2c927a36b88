"""A repository whose `design/` cites its code, a clone to work in, and the site that `init --reviews` makes there."""

from repositories import JITTER, REFILL, TAKE, Repo, go_file
from sites import Site

FORGE = "https://github.com/acme/retry"
SECRET = 'func unlock() {\n\topen("hunter2")\n}\n'
VALUES = "retry:\n  tries: 3\n  delay: 2s\n  jitter: true\n"


def documented(folder):
    """The forge's repository. `design/budget.md` cites it in every way, and some of that code has changed since."""
    files = {"go.mod": "module example.com/retry\n", "a.go": go_file(REFILL, JITTER), "take.go": go_file(TAKE)}
    forge = Repo(folder / "forge", {})
    forge.git("commit", "-q", "--amend", "--allow-empty", "-m", "Start", date="2025-12-01")
    first = forge.commit(files | {"values.yaml": VALUES}, date="2026-01-01")
    forge.git("tag", "v1")
    budget = (
        f"# The budget\n\nIt is [refilled]({FORGE}/blob/{first}/a.go#L7-L8) with [jitter](../a.go#L12).\n\n"
        f"{FORGE}/blob/main/take.go#L8-L9\n\nSee the [delay]({FORGE}/blob/v1/values.yaml#L3).\n"
    )
    forge.commit({"design/budget.md": budget, "design/plain.md": "# Plain\n"}, date="2026-02-01")
    later = go_file(REFILL.replace("Duration", "Ticks"), JITTER)
    forge.commit({"a.go": later}, "Count in ticks", date="2026-03-01")
    return forge


def clone_of(forge, name, *flags):
    """A clone whose remote has the forge's address, and which pushes to and fetches from the folder."""
    clone = forge.clone(name, *flags)
    clone.git("remote", "set-url", "origin", FORGE)
    clone.git("config", f"url.{forge.root}.insteadOf", FORGE)
    return clone


def website_in(repo):
    repo.seedbook("init", "website", "--reviews", "design")
    return Site(repo.root / "website")


def without_repos(site):
    """Takes the `repos` option out, as in a site that only `add` and `sync` fill."""
    lines = (site.root / "mkdocs.yml").read_text().splitlines(keepends=True)
    return site.write({"mkdocs.yml": "".join(line for line in lines if "repos:" not in line)})


def built_files(site):
    """The content of each file of the built site, by its path."""
    built = site.root / "site"
    return {path.relative_to(built).as_posix(): path.read_bytes() for path in built.rglob("*") if path.is_file()}


def is_published(text, site):
    """Whether the text is anywhere in the site's folder: in what is built, or in what is stored."""
    return any(text.encode() in path.read_bytes() for path in site.root.rglob("*") if path.is_file())
