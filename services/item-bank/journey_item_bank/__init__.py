"""Keeps items."""
