"""Opens what a release stored and printed. See released/README.md."""

import json
import subprocess

from repositories import Repo
from sites import REPOSITORY


class Release:
    def __init__(self, commit):
        self.folder = REPOSITORY / "tests/released" / commit
        self.project = self.folder / "project"

    def output(self, name):
        return json.loads((self.folder / f"outputs/{name}.json").read_bytes())

    def commands(self):
        """Each command that was run, as its exit status, the name of its output, and its arguments."""
        rows = map(str.split, (self.folder / "outputs/statuses.txt").read_text().splitlines())
        return [(int(status), name, arguments) for status, name, *arguments in rows]

    def missing_pages(self, site):
        """The pages that the release built and that a site lacks."""
        pages = (self.folder / "outputs/pages.txt").read_text().split()
        return [page for page in pages if not (site.root / "site" / page).is_file()]

    def as_released(self, items, name):
        """The items without the fields that were added since."""
        return [{field: item[field] for field in then} for item, then in zip(items, self.output(name), strict=True)]

    def restore_upstream(self, root):
        """Makes the repository that the site cites."""
        subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
        with (self.folder / "upstream.fast-export").open("rb") as stream:
            subprocess.run(["git", "fast-import", "--quiet"], stdin=stream, cwd=root, check=True)
        return Repo(root, remote=f"https://github.com/acme/{root.name}")


def stored(root):
    """The bytes of a site's lock, seeds and stored upstream, by path."""
    paths = [root / "seedbook.lock", *root.glob("seedbook.upstream/*"), *root.glob("seeds/**/*.txt")]
    return {path.relative_to(root): path.read_bytes() for path in paths}


def fields(items, names):
    return [{name: item[name] for name in names} for item in items]
