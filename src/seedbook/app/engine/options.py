"""seedbook's options in mkdocs.yml, and the project that they describe."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from markdown import Markdown
from mkdocs.config import base, config_options
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import get_yaml_loader, yaml_load

from seedbook.app.engine.messages import collected_errors
from seedbook.app.engine.pages import find_pages
from seedbook.base.core.files import real_path
from seedbook.base.core.forges import FORGE_KINDS
from seedbook.base.core.problems import Problems, SeedbookError, describe
from seedbook.base.core.project import BOOK, DEFAULT_SEEDS, ListedRepository, Project
from seedbook.site.publish.folders import folders_of_documents, review_folders

PLUGIN = "seedbook"
PREVIEWED = "seedbook_previewed"
"""The key under `extra` by which `serve PATH…` passes on its files, as lists of `documents` and `seeds`."""

_NEEDED = ("site_name", "site_url", "docs_dir", "site_dir", "use_directory_urls", "exclude_docs", "draft_docs")
_NO_PLUGIN = "seedbook is not among its plugins; add `- seedbook` to `plugins:`"
_GROUP_IS_OFF = "seedbook is in a group of plugins that is not enabled"


class _Repos(base.BaseConfigOption[list[dict[str, str]]]):
    """A list of checkouts, each a path or `{path: PATH, rev: REV}`. It yields the second form."""

    def run_validation(self, value: object) -> list[dict[str, str]]:
        """The `repos` option as a list of mappings, each with `path` and perhaps `rev`."""
        if not isinstance(value, list | None):
            raise base.ValidationError("expected a list of checkouts, as in [..]")
        entries = [{"path": each} if isinstance(each, str) else each for each in value or ()]
        for entry in entries:
            if not isinstance(entry, dict) or entry.keys() - {"rev"} != {"path"}:
                raise base.ValidationError(f"expected a path or {{path: PATH, rev: REV}}, and not {entry}")
            if not all(isinstance(each, str) and each for each in entry.values()):
                # YAML reads the tag 1.10 as 1.1, and the hash 0123456 as 42798.
                raise base.ValidationError(f"`path` and `rev` must be text, so put a number in quotes: {entry}")
        return entries


class Options(base.Config):  # type: ignore[no-untyped-call]
    seeds = config_options.Type(str, default=DEFAULT_SEEDS)
    glossary = config_options.Optional(config_options.Type(str))
    forges = config_options.DictOfItems(config_options.Choice(tuple(FORGE_KINDS)), default={})
    reviews = config_options.ListOfItems(config_options.Type(str), default=[])
    repos = _Repos()

    def validate(self) -> tuple[base.ConfigErrors, base.ConfigWarnings]:
        """MkDocs only warns of an unknown option, but a mistyped one would silently build another book."""
        errors, warnings = super().validate()
        known = [key for key, _ in self._schema]
        unknown = base.ValidationError(f"no such option; there are {', '.join(known)}")
        return errors + [(key, unknown) for key in self if key not in known], warnings


def load_config(config_file: Path, **overrides: Any) -> MkDocsConfig:  # noqa: ANN401
    """The whole configuration, for a build."""
    with _explained(config_file):
        config = base.load_config(str(config_file), **overrides)
    groups = [plugin.config for name, plugin in config.plugins.items() if name.startswith("material/group")]
    if PLUGIN not in config.plugins and not any(each.enabled and _entry_among(each.plugins) for each in groups):
        is_grouped = any(_entry_among(each.plugins) for each in groups)
        raise SeedbookError(describe(config_file, _GROUP_IS_OFF if is_grouped else _NO_PLUGIN))
    return config


def read_config(config_file: Path, *, with_markdown: bool = False) -> MkDocsConfig:
    """Reads the settings that seedbook needs, and not the theme or plugins, which may be another engine's."""
    config = MkDocsConfig(config_file_path=str(config_file))
    with _explained(config_file), config_file.open("rb") as stream:
        given = yaml_load(stream, get_yaml_loader(config=config))
        if not (entry := isinstance(given, dict) and _entry_among(given.get("plugins"))):
            raise SeedbookError(describe(config_file, _NO_PLUGIN))
        extensions = _entries(given.get("markdown_extensions")) if with_markdown else {}
        config.load_dict({key: given[key] for key in _NEEDED if key in given})
        config.load_dict({"plugins": entry, "markdown_extensions": dict(filter(_is_at_hand, extensions.items()))})
        if errors := config.validate()[0]:
            lines = (f"Config value '{key}': {error}" for key, error in errors)
            raise SeedbookError(*(describe(config_file, " ".join(line.split())) for line in lines))
    if PLUGIN not in config.plugins:
        raise SeedbookError(describe(config_file, _NO_PLUGIN))
    return config


def load_project(config_file: Path) -> Project:
    """The project, for a command that builds nothing."""
    config = read_config(config_file)
    return project_of(config, config.site_url)


@contextmanager
def _explained(config_file: Path) -> Iterator[None]:
    """Turns a failure to load the configuration into lines that name its file."""
    if not config_file.is_file():
        cause = "not found; go to the site's folder, pass -f, run `seedbook init`, or try `seedbook serve FOLDER`"
        raise SeedbookError(describe(config_file, cause))
    # Material prints a long notice about its own future whenever it is loaded.
    os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")
    with collected_errors(logging.getLogger("mkdocs.config")) as causes:
        try:
            yield
        except MkDocsException as error:
            lines = (describe(config_file, " ".join(cause.split())) for cause in causes or [error.message])
            raise SeedbookError(*lines) from error


def _entries(listed: object) -> dict[str, Any]:
    """Plugins or extensions with their options, whether they were written as a list or as a mapping."""
    items = listed if isinstance(listed, list) else [listed]
    pairs = (item.items() if isinstance(item, dict) else [(item, None)] for item in items)
    return {name: options for each in pairs for name, options in each if isinstance(name, str)}


def _entry_among(plugins: object) -> dict[str, Any]:
    """seedbook with its options, if it is among these plugins or in one of Material's groups of them."""
    for item in plugins if isinstance(plugins, list) else [plugins]:
        for name, options in _entries(item).items():
            if name == PLUGIN:
                return {name: options}
            if name.endswith("group") and isinstance(options, dict) and (entry := _entry_among(options.get("plugins"))):
                return entry
    return {}


def _is_at_hand(extension: tuple[str, object]) -> bool:
    """Whether this Markdown extension is installed, and works outside Zensical."""
    try:
        return not extension[0].startswith("zensical.") and bool(Markdown().build_extension(extension[0], {}))
    except ImportError:
        return False
    except Exception:
        return True  # MkDocs' own check will say what is wrong with it


def project_of(config: MkDocsConfig, site_url: str | None, problems: Problems | None = None) -> Project:
    """The project that a configuration describes. `problems` gets a warning for each document that is left out."""
    options: Options = config.plugins[PLUGIN].config
    config_file = Path(config.config_file_path)
    root, docs_dir = config_file.parent, Path(config.docs_dir)
    _refuse_overlap(root / options.seeds, [docs_dir / BOOK, Path(config.site_dir)], config_file)
    if options.glossary and not (root / options.glossary).is_file():
        raise SeedbookError(describe(config_file, f"the `glossary` option names {options.glossary}, which is no file"))
    previewed = config.extra.get(PREVIEWED, {})
    if "documents" in previewed:
        folders = folders_of_documents(list(map(Path, previewed["documents"])))
    else:
        folders = review_folders(options.reviews, config_file, docs_dir)
    project = Project(
        root=root,
        seeds_dir=root / options.seeds,
        docs_dir=docs_dir,
        site_url=f"{site_url.rstrip('/')}/" if site_url else None,
        directory_urls=config.use_directory_urls,
        glossary=root / options.glossary if options.glossary else None,
        forges=dict(options.forges),
        review_folders=folders,
        repos=tuple(dict.fromkeys(_listed_repository(entry, root) for entry in options.repos)),
        loose_seeds=tuple(map(Path, previewed.get("seeds", ()))),
    )
    return replace(project, pages=find_pages(project, config, problems or Problems()))


def _refuse_overlap(seeds_dir: Path, outputs: list[Path], config_file: Path) -> None:
    """Raises SeedbookError if the seeds' folder holds a folder that builds write, or lies in one."""
    for output in outputs:
        if seeds_dir.resolve().is_relative_to(output.resolve()) or output.resolve().is_relative_to(seeds_dir.resolve()):
            raise SeedbookError(describe(config_file, f"the seeds' folder overlaps {output.name}/, which builds write"))


def _listed_repository(entry: dict[str, str], root: Path) -> ListedRepository:
    """An entry of `repos`, with its path from the working folder, as messages show it."""
    return ListedRepository(Path(os.path.relpath(real_path(root / entry["path"]))), entry.get("rev"))
