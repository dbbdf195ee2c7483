"""Works out what an edit broke, looking at as little of the file as it can."""
