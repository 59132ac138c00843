"""Builds the scorer's model: `python -m mojiscope.training`."""
