"""The book's stylesheet and scripts, as they are published."""

from importlib.resources import files

_ASSETS = files("seedbook.site") / "assets"


def script(name: str) -> str:
    """A module of assets/js with all that it imports, as one classic script. `make bundle` makes them."""
    return (_ASSETS / "bundled" / name).read_text("utf-8")


def stylesheet() -> str:
    """Every sheet of assets/css, in the order of their names."""
    sheets = sorted((_ASSETS / "css").iterdir(), key=lambda sheet: sheet.name)
    return "\n".join(sheet.read_text("utf-8") for sheet in sheets)
