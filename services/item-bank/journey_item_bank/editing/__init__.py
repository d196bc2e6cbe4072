"""Writing, editing, filing and retiring one question."""
