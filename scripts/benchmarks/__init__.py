"""Each measures seedbook beside another way to do the same job, in one run."""
