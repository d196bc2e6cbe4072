"""The 30 rules for single-best-answer questions."""
