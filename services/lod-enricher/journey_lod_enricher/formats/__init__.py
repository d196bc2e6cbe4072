"""Reads the files that vocabularies are published in. A file is known by its content."""
