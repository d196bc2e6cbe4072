"""Trading a password or a secret for a token."""
