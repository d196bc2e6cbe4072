"""Files become chunks."""
