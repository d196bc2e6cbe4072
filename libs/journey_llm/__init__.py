"""Structured answers from Claude."""
