"""From what a caller typed to lines of a file as it is now."""
