"""Derives what an excerpt is, with nothing written by its owner."""
