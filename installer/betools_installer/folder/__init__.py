"""The install folder: what it holds, and how that changes without a moment in which nothing runs."""
