"""Schools: the waitlist, founding one, and the super admins who do so."""
