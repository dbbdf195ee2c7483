"""What the calls of one caller share: its files, its stored state and its link to the worker."""
