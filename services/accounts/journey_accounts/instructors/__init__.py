"""Who can teach a class session: the staff, and guests who have a name but no account."""
