"""Publishes design documents where they live, as GitHub shows them. Nothing here knows MkDocs."""
