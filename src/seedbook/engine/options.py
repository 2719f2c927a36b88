"""seedbook's options in mkdocs.yml, and the project that they describe."""

from pathlib import Path

from seedbook.project import Project


def load_project(config_file: Path) -> Project:
    root = config_file.resolve().parent
    return Project(root, root / "seeds", root / "docs")
