"""Population optimisers over the unit cube, behind one interface: see `search.py`."""
