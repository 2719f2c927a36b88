"""Finds the links in documents, and the lines that each means. It knows no site."""
