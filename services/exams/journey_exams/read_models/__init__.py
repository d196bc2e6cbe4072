"""Local copies of students and items, kept up to date from events."""
