"""Institutions, their people, and who teaches what."""
