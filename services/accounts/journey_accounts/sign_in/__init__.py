"""Trading a password, a key or a secret for a token, and revoking tokens."""
