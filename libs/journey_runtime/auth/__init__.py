"""Checking tokens, and learning which have been revoked."""
