"""Finds similar things."""
