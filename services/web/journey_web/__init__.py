"""People work in a browser."""
