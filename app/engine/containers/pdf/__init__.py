"""PDFs, which are only read: the copy is their text."""
