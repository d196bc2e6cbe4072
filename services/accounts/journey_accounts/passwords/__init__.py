"""Choosing, changing and resetting a password, and registering by e-mail domain."""
