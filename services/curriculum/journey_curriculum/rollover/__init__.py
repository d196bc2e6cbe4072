"""Rolling a course over to its next term, and undoing that."""
