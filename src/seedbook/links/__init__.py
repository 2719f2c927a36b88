"""Remembers what was published, and follows old links to today's excerpts."""
