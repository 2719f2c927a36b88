"""From a seed's file to annotated excerpts, and what a site stores about them."""
