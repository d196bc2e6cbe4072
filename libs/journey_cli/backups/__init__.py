"""journey backup and journey restore."""
