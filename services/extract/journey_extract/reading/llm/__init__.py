"""Claude reads a run of chunks at a time, and code checks all that it says against them."""
