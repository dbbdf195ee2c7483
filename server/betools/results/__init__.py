"""What the tools return. The fields are those of the JSON results."""
