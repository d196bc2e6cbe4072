"""journey demo: the whole path through the public API, in an institution of its own."""
