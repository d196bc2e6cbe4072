"""Which questions of a course repeat an earlier one."""
