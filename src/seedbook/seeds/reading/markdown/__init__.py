"""Markdown as people write it, in seeds and in notes."""
