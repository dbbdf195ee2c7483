"""Writing changes, all or none: committing, recovering, and undoing."""
