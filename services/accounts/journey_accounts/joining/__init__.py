"""How someone comes by a password: an invitation, registering, or a reset."""
