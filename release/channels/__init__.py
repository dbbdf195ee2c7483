"""The places where agents and their users look for tools. Each module writes one channel's files."""
