#!/usr/bin/env python3
"""Builds the site. The same as `seedbook build`, with the same options."""

import sys

from seedbook.cli import main

if __name__ == "__main__":
    main(["build", *sys.argv[1:]], prog_name="seedbook")
