"""Shows a project to the caller: what is where, and what it says."""
