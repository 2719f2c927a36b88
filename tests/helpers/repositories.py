"""Small git repositories, and a site whose `locate` and `drift` run in this process."""

import json
import os
import subprocess

from click.testing import CliRunner
from sites import Site

from seedbook.app.engine.options import load_project
from seedbook.base.core.problems import Problems
from seedbook.cli import main
from seedbook.seeds.store.lock import read_lock
from seedbook.seeds.store.upstream import read_upstream
from seedbook.site.build.seeds import read_seeds

HEADER = """\
// Copyright 2024 The Budget Authors. All rights reserved.
// Use of this source code is governed by a license that can be found in the LICENSE file.

package retry
"""
TAKE = """\
// Take spends one token, and waits for a refill if none is left.
func (b *Budget) Take(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()

	for b.tokens == 0 {
		time.Sleep(b.interval)
	}

	b.tokens--
	return ctx.Err()
}
"""
REFILL = """\
// refill grants whatever was earned since the previous tick.
func refill(bucket *Bucket, elapsed Duration) {
	bucket.level = min(bucket.capacity, bucket.level+earned(elapsed))
}
"""
JITTER = """\
// jitter spreads simultaneous callers over half of their delay.
func jitter(delay float64, source Random) float64 {
	return delay/2 + source.Float64()*delay/2
}
"""
PARSE = """\
// parseHeader reads Retry-After, given either as seconds or as an HTTP date.
func parseHeader(response *Response) (Moment, bool) {
	return decodeMoment(response.Header.Get("Retry-After"))
}
"""


def joined(*pieces):
    return "\n".join(pieces)


def go_file(*pieces):
    """The first piece starts at line 6."""
    return joined(HEADER, *pieces)


def as_grep(path, first, text, commit=None):
    """The text as `git grep -n` prints it."""
    label = f"{commit}:{path}" if commit else path
    return "".join(f"{label}:{number}:{line}\n" for number, line in enumerate(text.splitlines(), first))


class Repo(Site):
    def __init__(self, root, files=None, remote=None):
        super().__init__(root)
        if files is not None:
            root.mkdir(parents=True, exist_ok=True)
            self.git("init", "-q", "-b", "main")
            self.commit(files)
        if remote:
            self.git("remote", "add", "origin", remote)

    def git(self, *arguments, date=None):
        settings = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "PATH": os.environ["PATH"]}
        settings |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE") if date else (), f"{date}T12:00:00Z")
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.root, env=settings, capture_output=True, text=True, check=True)
        return done.stdout.strip()

    def commit(self, files, message=None, date=None):
        self.write(files).git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message or f"Change {self.root.name}", date=date)
        return self.head

    def squash(self, branch, message="Squashed"):
        """Lands a branch on main as one commit, and deletes it."""
        self.git("checkout", "-q", "main")
        self.git("merge", "-q", "--squash", branch)
        self.git("branch", "-qD", branch)
        return self.commit({}, message)

    def clone(self, name, *flags):
        self.git("clone", "-q", *flags, self.root.as_uri(), self.root.parent / name)
        return Repo(self.root.parent / name)

    @property
    def head(self):
        return self.git("rev-parse", "HEAD")


class Book(Site):
    def __init__(self, root, seeds):
        super().__init__(root)
        self.write({"mkdocs.yml": "site_name: Review\ntheme: material\nplugins: [seedbook]\n", "docs/index.md": "# Hi"})
        self.write({f"seeds/{name}": content for name, content in seeds.items()})

    def run(self, command, *arguments, status=0):
        arguments = [str(argument.root if isinstance(argument, Repo) else argument) for argument in arguments]
        done = CliRunner().invoke(
            main, [command, "-f", str(self.root / "mkdocs.yml"), *arguments], catch_exceptions=False
        )
        assert done.exit_code == status, done.output
        return done

    def locate(self, *arguments):
        return json.loads(self.run("locate", *arguments, "--json").stdout)

    def places(self, *arguments):
        """For each excerpt, its matches as `path:first-last`."""
        found = self.locate(*arguments)
        return [["{}:{}-{}".format(match["path"], *match["lines"]) for match in item["matches"]] for item in found]

    def drift(self, *arguments, status=0):
        return json.loads(self.run("drift", *arguments, "--json", status=status).stdout)

    def add(self, repo, *arguments, to="added.txt"):
        return json.loads(self.run("add", repo, *arguments, "--to", to, "--json").stdout)

    def sync(self, *arguments):
        return json.loads(self.run("sync", *arguments, "--json").stdout)

    def check(self, *arguments, status=0):
        return json.loads(self.run("check", *arguments, "--json", status=status).stdout)

    def files(self):
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes() for path in self.root.rglob("*") if path.is_file()
        }

    def read(self):
        """The excerpts as a build would read them."""
        project = load_project(self.root / "mkdocs.yml")
        lock, upstream = read_lock(project.lock_path), read_upstream(project.upstream_dir)
        return [e for seed in read_seeds(project, lock, Problems(), upstream) for e in seed.excerpts]

    def paths(self):
        return [excerpt.origin and excerpt.origin.path for excerpt in self.read()]

    @property
    def lock(self):
        return (self.root / "seedbook.lock").read_text("utf-8")
