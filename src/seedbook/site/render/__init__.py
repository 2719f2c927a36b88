"""Turns annotated seeds into the files of the book."""
