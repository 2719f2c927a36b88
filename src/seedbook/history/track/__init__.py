"""The judge: what became of a range of lines between two commits. It needs a repository, and knows no site."""
