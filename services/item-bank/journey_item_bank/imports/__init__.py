"""Taking a school's existing questions into the bank."""
