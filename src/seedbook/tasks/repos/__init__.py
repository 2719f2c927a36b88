"""The `repos` option: does for each build, in memory, what `add --cited` and `sync` would store."""
