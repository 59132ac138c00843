"""Live database servers. They are only read, and their copy is a script for the user to run."""
