"""Reading the three patch formats, and placing their hunks in a file. No I/O."""
