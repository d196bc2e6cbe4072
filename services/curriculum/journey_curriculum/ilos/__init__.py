"""A course's institutional learning outcomes, and their mappings to frameworks."""
