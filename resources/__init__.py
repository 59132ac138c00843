"""The scorer's model, the icon and the sample files."""
