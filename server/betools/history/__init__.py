"""Working with past edits: selecting them, undoing them, and giving their diff."""
