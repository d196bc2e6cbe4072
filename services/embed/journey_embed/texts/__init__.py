"""Vectors of short texts, such as objectives, and the cosines between them."""
