"""The process: its HTTP server, and the background tasks that every service has."""
