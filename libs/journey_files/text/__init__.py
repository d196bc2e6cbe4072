"""Plain text: decoding it, tidying its characters, and finding dates in it."""
