"""What the course's documents teach, and in which session."""
