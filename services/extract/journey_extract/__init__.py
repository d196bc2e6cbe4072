"""Chunks become concepts."""
