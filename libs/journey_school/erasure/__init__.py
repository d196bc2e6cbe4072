"""Erasing and exporting what a service holds about a student."""
