"""Exporting and erasing all that is held about one student."""
