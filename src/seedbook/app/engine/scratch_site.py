"""A site that lasts only as long as a preview of some files, outside the folder where the user works."""

import json
import os
import signal
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from seedbook.app.engine.options import PREVIEWED
from seedbook.app.engine.starter import config_for_documents, repositories_holding, site_name_for, starter_file
from seedbook.base.core.files import is_markdown
from seedbook.base.core.problems import Problems
from seedbook.seeds.reading.sources import is_notes, seed_of


@contextmanager
def scratch_site(paths: Sequence[Path]) -> Iterator[Path]:
    """Makes a site that shows these folders, documents and seeds, gives its mkdocs.yml, and removes it afterwards."""
    documents, seeds = _documents_and_seeds(paths)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that `kill` too lets the clean-up run
    with tempfile.TemporaryDirectory(prefix="seedbook-") as scratch:
        root = Path(scratch, "site")
        (root / "docs").mkdir(parents=True)
        (root / "docs/index.md").write_text(starter_file("documents.md" if documents else "index.md"), "utf-8")
        (root / "mkdocs.yml").write_text(_config(documents, seeds), "utf-8")
        # The preview's other temporary files go here too, and so are removed with it.
        usual, tempfile.tempdir = tempfile.tempdir, scratch
        try:
            yield root / "mkdocs.yml"
        finally:
            tempfile.tempdir = usual


def _documents_and_seeds(paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """The folders and Markdown files among the paths, and the other files. Notes stand for their seed.

    Raises SeedbookError for a path that does not exist, and for two seeds with one name.
    """
    problems = Problems()
    documents: list[Path] = []
    seeds: dict[str, Path] = {}
    for given in paths:
        path = Path(os.path.abspath(given))  # noqa: PTH100
        has_a_seed = is_notes(path) and seed_of(path).is_file()
        if not (path.is_dir() or path.is_file()):
            problems.error(given, "is no file or folder; give a folder of Markdown, a document, or a file of code")
        elif path.is_dir() or (is_markdown(path.name) and not has_a_seed):
            documents.append(path)
        else:
            seed = seed_of(path) if has_a_seed else path
            if seeds.setdefault(seed.name, seed) != seed:
                problems.error(given, f"has the name of {seeds[seed.name]}; preview the two apart")
    problems.stop_on_errors()
    return documents, list(seeds.values())


def _config(documents: Sequence[Path], seeds: Sequence[Path]) -> str:
    """The configuration that `init` would write, and the files to show."""
    previewed = {"seeds": list(map(str, seeds))}
    if documents:
        previewed["documents"] = list(map(str, documents))
        folders = [path if path.is_dir() else path.parent for path in documents]
        repos = list(map(str, repositories_holding(folders)))
        config = config_for_documents(site_name_for(folders[0]), {"repos": repos})
    else:
        config = starter_file("mkdocs.yml")
    return f"{config}\nextra: {json.dumps({PREVIEWED: previewed}, ensure_ascii=False)}\n"
