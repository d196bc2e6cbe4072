"""A student's sitting of an exam or of practice: its answers, its clock and its end."""
