"""What this service asks in the review queue, and what it does with the decisions."""
