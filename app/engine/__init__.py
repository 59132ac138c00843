"""Everything that decides about text. It imports neither Qt nor the command line."""
