"""Saving, exporting, composing and correcting."""
