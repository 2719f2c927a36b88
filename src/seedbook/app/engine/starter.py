"""The files that a new site starts with: for `init`, and for a preview that has no site."""

import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path

from seedbook.base.core.files import real_path, repository_around
from seedbook.base.core.problems import SeedbookError
from seedbook.base.git.repository import Repository
from seedbook.tasks.locate.clones import name_of

_STARTER = files("seedbook.app") / "starter"


def starter_file(name: str) -> str:
    """The text of one of the files in starter/."""
    return (_STARTER / name).read_text("utf-8")


def repositories_holding(folders: Sequence[Path]) -> list[Path]:
    """The top folder of each work tree that holds one of these folders."""
    return list(dict.fromkeys(top for folder in folders if (top := repository_around(folder))))


def site_name_for(folder: Path) -> str:
    """A name for the site of a folder's documents: that of its repository, or else its own."""
    top = repository_around(folder)
    try:
        name = name_of(Repository(top), {}) if top else real_path(folder).name
    except SeedbookError:  # git is missing, or refuses the repository
        name = real_path(top or folder).name
    # Themes put the name into pages as it is.
    return re.sub(r'[<>&"]', "", name.encode(errors="replace").decode()) or "Documents"


def option_lines(options: Mapping[str, Sequence[str]]) -> list[str]:
    """A line of YAML for each of the plugin's options that has any value."""
    return [f"{name}: {json.dumps(list(values), ensure_ascii=False)}" for name, values in options.items() if values]


def config_for_documents(site_name: str, options: Mapping[str, Sequence[str]]) -> str:
    """The mkdocs.yml of a site of documents, with these options for the plugin."""
    plugin = "".join(f"\n      {line}" for line in option_lines(options))
    changes = {
        # Unpruned, every page would carry a link to every document.
        "[navigation.tabs]": "[navigation.tabs, navigation.prune]",
        "- Reviews:": "- Documents:",
        "- Seeds:": "- Code:",
        "example.com/seeds/": "example.com/design/",
        "plugins:\n  - seedbook": f"plugins:\n  - seedbook:{plugin or ' {}'}",
        "site_name: Seedbook": f"site_name: {json.dumps(site_name, ensure_ascii=False)}",
    }
    config = starter_file("mkdocs.yml")
    for usual, own in changes.items():
        config = config.replace(usual, own, 1)
    return config
