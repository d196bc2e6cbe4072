"""Verified content becomes draft items."""
