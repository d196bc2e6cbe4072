"""The objectives that no question assesses, by lecture."""
