"""The log of attempts, and how they reach it."""
