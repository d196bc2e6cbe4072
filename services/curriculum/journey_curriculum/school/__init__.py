"""The hierarchy above courses, and the calendar."""
