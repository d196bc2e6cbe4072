"""Rules about lines of text that every format shares."""
