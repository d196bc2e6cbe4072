"""Courses, their sections, and the terms in which they are offered."""
