"""A teacher's commands. Each is a client of the public API."""
