"""Turns published vocabulary tables into the one file that Vocabulary opens."""
