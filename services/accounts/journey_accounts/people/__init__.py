"""People's accounts, and what follows from each change of one."""
