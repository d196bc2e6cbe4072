"""Approving and rejecting versions, through tasks in the review queue."""
