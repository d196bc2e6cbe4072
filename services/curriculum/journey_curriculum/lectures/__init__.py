"""A course's plan, seen one document at a time."""
