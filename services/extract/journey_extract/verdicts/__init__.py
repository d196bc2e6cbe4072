"""Applies what people decide in the review queue."""
