"""Draws slides and pages. It runs in the parser's process, since the files are untrusted."""
