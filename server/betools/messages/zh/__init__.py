"""The Chinese messages, one module for each topic."""
