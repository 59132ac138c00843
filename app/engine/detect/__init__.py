"""Ranks the encodings, and decides what happened to each column. Start at `decision.py`."""
