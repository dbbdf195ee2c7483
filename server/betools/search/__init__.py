"""Walking a folder as git would, and finding a pattern in the files. Nothing here writes."""
