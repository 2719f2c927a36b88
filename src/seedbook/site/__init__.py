"""From excerpts and reviews to pages."""
