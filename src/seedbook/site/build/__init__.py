"""Runs the stages in order, and writes what they make."""
