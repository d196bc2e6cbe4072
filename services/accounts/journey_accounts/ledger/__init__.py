"""What was done and what was spent."""
