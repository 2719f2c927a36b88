"""What a link to code means, and what became of its lines. Nothing here knows a site."""
