"""Importing an exam platform's results, correcting them, and undoing that."""
