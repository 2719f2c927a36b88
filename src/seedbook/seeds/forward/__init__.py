"""What an edit of a seed does to links: where the lines of each published excerpt stand in the book today."""
