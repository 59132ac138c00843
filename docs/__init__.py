"""The manual. It is a package so that the window can show it."""
