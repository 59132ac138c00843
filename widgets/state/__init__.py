"""What is open, and what the user has decided about it."""
