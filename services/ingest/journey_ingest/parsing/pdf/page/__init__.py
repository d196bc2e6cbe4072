"""What can be read from one page alone: its words, lines, drawings and ruled tables."""
