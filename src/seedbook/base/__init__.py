"""What every other area builds on: plain data, the reading of Go, and git."""
