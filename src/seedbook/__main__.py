"""`python -m seedbook`."""

from seedbook.cli import main

main()
