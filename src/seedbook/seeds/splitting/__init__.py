"""Finds the cuts in a dump that does not mark them."""
