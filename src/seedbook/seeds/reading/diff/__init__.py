"""Unified diffs, as git and `diff -u` print them and as people type them."""
