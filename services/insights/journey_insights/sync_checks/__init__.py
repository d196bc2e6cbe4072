"""Asks sync-retry how far the graph is behind, for a job that goes on with the answer."""
