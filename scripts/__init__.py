"""Tools for working on seedbook. Run one from the repository's root: `python -m scripts.NAME`."""
