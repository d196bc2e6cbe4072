"""Local copies of students, items and exams, kept up to date from events."""
