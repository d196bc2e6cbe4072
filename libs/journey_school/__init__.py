"""What several services must know alike about a school: its courses, budget and people."""
