"""Alerts for students at risk of failing, and what advisors do about them."""
