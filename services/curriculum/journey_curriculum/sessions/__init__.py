"""A course's class sessions."""
