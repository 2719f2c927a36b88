"""The formats that a site commits beside its seeds."""
