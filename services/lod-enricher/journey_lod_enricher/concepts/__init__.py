"""Each school's concepts, and the term that each is grounded in."""
