"""Academic terms, school years, and the order in which a course passes through them."""
