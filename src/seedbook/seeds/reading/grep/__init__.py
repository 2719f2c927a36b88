"""The output of grep, git grep and ripgrep."""
