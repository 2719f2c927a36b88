"""Repositories with any graph of commits, written by one `git fast-import`, and the judge's verdicts in them."""

import subprocess

from seedbook.base.core.origin import Origin
from seedbook.base.git.checkout import Checkout
from seedbook.base.git.repository import Repository
from seedbook.history.track.judge import judge
from seedbook.history.track.ranges import PinnedLines


class Graph:
    """Commits are known by their numbers until `write` gives them hashes."""

    def __init__(self):
        self.files, self.parents, self.subjects, self.hashes = [], [], [], []

    def commit(self, files, *parents, subject=None):
        """A commit with just these files."""
        self.files.append(dict(files))
        self.parents.append(parents)
        self.subjects.append(subject or f"Commit {len(self.subjects)}")
        return len(self.files) - 1

    def write(self, root, main):
        """Writes a repository with `main` at that commit. Every other commit is kept by a ref of no branch."""
        stream = []
        for number, (files, parents, subject) in enumerate(zip(self.files, self.parents, self.subjects, strict=True)):
            stream += [f"commit refs/kept/{number}", f"mark :{number + 1}"]
            stream += [f"committer Test <test@example.com> {1_700_000_000 + 60 * number} +0000", _data(subject)]
            stream += [f"{'merge' if at else 'from'} :{parent + 1}" for at, parent in enumerate(parents)]
            stream += ["deleteall", *(f"M 100644 inline {path}\n{_data(text)}" for path, text in files.items()), ""]
        stream += ["reset refs/heads/main", f"from :{main + 1}", ""]
        subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
        marks = root / ".git/marks"
        command = ["git", "-C", root, "fast-import", "--quiet", f"--export-marks={marks}"]
        subprocess.run(command, input="\n".join(stream).encode(), check=True)
        by_mark = dict(line.split() for line in marks.read_text().splitlines())
        self.hashes = [by_mark[f":{number + 1}"] for number in range(len(self.files))]
        return Repository(root)


def _data(text):
    return f"data {len(text.encode())}\n{text}"


def verdicts_on(places, repository, tip):
    """The verdict on each commit, path and lines."""
    ranges = [PinnedLines(*place) for place in places]
    trails = judge(ranges, Checkout(repository, tip))
    return [trails[each].verdict(Origin(each.path, each.lines), None) for each in ranges]
