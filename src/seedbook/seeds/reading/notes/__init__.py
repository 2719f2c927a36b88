"""The notes file beside a seed: parsing it, finding its quotes, and applying it."""
