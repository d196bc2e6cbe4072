"""Importing a roster, undoing that, and exporting one."""
