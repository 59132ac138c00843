"""The kinds of tab: one file, a file of parts, and many files."""
