"""What code alone can tell about a textbook: its prose, exercises, terms and definitions."""
