"""Slow or remote work, queued in Postgres."""
