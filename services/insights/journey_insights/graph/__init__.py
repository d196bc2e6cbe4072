"""Reading a school's graph."""
