"""What a complete Go file tells. Unlike a fragment it parses, so tree-sitter reads it."""
