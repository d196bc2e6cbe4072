"""Finds where the graph differs from the patches in Postgres."""
