"""The tags of music files."""
