"""Hours of teaching, by course and by method."""
