"""The pages that faculty work in."""
