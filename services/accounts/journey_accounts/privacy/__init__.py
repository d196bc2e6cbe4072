"""Exporting and erasing what accounts holds of one student."""
