"""SQLite files. All work is done on a private snapshot, so the original is open only for a moment."""
