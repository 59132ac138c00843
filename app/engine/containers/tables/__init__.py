"""Tables that a library holds. `container.py` tells how to add a kind."""
