"""seedbook's options in mkdocs.yml, and the project that they describe."""

import logging
import os
from pathlib import Path
from typing import Any

from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.structure.files import File, Files, set_exclusions

from seedbook.core.forges import FORGE_KINDS
from seedbook.core.problems import SeedbookError, describe
from seedbook.core.project import BOOK, DEFAULT_SEEDS, DocPage, Project
from seedbook.engine.messages import collected_errors

PLUGIN = "seedbook"


class Options(base.Config):  # type: ignore[no-untyped-call]
    seeds = config_options.Type(str, default=DEFAULT_SEEDS)
    glossary = config_options.Optional(config_options.Type(str))
    forges = config_options.DictOfItems(config_options.Choice(tuple(FORGE_KINDS)), default={})

    def validate(self) -> tuple[base.ConfigErrors, base.ConfigWarnings]:
        """MkDocs only warns of an unknown option, but a mistyped one would silently build another book."""
        errors, warnings = super().validate()
        known = [key for key, _ in self._schema]
        unknown = base.ValidationError(f"no such option; there are {', '.join(known)}")
        return errors + [(key, unknown) for key in self if key not in known], warnings


def load_config(config_file: Path, **overrides: Any) -> MkDocsConfig:  # noqa: ANN401
    if not config_file.is_file():
        raise SeedbookError(
            describe(config_file, "not found; go to the site's folder, pass -f, or run `seedbook init`")
        )
    # Material prints a long notice about its own future whenever it is loaded.
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    with collected_errors(logging.getLogger("mkdocs.config")) as causes:
        try:
            config = base.load_config(str(config_file), **overrides)
        except MkDocsException as error:
            lines = (describe(config_file, " ".join(cause.split())) for cause in causes or [error.message])
            raise SeedbookError(*lines) from error
    if PLUGIN not in config.plugins:
        raise SeedbookError(describe(config_file, "seedbook is not among its plugins; add `- seedbook` to `plugins:`"))
    return config


def load_project(config_file: Path) -> Project:
    config = load_config(config_file)
    return project_of(config, config.site_url)


def project_of(config: MkDocsConfig, site_url: str | None) -> Project:
    options: Options = config.plugins[PLUGIN].config
    config_file = Path(config.config_file_path)
    root, docs_dir = config_file.parent, Path(config.docs_dir)
    seeds_dir = root / options.seeds
    for output in (docs_dir / BOOK, Path(config.site_dir)):
        if seeds_dir.resolve().is_relative_to(output.resolve()) or output.resolve().is_relative_to(seeds_dir.resolve()):
            raise SeedbookError(describe(config_file, f"the seeds' folder overlaps {output.name}/, which builds write"))
    if options.glossary and not (root / options.glossary).is_file():
        raise SeedbookError(describe(config_file, f"the `glossary` option names {options.glossary}, which is no file"))
    return Project(
        root=root,
        seeds_dir=seeds_dir,
        docs_dir=docs_dir,
        site_url=site_url or None,
        directory_urls=config.use_directory_urls,
        glossary=root / options.glossary if options.glossary else None,
        forges=dict(options.forges),
        pages=own_pages(_markdown_files(config)),
    )


def own_pages(files: Files) -> tuple[DocPage, ...]:
    """The published Markdown pages outside the book."""
    pages = sorted((file.url, file.abs_src_path or "") for file in files.documentation_pages())
    return tuple(DocPage(url, Path(path)) for url, path in pages if path and not url.startswith(f"{BOOK}/"))


def _markdown_files(config: MkDocsConfig) -> Files:
    """What MkDocs will find, without walking the book."""
    docs_dir = Path(config.docs_dir)
    files = Files([])
    for folder, folders, names in os.walk(docs_dir, followlinks=True):
        here = Path(folder).relative_to(docs_dir)
        folders[:] = sorted(name for name in folders if here / name != Path(BOOK))
        for name in sorted(names):
            if name != "README.md" or "index.md" not in names:
                files.append(File(str(here / name), config.docs_dir, config.site_dir, config.use_directory_urls))
    set_exclusions(files, config)
    return files
