"""`locate`: finds where in a repository the excerpts stand, and corrects the cuts of dumps by it."""
