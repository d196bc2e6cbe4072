"""Schools: the waitlist, founding one, its name and time zone, and the super admins."""
