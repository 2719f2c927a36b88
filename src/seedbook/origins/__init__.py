"""Traces excerpts to their repositories."""
