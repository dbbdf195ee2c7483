"""The English messages, one module for each topic."""
