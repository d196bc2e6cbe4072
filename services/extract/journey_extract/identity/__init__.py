"""One idea, one concept: joins what differs only in name, and asks where it is in doubt."""
