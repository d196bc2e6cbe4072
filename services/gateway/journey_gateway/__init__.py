"""One front door."""
