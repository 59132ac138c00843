"""Treats one file, or many, as the commands do."""
