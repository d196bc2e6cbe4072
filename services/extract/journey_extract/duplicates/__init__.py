"""Merges concepts that differ only in name, and asks a person where it is in doubt."""
