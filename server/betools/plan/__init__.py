"""From the edits of a call to one change for each file. Nothing is written here."""
