"""Examining each new version: its tags, its suggested objectives and its duplicates."""
