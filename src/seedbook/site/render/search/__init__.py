"""Writes the index that the search box reads."""
