"""What paid calls have cost, and the month's budget for them."""
