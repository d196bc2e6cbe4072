"""A syllabus's class sessions, with their weeks and dates."""
