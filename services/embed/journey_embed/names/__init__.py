"""Which names, and which short texts, mean nearly the same."""
