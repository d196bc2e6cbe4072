"""What questions may be written from. extract is the one authority on what is verified."""
