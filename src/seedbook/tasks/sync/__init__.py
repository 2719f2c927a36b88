"""`sync` and `drift`: ask the judge about every excerpt. `sync` stores the answers, with context and names."""
