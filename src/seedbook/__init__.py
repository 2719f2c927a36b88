"""Turns dumps of Go code into an annotated, searchable site with links that last."""
