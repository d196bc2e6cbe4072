"""Reads what teaching text says, and about what."""
