"""What is kept of an offering once its term has ended."""
