"""Adaptive and timed practice."""
