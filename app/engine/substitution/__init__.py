"""Works out a table that nobody has written down, from the text that is in it."""
