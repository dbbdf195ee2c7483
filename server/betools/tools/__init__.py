"""One module for each tool, named after it. Its validation, schema and flags derive from its function."""
