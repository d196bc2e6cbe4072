"""What a question is written from, besides its verified passages, and how much of it fits."""
