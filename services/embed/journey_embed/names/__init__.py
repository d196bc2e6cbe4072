"""Which concept names mean nearly the same."""
