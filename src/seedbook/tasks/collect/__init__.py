"""`add`: takes code from a repository, and appends it to seeds."""
