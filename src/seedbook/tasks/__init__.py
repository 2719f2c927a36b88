"""The work of the commands that read a repository."""
