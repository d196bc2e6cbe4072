"""Finds each question's key in a file: stated, marked or listed. A key is never guessed."""
