"""Early warning, and what advisors do about it."""
