"""Files as people really save them: their encodings, their dates and their tables."""
