"""The immutable Book: all that pages may show."""
