"""What tells a client or an agent how to run the program."""
