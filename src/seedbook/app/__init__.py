"""What a user runs: the commands and the MkDocs plugin."""
