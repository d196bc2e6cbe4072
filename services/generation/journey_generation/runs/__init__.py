"""A run writes or revises one item."""
