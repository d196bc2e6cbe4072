"""Difficulty and edges from definitions, headings, cue phrases and shared words."""
