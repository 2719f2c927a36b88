"""The plain data and small tools that every stage shares."""
