"""Difficulty and edges as Claude judges them from digests of the passages."""
