"""Python's unit. `survey.py` and what it imports run in the worker, and the rest in the caller."""
