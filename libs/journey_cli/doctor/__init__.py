"""journey doctor."""
