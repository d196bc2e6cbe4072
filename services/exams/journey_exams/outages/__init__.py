"""Noticing when students could not be served, and giving that time back."""
